"""The faces that were named in a photo manager."""

import os
from contextlib import suppress
from typing import NamedTuple

from eigenfaces.errors import InputError
from eigenfaces.sources.sidecars import UnusableTagsError, is_sidecar, xmp_of
from eigenfaces.system.files import FilePath, cause_of
lazy from eigenfaces.sources.packets import Packets
lazy from eigenfaces.sources.regions import upright_box


class FaceTag(NamedTuple):
    name: str
    box: tuple[int, int, int, int]  # x, y, width, height in the upright image, as `identify`'s


def read_tags(photo: FilePath) -> list[FaceTag]:
    """The named faces in a photo's XMP and its sidecars, less the guesses of `write_tags`.

    Raises an InputError that names the file if one of them cannot be used.
    """
    photo = os.fspath(photo)
    try:
        os.stat(photo)
        found = [each for each in xmp_of(photo) if is_sidecar(each[0]) or b"Region" in each[1]]
        if not found:
            return []
        packets = Packets(photo, found)
    except OSError as error:
        raise UnusableTagsError(error.filename or photo, cause_of(error)) from error
    faces = [region for _, region in packets.named_by_user() if region.kind == "Face"]
    return [FaceTag(face.name, upright_box(face.area, packets.picture)) for face in faces]


def tags_if_usable(photo: FilePath) -> list[FaceTag]:
    with suppress(InputError):
        return read_tags(photo)
    return []
