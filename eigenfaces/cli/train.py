"""Learn the people in a folder or a list of photos, and save the model.

Ends with the accuracy and the false-accept rate to expect, from photos held
out of the fit, and names the photos that look mislabelled.

example:
  eigenfaces train faces/ -o team.model
  eigenfaces train faces/ -o classic.model --method classic --components 50
"""

import argparse

from eigenfaces.cli.output import print_line, remark
from eigenfaces.cli.progress import progress_bars
from eigenfaces.cli.reports import people_and_photos, report_on
from eigenfaces.cli.skipped import add_skipped_option, advising, remark_on_intake
from eigenfaces.cli.training import (
    SOURCE_HELP,
    add_naming_options,
    add_replace_option,
    add_training_options,
    training_settings,
)
from eigenfaces.model import train
from eigenfaces.storage.archive import check_replaceable
from eigenfaces.system.printable import listed, quoted


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("sources", nargs="+", metavar="SOURCE", help=SOURCE_HELP)
    parser.add_argument("-o", "--output", metavar="MODEL", required=True, help="the file to write")
    add_replace_option(parser)
    add_training_options(parser)
    add_naming_options(parser)
    add_skipped_option(parser)


def run(options: argparse.Namespace) -> int:
    check_replaceable(options.output)
    with progress_bars() as progress, advising():
        model = train(
            options.sources,
            name=options.name,
            names_from=options.names_from,
            progress=progress,
            **training_settings(options),
        )
        progress("Saving", 0, 0)
        gone = model.save(options.output, replace=options.replace)
    assert model.intake
    remark_on_intake(model.intake, options.list_skipped)
    if gone:
        remark(f"In the model that this replaces, but not in this one: {listed(gone)}")
    print_line(f"Saved {options.output}: {people_and_photos(model)}")
    report_on(model)
    show = f"eigenfaces show {quoted(options.output)} --crops -o crops.png"
    remark(f"To see the faces that were learned: {show}")
    return 0
