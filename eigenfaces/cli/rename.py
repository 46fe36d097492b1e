"""Give a person another name. If that name is enrolled already, the two are merged.

With --photo, only those photos move to the other name.

example:
  eigenfaces rename team.model ada "Ada King"
  eigenfaces rename team.model ada bo --photo ada/3.jpg
"""

import argparse

from eigenfaces.cli.output import print_line
from eigenfaces.cli.progress import progress_bars
from eigenfaces.cli.reports import people_and_photos, report_on
from eigenfaces.model import editing
from eigenfaces.system.printable import counted


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help="the model to change")
    parser.add_argument("old", metavar="OLD", help="a person, as `info` lists them")
    parser.add_argument("new", metavar="NEW")
    parser.add_argument(
        "--photo",
        nargs="+",
        action="extend",
        metavar="LABEL",
        help="move only this photo, as `photos` lists them",
    )


def run(options: argparse.Namespace) -> int:
    with progress_bars() as progress, editing(options.model) as model:
        old, before = model.enrolled_as(options.old), model.people
        new = model.rename(options.old, options.new, photos=options.photo, progress=progress)
        progress("Saving", 0, 0)
    if new == old:
        print_line(f"That is {old}'s name already; {options.model} is unchanged.")
        return 0
    now_has = f"who now has {counted(len(model.photos(new)), 'photo')}"
    if options.photo:
        print_line(f"Moved from {old} to {new}, {now_has}.")
    elif new in before:
        print_line(f"Merged {old} into {new}, {now_has}.")
    else:
        print_line(f"Renamed {old} to {new}.")
    print_line(f"Saved {options.model}: {people_and_photos(model)}")
    report_on(model)
    return 0
