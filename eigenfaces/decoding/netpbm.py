"""Binary PGM and PPM, the format of most research sets, read straight into an array.

Pillow takes several times as long on a small file, and decodes unusual depths in a Python loop.
"""

import re
from typing import BinaryIO, NamedTuple

import numpy as np

from eigenfaces.decoding.bit_depth import rescale
from eigenfaces.decoding.formats import CUT_SHORT, UnusableImage, check_size

_NUMBER = rb"(?:\s|#[^\r\n]*+)++(\d{1,10})"
_HEADER = re.compile(rb"P([56])" + 3 * _NUMBER + rb"\s")


class Header(NamedTuple):
    width: int
    height: int
    channels: int
    white: int
    length: int  # in bytes


def parse_header(head: bytes) -> Header | None:
    """The header of a binary PGM or PPM file, or None for anything else."""
    found = _HEADER.match(head)
    if not found:
        return None
    kind, width, height, white = map(int, found.groups())
    check_size(width, height)
    if not 0 < white < 2**16:
        raise UnusableImage(f"damaged: its header gives {white} as white")
    return Header(width, height, 1 if kind == 5 else 3, white, found.end())


def read_values(file: BinaryIO, header: Header) -> np.ndarray:
    """(h, w) or (h, w, 3): uint8, or uint16 where the header leaves the true range open."""
    width, height, channels, white, length = header
    dtype = np.dtype("u1" if white < 256 else ">u2")
    count = width * height * channels
    size = count * dtype.itemsize
    file.seek(length - 1)
    data = file.read(size + 2)
    if len(data) <= size:
        raise UnusableImage(CUT_SHORT)
    if len(data) > size + 1 and data.startswith(b"\r\n"):
        data = _without_carriage_returns(data + file.read(size + 1), size)
    values = np.frombuffer(data, dtype, count, offset=1)
    values = values.reshape((height, width) if channels == 1 else (height, width, 3))
    return values if white in (255, 65535) else rescale(values, 0, white)


def _without_carriage_returns(data: bytes, size: int) -> bytes:
    """Undo Windows line ends, in the header alone or throughout, which would shear the picture."""
    for mended in data[1:], data.replace(b"\r\n", b"\n"):
        if len(mended) == size + 1:
            return mended
    raise UnusableImage("damaged by a change of line ends; copy the file again as binary")
