"""Learn a damaged model again from the faces and names in it. No photos are needed.

example:
  eigenfaces repair team.model
"""

import argparse

from eigenfaces.cli.output import print_line
from eigenfaces.cli.progress import progress_bars
from eigenfaces.cli.reports import people_and_photos
from eigenfaces.model import repair


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help="the model to mend")


def run(options: argparse.Namespace) -> int:
    with progress_bars() as progress:
        model = repair(options.model, progress)
    print_line(f"Saved {options.model}: {people_and_photos(model)}")
    return 0
