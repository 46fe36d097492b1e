"""Write a classic model as a file that OpenCV's EigenFaceRecognizer reads.

OpenCV then gives our nearest label and distance. Prints each label's person.

example:
  eigenfaces export-opencv classic.model -o eigen.yml
"""

import argparse

from eigenfaces.cli.components import positive_number
from eigenfaces.cli.output import print_table, remark
from eigenfaces.cli.progress import progress_bars
from eigenfaces.model import export_opencv, load
from eigenfaces.storage.opencv.exchange import plain_threshold


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help="one trained with --method classic")
    parser.add_argument(
        "-o", "--output", metavar="FILE", required=True, help=".yml or .xml, with or without .gz"
    )
    parser.add_argument(
        "--threshold",
        type=positive_number,
        metavar="D",
        help="make OpenCV answer -1 from this distance up",
    )


def run(options: argparse.Namespace) -> int:
    model = load(options.model)
    with progress_bars() as progress:
        progress("Exporting", 0, 0)
        people = export_opencv(model, options.output, threshold=options.threshold)
    print_table(sorted(people.items()), ("label", "person"), right=(0,))
    width, height = model.settings.size or (0, 0)
    images = "faces cut by `Model.crops`" if model.settings.detect else "grey images"
    remark(f"Wrote {options.output}. Give OpenCV {images} of {width}x{height} pixels.")
    if not (options.threshold or plain_threshold(model.state)):
        remark(
            "OpenCV cannot apply our stranger test, so it will give every face its nearest label; "
            "--threshold sets a limit on the distance."
        )
    return 0
