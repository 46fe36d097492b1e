"""List the photos that a model learned, by the labels that `remove --photo` takes.

example:
  eigenfaces photos team.model ada
"""

import argparse

from eigenfaces.cli.output import print_json, print_table
from eigenfaces.model import load

_ORIGINS = {False: "trained", True: "added", None: ""}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL")
    parser.add_argument("names", nargs="*", metavar="NAME", help="whose (default: everyone's)")
    parser.add_argument("--json", action="store_true", help="print one JSON record for each photo")


def run(options: argparse.Namespace) -> int:
    model = load(options.model)
    photos = model.photos(options.names)
    if options.json:
        for photo in photos:
            print_json(photo._asdict())
        return 0
    doubts = {(each.name, each.example): each.doubt for each in model.suspects}
    doubts |= dict.fromkeys(model.state.decisions.confirmed, "confirmed")
    print_table(
        [
            (name, label, _ORIGINS[added], doubts.get((name, label), ""))
            for name, label, added in photos
        ],
        ("person", "photo", "origin", ""),
    )
    return 0
