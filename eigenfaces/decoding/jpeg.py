"""Ordinary JPEG, decoded straight into an array by simplejpeg.

Next to Pillow, it loads and runs faster, hardly holds the interpreter's lock, and reports damage
that Pillow paints over. Each function returns None for a rare kind that is left to Pillow.
"""

import io
import re
from collections.abc import Iterator
from itertools import takewhile

import numpy as np
import simplejpeg

from eigenfaces.decoding.formats import CUT_SHORT, Size, UnusableImage, check_size, turn, turn_size

_PROGRESSIVE_FRAME, _LOSSLESS_FRAME, _END, _SCAN = 0xC2, 0xC3, 0xD9, 0xDA
_FEW_BYTES = 16
_MARKER = re.compile(rb"\xff([^\0\xd0-\xd7\xff])")  # neither a data byte nor a restart
_SEGMENTS = {*range(0xC0, 0xD0), *range(0xDA, 0xFF)}  # the markers that a length follows


def read_values(
    data: bytes, grey: bool, shortest_side: int | None
) -> tuple[np.ndarray, Size] | None:
    """Upright uint8 values, (h, w) or (h, w, 3), and the full upright size."""
    result = _read_ordinary(data, grey, shortest_side)
    # Pillow would decode the zeros that pad a stopped download, or a motion photo's video.
    if result is None and _END not in _markers(data):
        raise UnusableImage("damaged or cut short; copy the file again")
    return result


def _read_ordinary(
    data: bytes, grey: bool, shortest_side: int | None
) -> tuple[np.ndarray, Size] | None:
    if not (header := _header(data)):
        return None
    width, height, colours = header
    # JPEG stores brightness apart from colour, and can be decoded at 1/2, 1/4 or 1/8 size.
    room = min(width, height) // shortest_side if shortest_side else 1
    factor = 8 if room >= 8 else 4 if room >= 4 else 2 if room >= 2 else 1
    if colours in ("CMYK", "YCCK"):
        return None
    if factor > 1 and _LOSSLESS_FRAME in takewhile(_SCAN.__ne__, _markers(data)):
        factor = 1  # it cannot be scaled, which simplejpeg does not check
    grey = grey or colours == "Gray"
    try:
        values = simplejpeg.decode_jpeg(
            data,
            "GRAY" if grey else "RGB",
            min_height=-(-height // factor),
            min_width=-(-width // factor),
        )
    except ValueError as error:
        complaint = str(error)
        if "Premature end of JPEG" in complaint:
            raise UnusableImage(CUT_SHORT) from error
        if "Corrupt JPEG data" in complaint and not _is_padding(complaint, data):
            raise UnusableImage(f"damaged or cut short ({complaint})") from error
        return None
    orientation = _orientation(data)
    values = turn(values[..., 0] if grey else values, orientation)
    return values, turn_size((width, height), orientation)


def read_size(data: bytes) -> Size | None:
    header = _header(data)
    return header and turn_size(header[:2], _orientation(data))


def _is_padding(complaint: str, data: bytes) -> bool:
    """Many cameras pad their files, which loses nothing. But in a progressive file, more than a
    few spare bytes are what is left of a lost scan."""
    if not (spare := re.search(r"(\d+) extraneous bytes", complaint)):
        return False
    return int(spare[1]) <= _FEW_BYTES or _PROGRESSIVE_FRAME not in _markers(data)


def _markers(data: bytes) -> Iterator[int]:
    """The picture's own markers, up to the first that starts no segment: its end, if it is whole.

    Those of a thumbnail, and the like bytes in an appended video, are passed over.
    """
    position = 2
    while found := _MARKER.search(data, position):
        yield (marker := found[1][0])
        if marker not in _SEGMENTS:
            return
        position = found.end() + int.from_bytes(data[found.end() : found.end() + 2])


def _header(data: bytes) -> tuple[int, int, str] | None:
    try:
        height, width, colours, _ = simplejpeg.decode_jpeg_header(data)
    except (ValueError, KeyError):  # the second, for a subsampling that it has no name for
        return None
    size = int(width), int(height)
    check_size(*size)
    return *size, colours


def _orientation(data: bytes) -> int:
    if b"Exif\0\0" not in data and b"tiff:Orientation" not in data:
        return 1
    from eigenfaces.decoding import codecs

    return codecs.orientation_of_file(io.BytesIO(data), "jpeg")
