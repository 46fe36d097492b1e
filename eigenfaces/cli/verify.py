"""Say whether two photos show one person, enrolled or not.

The most prominent face of each photo is compared. One person's photos from
different occasions often cannot be shown to match, so a no is weaker than a
yes. The exit status is 0 for either answer.

example:
  eigenfaces verify new.jpg other.jpg
  eigenfaces verify team.model new.jpg other.jpg
"""

import argparse

from eigenfaces.cli.components import non_negative
from eigenfaces.cli.output import print_json, print_line
from eigenfaces.model import load
from eigenfaces.recognition.verify import verify
from eigenfaces.recognition.wording import distance_text
from eigenfaces.records import Verification


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "model", nargs="?", metavar="MODEL", help="compare by its method and its threshold"
    )
    parser.add_argument("first", metavar="A", help="an image")
    parser.add_argument("second", metavar="B", help="another")
    parser.add_argument("--json", action="store_true", help="print one object")
    parser.add_argument(
        "--threshold",
        type=non_negative,
        metavar="D",
        help="one person if the distance is below D (default: one that 1%% of strangers pass)",
    )


def run(options: argparse.Namespace) -> int:
    compare = load(options.model).verify if options.model else verify
    answer = compare(options.first, options.second, threshold=options.threshold)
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
