"""Say that photos are rightly labelled, so that they are not doubted again.

A NAME alone confirms all of that person's photos. With --photo, it says whose they are.

example:
  eigenfaces confirm team.model --photo ada/3.jpg
  eigenfaces confirm team.model bo
"""

import argparse

from eigenfaces.cli.output import print_line
from eigenfaces.cli.selection import add_selection_arguments, check_selection
from eigenfaces.model import editing
from eigenfaces.system.printable import counted


def configure(parser: argparse.ArgumentParser) -> None:
    add_selection_arguments(parser)


def run(options: argparse.Namespace) -> int:
    check_selection(options)
    with editing(options.model) as model:
        labels = options.photo or ()
        count = sum(model.confirm_photos(*labels, name=name) for name in options.names or [None])
    print_line(f"Confirmed {counted(count, 'photo')} in {options.model}.")
    return 0
