"""What the readers share: the formats' first bytes, the limits, and EXIF's turns."""

import os
import re

import numpy as np

from eigenfaces.errors import InputError

Size = tuple[int, int]  # width, height

MAX_PIXELS = 250_000_000
MAX_IMAGES = 1_000_000
SIGNATURE_BYTES = 64
FORMAT_NAMES = "JPEG, PNG, HEIC, AVIF, WebP, TIFF, GIF, BMP, JPEG 2000, PGM or PPM"
CUT_SHORT = "cut short; copy the file again"

# Naming the one reader spares the import of all Pillow's others, some of which run programs.
READERS = {
    "jpeg": ("PIL.JpegImagePlugin", "JpegImageFile"),
    "netpbm": ("PIL.PpmImagePlugin", "PpmImageFile"),
    "png": ("PIL.PngImagePlugin", "PngImageFile"),
    "gif": ("PIL.GifImagePlugin", "GifImageFile"),
    "bmp": ("PIL.BmpImagePlugin", "BmpImageFile"),
    "tiff": ("PIL.TiffImagePlugin", "TiffImageFile"),
    "webp": ("PIL.WebPImagePlugin", "WebPImageFile"),
    "jpeg2000": ("PIL.Jpeg2KImagePlugin", "Jpeg2KImageFile"),
    "avif": ("PIL.AvifImagePlugin", "AvifImageFile"),
    "heic": ("pillow_heif.as_plugin", "HeifImageFile"),
}

_SIGNATURES = re.compile(
    rb"(?P<jpeg>\xff\xd8\xff)"
    rb"|(?P<netpbm>P[1-6f]\s+[#\d])"
    rb"|(?P<png>\x89PNG)"
    rb"|(?P<gif>GIF8[79]a)"
    rb"|(?P<bmp>BM.{13}\0\0\0)"
    rb"|(?P<tiff>II[*+]\0|MM\0[*+])"
    rb"|(?P<webp>RIFF....WEBP)"
    rb"|(?P<jpeg2000>\0\0\0\x0cjP  |\xff\x4f\xff\x51)"
    rb"|(?P<avif>....ftyp(?:....)*?avi[fs])"
    rb"|(?P<heic>....ftyp(?:hei[cxms]|hev[cxms]|m[is]f1))",
    re.DOTALL,
)

_EXTENSION = re.compile(
    r"(?:\.(?:jpe?g|jpe|jfif|mpo|png|gif|bmp|tiff?|webp|jp2|j2k|avif|hei[cf]|hif|p[bgpnf]m))+\Z",
    re.IGNORECASE,
)


class UnusableImage(Exception):
    """Why an image cannot be used, raised where its name is not known."""


def format_of(head: bytes) -> str | None:
    """The key in ``READERS`` for a file that starts with ``head``, or None."""
    found = _SIGNATURES.match(head[:SIGNATURE_BYTES])
    return found.lastgroup if found else None


def starts_like_image(path: str) -> bool:
    """Whether a regular file starts as an image does. Raises OSError if it cannot be read."""
    if not os.path.isfile(path):
        return False
    with open(path, "rb", buffering=0) as file:
        return format_of(file.read(SIGNATURE_BYTES)) is not None


def has_image_extension(name: str) -> bool:
    return _EXTENSION.search(name) is not None


def without_image_extension(name: str) -> str:
    """``ada.jpg`` and ``ada.jpg.png`` give ``ada``; ``subject01.happy`` stays whole."""
    return _EXTENSION.sub("", name)


def check_size(width: int, height: int) -> None:
    if width < 1 or height < 1:
        raise UnusableImage("has no pixels")
    if width * height > MAX_PIXELS:
        raise UnusableImage(
            f"{width}×{height} pixels is past the limit of {MAX_PIXELS // 10**6} megapixels; "
            "scale it down"
        )


def check_count(source: str, count: int) -> None:
    if count > MAX_IMAGES:
        raise InputError(f"{source}: more than the limit of {MAX_IMAGES:,} images; split it")


def turn(values: np.ndarray, orientation: int) -> np.ndarray:
    """An upright view of pixels that have that EXIF orientation, 1 to 8."""
    if orientation >= 5:
        values = values.swapaxes(0, 1)
    if orientation in (2, 3, 6, 7):
        values = values[:, ::-1]
    return values[::-1] if orientation in (3, 4, 7, 8) else values


def turn_size(size: Size, orientation: int) -> Size:
    return (size[1], size[0]) if orientation >= 5 else size
