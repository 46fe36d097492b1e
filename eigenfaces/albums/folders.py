"""Output folders: private, named safely, and with nothing of the user's overwritten."""

import hashlib
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import chain, count
from pathlib import Path

from eigenfaces.errors import InputError
from eigenfaces.system.files import FilePath, locked, make_private_folder
from eigenfaces.system.path_names import safe_name


def check_folder(folder: FilePath) -> None:
    """Refuse a folder that cannot be made or written to, before any work is spent on it."""
    path = Path(os.path.abspath(folder))
    nearest = next(each for each in (path, *path.parents) if os.path.lexists(each))
    if not os.path.isdir(nearest):
        what = "is" if nearest == path else f"{nearest.name} is"
        raise InputError(f"{folder}: {what} a file, not a folder; choose another name")
    if not os.access(nearest, os.W_OK):
        raise InputError(f"{folder}: is read-only; write somewhere else")


def fingerprint(path: FilePath) -> str:
    """Equal only for files of equal content."""
    with open(path, "rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def place_for(wanted: Path, mark: str, is_own: Callable[[Path], bool]) -> Path:
    """Where a copy of the photo with the fingerprint `mark` is already, or else a free name.

    That is the `wanted` name if no other file has it, and otherwise one that holds the mark.
    """
    stem = safe_name(wanted.stem.removesuffix(f"-{mark[:8]}"))
    plain = wanted.with_name(stem + wanted.suffix)
    endings = chain([""], (f"-{number}" for number in count(2)))
    others = (wanted.with_name(f"{stem}-{mark[:8]}{end}{wanted.suffix}") for end in endings)
    for path in chain([plain], others):
        if path.is_file() and not path.is_symlink() and is_own(path):
            return path
        if path != plain and not os.path.lexists(path):
            break
    return path if os.path.lexists(plain) else plain


@contextmanager
def turn_in(folder: Path) -> Iterator[None]:
    """Keep other writers of this folder from taking a name between its choice and its use."""
    make_private_folder(folder)
    with locked(folder / "eigenfaces"):
        yield
