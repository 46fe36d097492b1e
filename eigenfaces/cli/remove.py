"""Remove people from a model. Nothing of them stays in the file.

The model becomes the one that training without them would give.

example:
  eigenfaces remove team.model bo
"""

import argparse

from eigenfaces.cli.output import counted, print_line
from eigenfaces.cli.progress import progress_bars
from eigenfaces.cli.reports import people_and_photos, report_on
from eigenfaces.model import editing


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help="the model to change")
    parser.add_argument("names", nargs="+", metavar="NAME", help="a person, as `info` lists them")


def run(options: argparse.Namespace) -> int:
    with progress_bars() as progress, editing(options.model) as model:
        before = len(model.people)
        photos = model.remove(options.names, progress=progress)
        progress("Saving", 0, 0)
    people = counted(before - len(model.people), "person", "people")
    print_line(f"Removed {people}, with {counted(photos, 'photo')}.")
    print_line(f"Saved {options.model}: {people_and_photos(model)}")
    report_on(model)
    return 0
