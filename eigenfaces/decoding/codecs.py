"""Compressed formats, through Pillow, for `decode`. OpenCV reads the depths that Pillow cannot."""

import re
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from typing import Any, BinaryIO

import numpy as np
from PIL import Image, ImageFile
from PIL.ExifTags import Base as Tag
lazy import cv2

from eigenfaces.decoding.bit_depth import rescale
from eigenfaces.decoding.formats import (
    CUT_SHORT,
    RAW,
    READERS,
    Size,
    UnusableImage,
    check_size,
    not_a_photo,
    turn,
    turn_size,
)

_IGNORE_PILLOW = ("ignore", None, Warning, re.compile(r"PIL\."), 0)
_SENSOR_DATA = (32803, 34892)  # TIFF's codes for a colour filter array and for linear RAW
_opencv_log_lock = threading.Lock()


def read_file(
    file: BinaryIO, kind: str, grey: bool, shortest_side: int | None
) -> tuple[np.ndarray, Size]:
    """Upright values, (h, w) or (h, w, channels), and the full upright size."""
    with _explaining_failures():
        if kind == "tiff" and (size := _size_of_deep_tiff(file)):
            return _read_deep(file), size
        image = _open(file, kind)
        if kind == "jpeg":
            return _read_jpeg(file, image, grey, shortest_side)
        if kind == "netpbm" and (white := _white_of_deep_netpbm(image)):
            size, values = size_of_image(image), _read_deep(file)
            return (values if white == 65535 else rescale(values, 0, white)), size
        deep_png = kind == "png" and image.mode in ("RGB", "RGBA") and ";16" in str(image.tile)
        values, size = read_image(image, grey)
        return (turn(_read_deep(file), _orientation(image)) if deep_png else values), size


def read_image(image: Image.Image, grey: bool) -> tuple[np.ndarray, Size]:
    """The same for a Pillow image."""
    size_of_image(image)
    with _explaining_failures():
        if image.format == "TIFF":
            with _quietly():  # the one reader that warns as it loads; it also turns the image
                image.load()
        image.load()
        values = turn(_values(image, grey), _orientation(image))
        return values, (values.shape[1], values.shape[0])


def size_of_file(file: BinaryIO, kind: str) -> Size:
    with _explaining_failures():
        return (kind == "tiff" and _size_of_deep_tiff(file)) or size_of_image(_open(file, kind))


def orientation_in(metadata: dict[str, bytes]) -> int:
    """From "exif" or "xmp" alone: Pillow will not open a JPEG of 200 megapixels to read them."""
    blank = Image.new("L", (1, 1))
    blank.info.update(metadata.items())
    return _orientation(blank)


def size_of_image(image: object) -> Size:
    if not isinstance(image, Image.Image):
        raise UnusableImage(
            f"a {type(image).__name__} is no image; give a path, bytes, an array or a Pillow image"
        )
    if image.format == "EPS":
        raise UnusableImage("EPS is a program, which we do not run; save the picture as PNG")
    check_size(*image.size)
    return image.size if image.format == "TIFF" else turn_size(image.size, _orientation(image))


def _open(file: BinaryIO, kind: str) -> ImageFile.ImageFile:
    module, name = READERS[kind]
    reader = getattr(import_module(module), name)
    file.seek(0)
    with _quietly():
        return reader(file)


def _read_jpeg(
    file: BinaryIO, image: ImageFile.ImageFile, grey: bool, shortest_side: int | None
) -> tuple[np.ndarray, Size]:
    check_size(*image.size)
    orientation = _orientation(image)
    size = turn_size(image.size, orientation)
    image.draft("L" if grey else None, (shortest_side, shortest_side) if shortest_side else None)
    return turn(_values(image, grey), orientation), size


def _values(image: Image.Image, grey: bool) -> np.ndarray:
    if image.mode.startswith(("I", "F")):
        return np.asarray(image)  # `convert` would clip these at 255
    if image.mode == "LAB":
        return np.asarray(image.getchannel("L"))
    mode = "L" if grey or image.mode in ("1", "L", "LA") else "RGB"
    if image.has_transparency_data:
        image = image if image.mode in ("LA", "RGBA") else image.convert("RGBA")
        mode += "A"
    values = np.asarray(image if image.mode == mode else image.convert(mode))
    if image.mode == "P" and mode == "RGB" and (values == values[..., :1]).all():
        return values[..., 0]  # a palette of greys
    return values


