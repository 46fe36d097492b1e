"""The mark in the metadata of our pictures, by which a later one may replace them."""

import os
from collections.abc import Iterable
from typing import BinaryIO

from eigenfaces.sources.marks import DRAWN, MARK_BYTES
from eigenfaces.system.files import FilePath, check_output

SIGNATURE = DRAWN
_END_BYTES = 2**16


def check_picture_path(path: FilePath, inputs: Iterable[FilePath]) -> None:
    """A picture replaces only one of ours, so never a photo, a document or a model."""
    check_output(path, "a picture that eigenfaces drew", _is_signed, inputs)


def _is_signed(file: BinaryIO) -> bool:
    part = file.read(MARK_BYTES)
    if part.startswith(b"%PDF"):  # whose metadata comes last
        file.seek(max(file.seek(0, os.SEEK_END) - _END_BYTES, 0))
        part = file.read()
    return SIGNATURE.encode() in part
