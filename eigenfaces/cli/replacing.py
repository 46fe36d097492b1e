"""Saving a new model where an old one is."""

import argparse
from collections import Counter

from eigenfaces.cli.output import counted, listed
from eigenfaces.errors import InputError, ModelFileError, NewerModelError
from eigenfaces.model import Model, load
from eigenfaces.system.files import locked
from eigenfaces.training.changes import lost_photos


def add_replace_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--replace",
        action="store_true",
        help="replace MODEL even if faces that were added to it are then lost",
    )


def save_over(path: str, model: Model, replace: bool) -> list[str]:
    """Save, unless an added face would be lost. Returns the people who went with the old model."""
    with locked(path):  # so that nothing is added between the check and the save
        gone = [] if replace else _people_who_go(path, model)
        model.save(path)
    return gone


def _people_who_go(path: str, new: Model) -> list[str]:
    try:
        old = load(path)
        lost = lost_photos(old.state, new.state, new.intake.photos if new.intake else ())
    except NewerModelError as error:
        raise InputError(f"{error}, or use --replace") from error
    except ModelFileError:  # there is none, or a new one is the remedy for its damage
        return []
    if lost:
        counts = Counter(photo.name for photo in lost)
        people = [f"{name} ({counted(count, 'photo')})" for name, count in counts.items()]
        were = "were" if all(photo.added for photo in lost) else "may have been"
        raise InputError(
            f"{path}: not replaced, because it holds faces that {were} added after training and "
            f"that would be lost: {listed(people)}; keep them with `add` or another -o, "
            "or use --replace"
        )
    return sorted(set(old.people).difference(new.people))
