"""Walking a folder for its images, past the files that systems and people leave among them."""

import os
from collections.abc import Iterator
from contextlib import suppress

from eigenfaces.decoding.formats import (
    format_of,
    has_image_extension,
    head_of,
    not_a_photo,
    other_kind,
)
from eigenfaces.sources.marks import ANNOTATED, DRAWN, has_mark
from eigenfaces.sources.sidecars import is_sidecar
from eigenfaces.system.files import cause_of

_SYSTEM_NAMES = frozenset(
    {"thumbs.db", "ehthumbs.db", "desktop.ini", "icon\r", "__macosx", "__pycache__", "@eadir"}
    | {"$recycle.bin", "system volume information", "lost+found"}
    | {"#recycle", "#snapshot", "@recycle", "@recently-snapshot", "@sharebin", "@tmp"}  # on a NAS
)
_OUR_SUFFIXES = (".jpg", ".jpeg", ".png")


def walk(root: str) -> Iterator[tuple[str, tuple[str, ...], str]]:
    """For each file: its path, its parts below ``root``, and why to skip it ("" for an image).

    A file named like an image counts as one undecoded, so that damage is reported by `decode`.
    """
    # Each folder comes with the real paths of itself and of all that we passed on the way to it.
    pending: list[tuple[str, tuple[str, ...], tuple[str, ...]]]
    pending = [(root, (), (os.path.realpath(root),))]
    while pending:
        folder, parts, trail = pending.pop()
        try:
            with os.scandir(folder) as entries:
                for entry in entries:
                    if is_system_name(entry.name):
                        continue
                    if is_sidecar(entry.name) and not entry.is_dir():
                        continue
                    below = (*parts, entry.name)
                    if entry.is_file(follow_symlinks=False) or not os.path.isdir(entry.path):
                        yield entry.path, below, _reason_to_skip(entry)
                        continue
                    real = os.path.realpath(entry.path)  # Windows calls a junction no link
                    if any(_holds(real, passed) for passed in trail):
                        yield entry.path, below, "a link back to a folder that holds it"
                    else:
                        pending.append((entry.path, below, (*trail, real)))
        except OSError as error:
            yield folder, parts, cause_of(error)


def why_not_an_image(path: str) -> str:
    """What a look at the first bytes finds wrong, or ""."""
    try:
        if not os.stat(path).st_size:
            return "the file is empty"
        head = head_of(path)
        if other := other_kind(head, path):
            return not_a_photo(other)
        return "" if format_of(head) else "not an image"
    except OSError as error:
        return cause_of(error)


def _holds(outer: str, inner: str) -> bool:
    return os.path.join(inner, "").startswith(os.path.join(outer, ""))


def _reason_to_skip(entry: os.DirEntry[str]) -> str:
    regular = entry.is_file(follow_symlinks=False) or os.path.isfile(entry.path)
    if not regular and os.path.exists(entry.path):
        return "not a regular file"  # opening a pipe would wait for ever
    with suppress(OSError):  # which is reported when the file is read
        if entry.name.lower().endswith(_OUR_SUFFIXES) and has_mark(entry.path, ANNOTATED, DRAWN):
            return "a picture that eigenfaces drew, not a photo"
    return "" if has_image_extension(entry.name) else why_not_an_image(entry.path)


def is_system_name(name: str) -> bool:
    """Whether a file or folder is hidden, or is the system's own."""
    return name.startswith(".") or name.lower() in _SYSTEM_NAMES
