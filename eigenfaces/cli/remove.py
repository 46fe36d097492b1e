"""Remove people, or single photos, from a model. Nothing of them stays in the file.

With --photo, only those photos go, and a NAME says whose they are.

example:
  eigenfaces remove team.model bo
  eigenfaces remove team.model --photo ada/3.jpg
"""

import argparse

from eigenfaces.cli.output import print_line
from eigenfaces.cli.progress import progress_bars
from eigenfaces.cli.reports import people_and_photos, report_on
from eigenfaces.model import editing
from eigenfaces.system.printable import counted, listed


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help="the model to change")
    parser.add_argument("names", nargs="*", metavar="NAME", help="a person, as `info` lists them")
    parser.add_argument(
        "--photo",
        nargs="+",
        action="extend",
        metavar="LABEL",
        help="a photo, as `photos` lists them",
    )
    parser.set_defaults(wrong_usage=parser.error)


def run(options: argparse.Namespace) -> int:
    if not options.names and not options.photo:
        options.wrong_usage("give a NAME, or --photo LABEL")
    if len(options.names) > 1 and options.photo:
        options.wrong_usage("with --photo, give at most one NAME: the person whose photo it is")
    with progress_bars() as progress, editing(options.model) as model:
        before = set(model.people)
        if options.photo:
            name = options.names[0] if options.names else None
            count = model.remove_photos(options.photo, name=name, progress=progress)
        else:
            count = model.remove(options.names, progress=progress)
        progress("Saving", 0, 0)
    photos, gone = counted(count, "photo"), sorted(before.difference(model.people))
    if options.photo:
        print_line(f"Removed {photos}." + f" No photo is left of {listed(gone)}." * bool(gone))
    else:
        print_line(f"Removed {counted(len(gone), 'person', 'people')}, with {photos}.")
    print_line(f"Saved {options.model}: {people_and_photos(model)}")
    report_on(model)
    return 0
