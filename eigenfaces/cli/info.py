"""Check a whole model file for damage, and say what it holds.

example:
  eigenfaces info team.model
"""

import argparse
import os

from eigenfaces.cli.output import print_json, print_line, print_table
from eigenfaces.cli.reports import people_and_photos, report_on
from eigenfaces.model import Model
from eigenfaces.storage.model_file import read_state


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL")
    parser.add_argument("--json", action="store_true", help="print one object")


def run(options: argparse.Namespace) -> int:
    model = Model(read_state(options.model, checked=True))
    facts = model.info()
    if options.json:
        print_json(facts)
        return 0
    megabytes = os.path.getsize(options.model) / 1e6
    print_line(f"{options.model}: {people_and_photos(model)}, {megabytes:,.2f} MB, undamaged")
    report_on(model)
    if model.people:
        print()
        print_table(facts["people"].items(), ("person", "photos"), right=(1,))
    return 0
