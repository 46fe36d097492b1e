"""Say whether two photos show one person, enrolled or not.

The most prominent face of each photo is compared. One person's photos from
different occasions often cannot be shown to match, so a no is weaker than a
yes. The exit status is 0 for either answer.

example:
  eigenfaces verify team.model new.jpg other.jpg
"""

import argparse

from eigenfaces.cli.components import non_negative
from eigenfaces.cli.output import print_json, print_line
from eigenfaces.model import load
from eigenfaces.recognition.wording import distance_text
from eigenfaces.records import Verification


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL")
    parser.add_argument("images", nargs=2, metavar="IMAGE")
    parser.add_argument("--json", action="store_true", help="print one object")
    parser.add_argument(
        "--threshold",
        type=non_negative,
        metavar="D",
        help="one person if the distance is below D (default: set at training)",
    )


def run(options: argparse.Namespace) -> int:
    answer = load(options.model).verify(*options.images, threshold=options.threshold)
    if options.json:
        print_json(answer.to_json())
    else:
        print_line(_in_words(answer))
    return 0


def _in_words(answer: Verification) -> str:
    if answer.verdict == "no_face":
        empty = [image for image, box in zip(answer.images, answer.boxes, strict=True) if not box]
        return f"no face in {' or in '.join(empty)}"
    verdict = "same person" if answer else "not shown to be the same person"
    relation = "under" if answer else "not under"
    return (
        f"{verdict}: the distance, {distance_text(answer.distance)}, is {relation} "
        f"the threshold, {distance_text(answer.threshold)}"
    )
