"""Turn a saved OpenCV EigenFaceRecognizer (YAML or XML) into a model.

It gives OpenCV's nearest label and distance. The file's threshold is kept;
if it has none, one is set from its projections.

example:
  eigenfaces import-opencv eigen.yml --size 92x112 -o team.model
"""

import argparse

from eigenfaces.cli.components import positive_number
from eigenfaces.cli.output import print_line, remark
from eigenfaces.cli.progress import progress_bars
from eigenfaces.cli.reports import people_and_photos, report_on
from eigenfaces.cli.training import add_false_accept_option, add_replace_option, size
from eigenfaces.model import import_opencv
from eigenfaces.storage.archive import check_replaceable
from eigenfaces.storage.opencv.exchange import plain_threshold


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="what the recogniser's `write` saved")
    parser.add_argument(
        "--size",
        type=size,
        metavar="WxH",
        required=True,
        help="the size of the training images, which OpenCV does not save",
    )
    parser.add_argument("-o", "--output", metavar="MODEL", required=True, help="the file to write")
    parser.add_argument(
        "--threshold", type=positive_number, metavar="D", help="use this instead of the file's"
    )
    add_false_accept_option(parser)
    add_replace_option(parser)


def run(options: argparse.Namespace) -> int:
    check_replaceable(options.output)
    with progress_bars() as progress:
        progress("Importing", 0, 0)
        model = import_opencv(
            options.file,
            options.size,
            threshold=options.threshold,
            false_accept=options.false_accept,
        )
        model.save(options.output, replace=options.replace)
    print_line(f"Saved {options.output}: {people_and_photos(model)}")
    report_on(model)
    if plain_threshold(model.state) is None:
        remark("The file has no threshold, so one was calibrated from its projections.")
    elif options.threshold is None:
        remark("The file's threshold was kept.")
    remark("For `add`, `remove` and pictures of matches, retrain from the photos.")
    return 0