def _white_of_deep_netpbm(image: ImageFile.ImageFile) -> int | None:
    """For the depths past 8 bits that Pillow would decode in a Python loop, else None."""
    decoder, _, _, arguments = image.tile[0]
    white = arguments[-1] if decoder == "ppm" and isinstance(arguments, tuple) else 0
    return white if white > 255 else None


def _size_of_deep_tiff(file: BinaryIO) -> Size | None:
    """The upright size of a TIFF in deep colour or in doubles, or None for any other TIFF.

    Refuses a RAW file.
    """
    tags = Image.Exif()
    file.seek(0)
    head = file.read(4)
    if b"+" in head:
        return None  # BigTIFF
    file.seek(0)
    with _quietly():
        tags.load_from_fp(file)
        thumbnail = tags.get(Tag.NewSubfileType, 0) & 1 and Tag.SubIFDs in tags
        sensor_data = tags.get(Tag.PhotometricInterpretation) in _SENSOR_DATA
        if thumbnail or sensor_data or Tag.DNGVersion in tags:
            raise UnusableImage(not_a_photo(RAW))
        bits: Any = tags.get(Tag.BitsPerSample, 1)
        if not (bits == 64 or (isinstance(bits, tuple) and len(bits) >= 3 and bits[0] > 8)):
            return None
        size = tags[Tag.ImageWidth], tags[Tag.ImageLength]
        check_size(*size)
        return turn_size(size, tags.get(Tag.Orientation, 1))


def _read_deep(file: BinaryIO) -> np.ndarray:
    """All the bits: Pillow keeps the top 8 of deep colour, which a dim picture hardly uses."""
    file.seek(0)
    log: Any = getattr(cv2.utils, "logging", cv2)  # where OpenCV 4.10 has it
    with _opencv_log_lock:  # OpenCV would print a line for each tag that it does not know
        level = log.setLogLevel(0)
        try:
            values = cv2.imdecode(np.frombuffer(file.read(), np.uint8), cv2.IMREAD_UNCHANGED)
        finally:
            log.setLogLevel(level)
    if values is None:
        raise UnusableImage("damaged, cut short, or of a rare kind; save it as PNG")
    return values if values.ndim == 2 else values[..., [2, 1, 0, 3][: values.shape[2]]]


def _orientation(image: Image.Image) -> int:
    """The EXIF orientation, 1 to 8. Damaged metadata is no reason to refuse a photo."""
    if image.info.keys().isdisjoint(("exif", "xmp", "Raw profile type exif")):
        return 1
    try:
        with _quietly():
            # The base method, because PNG's own decodes the pixels first.
            orientation = Image.Image.getexif(image).get(Tag.Orientation, 1)
    except Exception:
        return 1
    return int(orientation) if orientation in range(1, 9) else 1


@contextmanager
def _quietly() -> Iterator[None]:
    """Silence Pillow on odd metadata and large sizes.

    Not by `catch_warnings`, which is unsafe in threads, and makes the host program repeat each
    warning that it has already given.
    """
    filters: Any = warnings.filters
    filters.insert(0, _IGNORE_PILLOW)
    try:
        yield
    finally:
        with suppress(ValueError):  # the host has reset its filters meanwhile
            filters.remove(_IGNORE_PILLOW)


@contextmanager
def _explaining_failures() -> Iterator[None]:
    try:
        yield
    except UnusableImage, MemoryError:
        raise
    except ModuleNotFoundError as error:
        raise UnusableImage(f"this format needs a missing package ({error})") from error
    except Image.DecompressionBombError as error:
        limit = 2 * (Image.MAX_IMAGE_PIXELS or 0) // 10**6
        raise UnusableImage(
            f"past the limit of {limit} megapixels for this format; scale it down"
        ) from error
    except Exception as error:  # on damaged data, the readers raise errors of every class
        detail = " ".join(str(error).split())
        reason = CUT_SHORT if "truncated" in detail.lower() else f"damaged or cut short ({detail})"
        raise UnusableImage(reason) from error
