"""JPEG, by simplejpeg, and by Pillow for rare kinds.

Both use libjpeg, which paints over missing data with only a warning. simplejpeg passes that warning
on. Pillow drops it, so what Pillow reads is decoded again to check it.
"""

import io
import re

import numpy as np
import simplejpeg

from eigenfaces.decoding import jpeg_markers as markers
from eigenfaces.decoding.formats import CUT_SHORT, Size, UnusableImage, check_size, turn, turn_size
from eigenfaces.decoding.jpeg_markers import Frame
lazy from eigenfaces.decoding import codecs

_DAMAGED = "damaged or cut short; copy the file again"
_END_MARKER = bytes([0xFF, markers.END])
_FEW_BYTES = 16
_FILLER = bytes(range(170, 0, -5))  # any bytes but 0xFF, and unlike the zeros that libjpeg assumes


def read_values(data: bytes, grey: bool, shortest_side: int | None) -> tuple[np.ndarray, Size]:
    """Upright uint8 values, (h, w) or (h, w, 3), and the full upright size."""
    frame = _frame(data)
    if frame.marker == markers.LOSSLESS_FRAME:
        shortest_side = None  # it cannot be scaled, which simplejpeg does not check
    if result := _read_ordinary(data, frame, grey, shortest_side):
        return result
    if markers.last_marker(data) == markers.SCAN:
        return _by_pillow(_with_its_end(data, frame), grey, shortest_side)
    return _read_checked(data, frame, grey, shortest_side)


def read_size(data: bytes) -> Size:
    return turn_size(_frame(data).size, _orientation(data))


def _read_ordinary(
    data: bytes, frame: Frame, grey: bool, shortest_side: int | None
) -> tuple[np.ndarray, Size] | None:
    """By simplejpeg, or None for a file that is left to Pillow."""
    if len(frame.components) > 3:  # CMYK
        return None
    grey = grey or len(frame.components) == 1
    width, height = frame.size
    # JPEG stores brightness apart from colour, and can be decoded at 1/2, 1/4 or 1/8 size.
    room = min(width, height) // shortest_side if shortest_side else 1
    factor = 8 if room >= 8 else 4 if room >= 4 else 2 if room >= 2 else 1
    try:
        values = simplejpeg.decode_jpeg(
            data,
            "GRAY" if grey else "RGB",
            min_height=-(-height // factor),
            min_width=-(-width // factor),
        )
    except ValueError as error:
        complaint = str(error)
        if "Corrupt JPEG data" in complaint and not _is_padding(complaint, frame):
            raise UnusableImage(f"damaged or cut short ({complaint})") from error
        return None
    orientation = _orientation(data)
    values = turn(values[..., 0] if grey else values, orientation)
    return values, turn_size(frame.size, orientation)


def _read_checked(
    data: bytes, frame: Frame, grey: bool, shortest_side: int | None
) -> tuple[np.ndarray, Size]:
    """By Pillow, which would also take a motion photo's video for the rest of a cut picture."""
    if markers.last_marker(data) != markers.END:
        raise UnusableImage(_DAMAGED)
    values, size = _by_pillow(data, grey, shortest_side)
    if frame.marker in markers.ARITHMETIC_FRAMES:  # whose scans may leave out their last zeros
        return values, size
    reference = values
    if frame.marker == markers.PROGRESSIVE_FRAME and shortest_side:
        # The later scans hardly show at a small size.
        shortest_side, reference = None, _by_pillow(data, grey, None)[0]
    # A scan that is short of data reads on into the filler, which changes the picture.
    filled, _ = _by_pillow(markers.with_filler(data, _FILLER), grey, shortest_side)
    in_order = markers.has_every_scan(data, frame) and markers.restarts_are_in_order(data)
    if not (in_order and np.array_equal(filled, reference)):
        raise UnusableImage(_DAMAGED)
    return values, size


def _with_its_end(data: bytes, frame: Frame) -> bytes:
    """Mend a file that lacks only its end marker, as some cameras write them.

    Its picture must need all of its bytes, or the zeros that pad a stopped download would pass.
    """
    mended, shorter = data + _END_MARKER, data[:-_FEW_BYTES] + _END_MARKER
    if not _is_whole(mended, frame) or _is_whole(shorter, frame):
        raise UnusableImage(CUT_SHORT)
    return mended


def _is_whole(data: bytes, frame: Frame) -> bool:
    try:
        _read_checked(data, frame, grey=False, shortest_side=None)
    except UnusableImage:
        return False
    return True


def _by_pillow(data: bytes, grey: bool, shortest_side: int | None) -> tuple[np.ndarray, Size]:
    return codecs.read_file(io.BytesIO(data), "jpeg", grey, shortest_side)


def _is_padding(complaint: str, frame: Frame) -> bool:
    """Many cameras pad their files, which loses nothing. But in a progressive file, more than a
    few spare bytes are what is left of a lost scan."""
    if not (spare := re.search(r"(\d+) extraneous bytes", complaint)):
        return False
    return int(spare[1]) <= _FEW_BYTES or frame.marker != markers.PROGRESSIVE_FRAME


def _frame(data: bytes) -> Frame:
    if not (frame := markers.read_frame(data)):
        raise UnusableImage(_DAMAGED)
    check_size(*frame.size)
    return frame


def _orientation(data: bytes) -> int:
    if not (metadata := markers.metadata(data)):
        return 1
    return codecs.orientation_in(metadata)
