"""Walking a folder for its images, past the files that systems and people leave among them."""

import os
from collections.abc import Iterator

from eigenfaces.files import cause_of
from eigenfaces.images.formats import has_image_extension, starts_like_image

_SYSTEM_NAMES = frozenset(
    {"thumbs.db", "ehthumbs.db", "desktop.ini", "icon\r", "__macosx", "__pycache__", "@eadir"}
    | {"$recycle.bin", "system volume information", "lost+found"}
)


def walk(root: str) -> Iterator[tuple[str, tuple[str, ...], str]]:
    """For each file: its path, its parts below ``root``, and why to skip it ("" for an image).

    A file named like an image counts as one unopened, so that damage is reported by `decode`.
    """
    pending: list[tuple[str, tuple[str, ...], tuple[str, ...]]] = [(root, (), ())]
    while pending:
        folder, parts, ancestors = pending.pop()
        real = os.path.realpath(folder)
        if any(
            os.path.join(ancestor, "").startswith(os.path.join(real, "")) for ancestor in ancestors
        ):
            yield folder, parts, "a link back to a folder that holds it"
            continue
        try:
            with os.scandir(folder) as entries:
                for entry in entries:
                    if entry.name.startswith(".") or entry.name.lower() in _SYSTEM_NAMES:
                        continue
                    if _is_folder(entry):
                        pending.append((entry.path, (*parts, entry.name), (*ancestors, real)))
                    else:
                        yield entry.path, (*parts, entry.name), _reason_to_skip(entry)
        except OSError as error:
            yield folder, parts, cause_of(error)


def why_not_an_image(path: str) -> str:
    """What a look at the first bytes finds wrong, or ""."""
    try:
        if not os.stat(path).st_size:
            return "the file is empty"
        return "" if starts_like_image(path) else "not an image"
    except OSError as error:
        return cause_of(error)


def _is_folder(entry: os.DirEntry[str]) -> bool:
    return os.path.isdir(entry.path) if entry.is_symlink() else entry.is_dir()


def _reason_to_skip(entry: os.DirEntry[str]) -> str:
    if not entry.is_file(follow_symlinks=False) and not os.path.isfile(entry.path):
        if os.path.exists(entry.path):
            return "not a regular file"  # opening a pipe would wait for ever
    return "" if has_image_extension(entry.name) else why_not_an_image(entry.path)
