"""Where a photo's XMP is: in `a.jpg.xmp`, in `a.xmp`, and in the photo itself."""

import os
from collections.abc import Iterator

from eigenfaces.decoding.metadata import xmp_packets
from eigenfaces.errors import InputError

MAX_SIDECAR_BYTES = 16 * 2**20  # one with a long history of edits has under 1 MiB

_PHOTO_SUFFIXES = (".jpg", ".jpeg", ".png", ".tif", ".tiff", ".webp", ".heic", ".avif")


class UnusableTagsError(InputError):
    """A photo's XMP cannot be read, or cannot be trusted. A batch goes on without it."""

    def __init__(self, path: str, reason: str) -> None:
        super().__init__(path, reason)
        self.path, self.reason = path, reason

    def __str__(self) -> str:
        return f"{self.path}: {self.reason}"


def is_sidecar(name: str) -> bool:
    return name.lower().endswith(".xmp")


def own_sidecar(photo: str) -> str:
    """The one that we write, whether it exists or not."""
    return _existing(photo) or f"{photo}.xmp"


def xmp_of(photo: str) -> Iterator[tuple[str, bytes]]:
    """Each packet with the path of its file, the weightiest first. Raises OSError."""
    stem, suffix = os.path.splitext(photo)
    for sidecar in filter(None, (_existing(photo), suffix and _existing(stem))):
        if not os.path.isfile(sidecar):
            raise UnusableTagsError(sidecar, "not a regular file; move it away")
        with open(sidecar, "rb") as file:
            if os.fstat(file.fileno()).st_size > MAX_SIDECAR_BYTES:
                limit = f"{MAX_SIDECAR_BYTES >> 20} MiB"
                raise UnusableTagsError(sidecar, f"past a sidecar's limit of {limit}; move it away")
            yield sidecar, file.read()
    if os.path.isfile(photo):  # looking into a pipe would use it up
        yield from ((photo, packet) for packet in xmp_packets(photo))


def rival_for(sidecar: str, photo: str) -> str | None:
    """Another photo that `a.xmp` may as well belong to."""
    stem = os.path.splitext(sidecar)[0]
    if photo in (stem, sidecar):
        return None
    others = (stem + each for suffix in _PHOTO_SUFFIXES for each in (suffix, suffix.upper()))
    return next((p for p in others if os.path.exists(p) and not os.path.samefile(p, photo)), None)


def _existing(stem: str) -> str | None:
    return next(filter(os.path.lexists, (f"{stem}.xmp", f"{stem}.XMP")), None)
