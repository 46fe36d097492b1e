"""Learn the people in a folder or a list of photos, and save the model.

Ends with the accuracy and the false-accept rate to expect, from photos held
out of the fit, and names the photos that look mislabelled.

example:
  eigenfaces train faces/ -o team.model
  eigenfaces train faces/ -o classic.model --method classic --components 50
"""

import argparse
import shlex
from collections import Counter

from eigenfaces.cli.output import counted, listed, print_line, remark
from eigenfaces.cli.progress import progress_bars
from eigenfaces.cli.reports import people_and_photos, report_on
from eigenfaces.cli.skipped import add_skipped_option, advising, remark_on_intake
from eigenfaces.cli.training import (
    SOURCE_HELP,
    add_naming_options,
    add_training_options,
    training_settings,
)
from eigenfaces.errors import InputError, ModelFileError
from eigenfaces.model import Model, load, train
from eigenfaces.storage.archive import check_replaceable
from eigenfaces.system.files import locked
from eigenfaces.training.changes import lost_photos


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("sources", nargs="+", metavar="SOURCE", help=SOURCE_HELP)
    parser.add_argument("-o", "--output", metavar="MODEL", required=True, help="the file to write")
    parser.add_argument(
        "--replace",
        action="store_true",
        help="replace MODEL even if faces that were added to it are then lost",
    )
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
        with locked(options.output):  # so that nothing is added between the check and the save
            gone = [] if options.replace else _people_who_go(options.output, model)
            model.save(options.output)
    assert model.intake
    remark_on_intake(model.intake, options.list_skipped)
    if gone:
        remark(f"In the model that this replaces, but not in this one: {listed(gone)}")
    print_line(f"Saved {options.output}: {people_and_photos(model)}")
    report_on(model)
    show = f"eigenfaces show {shlex.quote(options.output)} --crops -o crops.png"
    remark(f"To see the faces that were learned: {show}")
    return 0


def _people_who_go(path: str, new: Model) -> list[str]:
    """Those of the model at `path` who are not in the new one. Refuses to lose an added face."""
    assert new.intake
    try:
        old = load(path)
        lost = lost_photos(old.state, new.state, new.intake)
    except ModelFileError:  # there is none, or training again is the remedy for its damage
        return []
    if lost:
        counts = Counter(photo.name for photo in lost)
        people = [f"{name} ({counted(count, 'photo')})" for name, count in counts.items()]
        were = "were" if all(photo.added for photo in lost) else "may have been"
        raise InputError(
            f"{path}: not replaced, because it holds faces that {were} added after training and "
            f"that would be lost: {listed(people)}; "
            "use `add` or another name to keep them, or --replace"
        )
    return sorted(set(old.people).difference(new.people))
