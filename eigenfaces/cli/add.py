"""Add photos or people to a model. The photos that it was trained on are not needed.

Of several faces in a photo, the one like the person's others is learned, or
else a clearly prominent one; --face chooses. A new MODEL starts empty.

example:
  eigenfaces add team.model new.jpg other.jpg --name zoe
  eigenfaces add team.model party.jpg --name zoe --face 2
  eigenfaces add team.model clip.mp4 --name zoe --from 5 --to 20
  eigenfaces add team.model faces/
"""

import argparse
import math
import os
from collections import defaultdict

from eigenfaces.cli.components import bounded, positive_integer
from eigenfaces.cli.output import print_line, remark
from eigenfaces.cli.progress import progress_bars
from eigenfaces.cli.queries import add_min_face_option
from eigenfaces.cli.reports import people_and_photos, remark_on_doubts
from eigenfaces.cli.skipped import MOST_LISTED, add_skipped_option, advising, remark_on_intake
from eigenfaces.cli.training import SOURCE_HELP, add_naming_options
from eigenfaces.model import editing
from eigenfaces.system.printable import counted, listed
from eigenfaces.training.outcomes import Intake

_seconds = bounded(float, lambda seconds: 0 <= seconds < math.inf, "seconds, such as 12.5")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help="the model to change")
    parser.add_argument(
        "sources", nargs="+", metavar="SOURCE", help=f"a photo, a video, {SOURCE_HELP}"
    )
    add_naming_options(parser)
    parser.add_argument(
        "--face",
        type=positive_integer,
        metavar="N",
        help="learn the Nth face of the photo, in the order of `identify`",
    )
    for option, name in ("--from", "start"), ("--to", "end"):
        parser.add_argument(
            option, dest=name, type=_seconds, metavar="S", help=f"{name} at this second of a video"
        )
    add_min_face_option(parser)
    add_skipped_option(parser)


def run(options: argparse.Namespace) -> int:
    with progress_bars() as progress, advising(), editing(options.model, create=True) as model:
        is_new = not os.path.exists(options.model)
        before = model.state
        intake = model.add(
            options.sources,
            name=options.name,
            names_from=options.names_from,
            face=options.face,
            min_face=options.min_face,
            start=options.start,
            end=options.end,
            progress=progress,
        )
        progress("Saving", 0, 0)
    remark_on_intake(intake, options.list_skipped)
    if not intake.learned:
        print_line(f"No photo is new; {options.model} is unchanged: {people_and_photos(model)}")
        return 0
    print_line(f"Added {counted(intake.learned, 'photo')}.")
    # Named, so that a misspelt name does not pass unseen as a second person.
    if newcomers := [name for name in model.people if name not in before.gallery.people]:
        print_line(f"Newly enrolled: {', '.join(newcomers)}")
    saved = "Started a new model," if is_new else "Saved"
    print_line(f"{saved} {options.model}: {people_and_photos(model)}")
    _remark_on_resemblances(intake)
    remark_on_doubts(model, before)
    return 0


def _remark_on_resemblances(intake: Intake) -> None:
    labels = defaultdict(list)
    for photo in intake.photos:
        if photo.resembles:
            labels[photo.name, photo.resembles].append(photo.example)
    for (name, other), examples in labels.items():
        remark(f"Learned as {name}, but resembling {other}: {listed(examples, MOST_LISTED)}")
