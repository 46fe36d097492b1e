"""Ordinary JPEG, decoded straight into an array by simplejpeg.

Next to Pillow, it loads and runs faster, hardly holds the interpreter's lock, and reports damage
that Pillow paints over. Each function returns None for a rare kind that is left to Pillow.
"""

import io

import numpy as np
import simplejpeg

from eigenfaces.decoding.formats import CUT_SHORT, Size, UnusableImage, check_size, turn, turn_size

_LOSSLESS_FRAME = b"\xff\xc3"


def read_values(
    data: bytes, grey: bool, shortest_side: int | None
) -> tuple[np.ndarray, Size] | None:
    """Upright uint8 values, (h, w) or (h, w, 3), and the full upright size."""
    if not (header := _header(data)):
        return None
    width, height, colours = header
    # JPEG stores brightness apart from colour, and can be decoded at 1/2, 1/4 or 1/8 size.
    room = min(width, height) // shortest_side if shortest_side else 1
    factor = 8 if room >= 8 else 4 if room >= 4 else 2 if room >= 2 else 1
    if colours in ("CMYK", "YCCK") or (factor > 1 and _LOSSLESS_FRAME in data):
        return None  # lossless JPEG cannot be scaled, which simplejpeg does not check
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
        # Many cameras pad their files, which loses nothing.
        if "Corrupt JPEG data" in complaint and "extraneous bytes" not in complaint:
            raise UnusableImage(f"damaged or cut short ({complaint})") from error
        return None
    orientation = _orientation(data)
    values = turn(values[..., 0] if grey else values, orientation)
    return values, turn_size((width, height), orientation)


def read_size(data: bytes) -> Size | None:
    header = _header(data)
    return header and turn_size(header[:2], _orientation(data))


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
