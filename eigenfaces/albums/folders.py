"""Output folders: private, named safely, and with nothing of the user's overwritten."""

import hashlib
import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import chain, count
from pathlib import Path

from eigenfaces.errors import InputError
from eigenfaces.system.files import FilePath, locked, make_private_folder

_LONGEST_NAME = 200  # bytes, which leaves room for a suffix within any file system's 255
# What some file system forbids or drops, what hides a file, and what would read as an escape.
_UNSAFE = re.compile(
    r'[\x00-\x1f\x7f/\\:*?"<>|]|\A\.|[. ]\Z|%(?=[0-9A-F]{2})'
    r"|(?i:\A(?=(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|\Z)).)"
)


def safe_name(name: str) -> str:
    """`name` as one part of a path. Different names stay different: "../x" gives "%2E.%2Fx"."""
    safe = _UNSAFE.sub(lambda found: f"%{ord(found[0]):02X}", name)
    encoded = os.fsencode(safe)
    if len(encoded) <= _LONGEST_NAME:
        return safe
    start = encoded[: _LONGEST_NAME - 9].decode(errors="ignore")
    return f"{start}-{hashlib.sha256(encoded).hexdigest()[:8]}"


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
