"""Remove people, or single photos, from a model. No face or name of theirs stays.

With --photo, only those photos go, and a NAME says whose they are.

example:
  eigenfaces remove team.model bo
  eigenfaces remove team.model --photo ada/3.jpg
"""

import argparse

from eigenfaces.cli.output import print_line
from eigenfaces.cli.progress import progress_bars
from eigenfaces.cli.reports import people_and_photos, remark_on_doubts
from eigenfaces.cli.selection import add_selection_arguments, check_selection
from eigenfaces.model import editing
from eigenfaces.system.printable import counted, listed


def configure(parser: argparse.ArgumentParser) -> None:
    add_selection_arguments(parser)


def run(options: argparse.Namespace) -> int:
    check_selection(options)
    with progress_bars() as progress, editing(options.model) as model:
        before = model.state
        if options.photo:
            name = options.names[0] if options.names else None
            count = model.remove_photos(options.photo, name=name, progress=progress)
        else:
            count = model.remove(options.names, progress=progress)
        progress("Saving", 0, 0)
    photos, gone = (
        counted(count, "photo"),
        sorted(set(before.gallery.people).difference(model.people)),
    )
    if options.photo:
        print_line(f"Removed {photos}." + f" No photo is left of {listed(gone)}." * bool(gone))
    else:
        print_line(f"Removed {counted(len(gone), 'person', 'people')}, with {photos}.")
    print_line(f"Saved {options.model}: {people_and_photos(model)}")
    remark_on_doubts(model, before)
    return 0
