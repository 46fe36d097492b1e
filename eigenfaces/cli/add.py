"""Add photos or people to a model. The photos that it was trained on are not needed.

The model becomes the one that training on all the photos would give.

example:
  eigenfaces add team.model new.jpg other.jpg --name zoe
  eigenfaces add team.model faces/
"""

import argparse

from eigenfaces.cli.output import counted, print_line
from eigenfaces.cli.progress import progress_bars
from eigenfaces.cli.reports import people_and_photos, remark_on_intake, report_on
from eigenfaces.cli.training import SOURCE_HELP, add_naming_options
from eigenfaces.model import editing


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help="the model to change")
    parser.add_argument("sources", nargs="+", metavar="SOURCE", help=f"a photo, {SOURCE_HELP}")
    add_naming_options(parser)


def run(options: argparse.Namespace) -> int:
    with progress_bars() as progress, editing(options.model) as model:
        before = set(model.people)
        intake = model.add(
            options.sources, name=options.name, names_from=options.names_from, progress=progress
        )
        progress("Saving", 0, 0)
    remark_on_intake(intake)
    if not intake.learned:
        print_line(f"No photo is new; {options.model} is unchanged: {people_and_photos(model)}")
        return 0
    print_line(f"Added {counted(intake.learned, 'photo')}.")
    # Named, so that a misspelt name does not pass unseen as a second person.
    if newcomers := [name for name in model.people if name not in before]:
        print_line(f"Newly enrolled: {', '.join(newcomers)}")
    print_line(f"Saved {options.model}: {people_and_photos(model)}")
    report_on(model)
    return 0
