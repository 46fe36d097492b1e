"""The one way in for pictures: a file, bytes, an array or a Pillow image, to upright pixels."""

import io
import os
from typing import BinaryIO, NamedTuple

import numpy as np
lazy from PIL import Image

from eigenfaces.decoding import jpeg, pgm
from eigenfaces.decoding.bit_depth import to_8_bit
from eigenfaces.decoding.formats import (
    FORMAT_NAMES,
    Size,
    UnusableImage,
    check_size,
    format_of,
    not_a_photo,
    other_kind,
)
from eigenfaces.errors import UnreadableImageError
from eigenfaces.system.files import cause_of
lazy from eigenfaces.decoding import codecs

type ImageInput = str | os.PathLike | bytes | np.ndarray | Image.Image

_HEAD_BYTES = 2**16
_WORTH_REDUCING = 2**21  # pixels
_FAILURES = (UnusableImage, MemoryError, OSError, ValueError)  # the last: a path no file can have


class Picture(NamedTuple):
    pixels: np.ndarray  # uint8 (h, w), grey and upright, perhaps reduced
    size: Size  # width and height of the full upright image


def decode(image: ImageInput, *, shortest_side: int | None = None) -> Picture:
    """Grey, upright pixels in an array of their own. Colour arrays are RGB or RGBA.

    With ``shortest_side``, the pixels may be reduced while their shorter side stays that long.
    """
    try:
        values, size = _read(image, grey=True, shortest_side=shortest_side)
        pixels = _to_grey(_flatten(values))
        return Picture(_reduced(pixels, shortest_side), size)
    except _FAILURES as error:
        raise _unreadable(image, error) from error


def decode_colour(image: ImageInput, *, shortest_side: int | None = None) -> np.ndarray:
    """Upright uint8 pixels, reduced as by `decode`: (h, w) if grey, else (h, w, 3) in RGB."""
    try:
        values, _ = _read(image, grey=False, shortest_side=shortest_side)
        return _reduced(_flatten(values), shortest_side)
    except _FAILURES as error:
        raise _unreadable(image, error) from error


def upright_size(image: ImageInput) -> Size:
    """Width and height as ``decode`` will give them, from the header alone."""
    try:
        if isinstance(image, np.ndarray):
            return _array_size(image)
        if not isinstance(image, str | os.PathLike | bytes):
            return codecs.size_of_image(image)
        with _open(image) as opened:
            file, kind = _recognise(opened)
            if kind == "netpbm" and (values := pgm.read_values(file.read())) is not None:
                return _array_size(values)
            if kind == "jpeg":
                return jpeg.read_size(file.read())
            return codecs.size_of_file(file, kind)
    except _FAILURES as error:
        raise _unreadable(image, error) from error


def describe(image: object) -> str:
    """What to call an image in a message: its path if it has one."""
    if isinstance(image, str | os.PathLike):
        return os.fsdecode(image)
    if isinstance(image, np.ndarray):
        return "<array>"
    return (
        "<bytes>" if isinstance(image, bytes) else str(getattr(image, "filename", "") or "<image>")
    )


def _read(
    image: ImageInput, *, grey: bool, shortest_side: int | None = None
) -> tuple[np.ndarray, Size]:
    """Upright values of any depth, (h, w) or (h, w, 1 to 4), and the full size."""
    if isinstance(image, np.ndarray):
        return np.asarray(image), _array_size(image)
    if not isinstance(image, str | os.PathLike | bytes):
        return codecs.read_image(image, grey)
    with _open(image) as opened:
        file, kind = _recognise(opened)
        if kind == "netpbm" and (values := pgm.read_values(file.read())) is not None:
            return values, _array_size(values)
        if kind == "jpeg":
            return jpeg.read_values(file.read(), grey, shortest_side)
        return codecs.read_file(file, kind, grey, shortest_side)


def _open(image: str | os.PathLike | bytes) -> BinaryIO:
    return io.BytesIO(image) if isinstance(image, bytes) else open(image, "rb", _HEAD_BYTES)


def _recognise(file: BinaryIO) -> tuple[BinaryIO, str]:
    """The content, rewound, and its format."""
    head = file.read(_HEAD_BYTES)
    if other := other_kind(head, os.fsdecode(getattr(file, "name", ""))):
        raise UnusableImage(not_a_photo(other))
    if not (kind := format_of(head)):
        raise UnusableImage(
            f"not an image in a known format ({FORMAT_NAMES})" if head else "the file is empty"
        )
    if len(head) < _HEAD_BYTES:
        return io.BytesIO(head), kind  # spares a small file all further system calls
    if not file.seekable():
        return io.BytesIO(head + file.read()), kind
    file.seek(0)
    return file, kind


def _unreadable(image: ImageInput, error: Exception) -> UnreadableImageError:
    if isinstance(error, MemoryError):
        reason = "too large for the free memory"
    else:
        reason = cause_of(error) if isinstance(error, OSError) else str(error)
    return UnreadableImageError(describe(image), reason)


def _array_size(array: np.ndarray) -> Size:
    if array.ndim != 2 and not (array.ndim == 3 and 1 <= array.shape[2] <= 4):
        raise UnusableImage(
            f"shape {array.shape} is not one image; give (height, width) or (height, width, 3)"
        )
    if array.dtype.kind not in "buif":
        raise UnusableImage(f"holds {array.dtype}, not real numbers")
    height, width = array.shape[:2]
    check_size(width, height)
    return width, height


def _flatten(values: np.ndarray) -> np.ndarray:
    """uint8 (h, w) or (h, w, 3). What a cut-out hides becomes white, as viewers show it."""
    if values.ndim == 2 or values.shape[2] == 3:
        return to_8_bit(values)
    pixels = to_8_bit(values[..., :3] if values.shape[2] == 4 else values[..., 0])
    if values.shape[2] > 1:
        hidden = values[..., -1] == 0
        if hidden.any() and not hidden.all():  # all zero is padding, as in screen captures
            pixels = pixels.copy()
            pixels[hidden] = 255
    return pixels


def _reduced(pixels: np.ndarray, shortest_side: int | None) -> np.ndarray:
    """An array of its own, smaller by a whole factor if the picture is large."""
    height, width = pixels.shape[:2]
    factor = min(height, width) // shortest_side if shortest_side else 1
    if factor > 1 and height * width > _WORTH_REDUCING:
        pixels = np.asarray(Image.fromarray(pixels).reduce(factor))
    return np.array(pixels, order="C")


def _to_grey(pixels: np.ndarray) -> np.ndarray:
    if pixels.ndim == 2:
        return pixels
    # `frame[..., ::-1]` is slow to copy, but Pillow can read the BGR frame beneath it.
    order, step = ("BGR", -1) if pixels.strides[2] < 0 else ("RGB", 1)
    data = np.ascontiguousarray(pixels[..., ::step])
    height, width = pixels.shape[:2]
    return np.asarray(Image.frombytes("RGB", (width, height), data.data, "raw", order).convert("L"))
