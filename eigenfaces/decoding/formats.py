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

RAW = "a camera's RAW file"
JPEG_XL = "an image in JPEG XL, a format that is not read"
VIDEO = "a video"
PACKED = "a workbook or an archive"
# What else users hand us. An image's signature goes first, since HEIC shares MP4's container.
_OTHER_SIGNATURES = {
    RAW: rb"II\*\0....CR|....ftypcrx |IIR[OS]\x08\0|MMOR\0|IIU\0|FUJIFILMCCD-RAW",
    JPEG_XL: rb"\xff\x0a|\0\0\0\x0cJXL \r\n\x87\n",  # bare, or in its container
    "a sound file": rb"ID3[\2-\4]|fLaC[\0\x80]|RIFF....WAVE|....ftypM4A ",
    VIDEO: (
        rb"\0...(?:ftyp|moov|mdat|wide|free)|RIFF....AVI |\x1a\x45\xdf\xa3|FLV\x01|OggS\0"
        rb"|\x30\x26\xb2\x75|\0\0\x01[\xb3\xba]|YUV4MPEG2 |(?:....)?\x47\x40[\0\x11][\x10-\x3f]\0"
        rb"|\0\0\0\x01[\x09\x27\x40\x46\x47\x67]"  # bare H.264 or H.265, as from a Raspberry Pi
        rb"|\x1f\x07\0[\x3f\xbf]"  # DV, from a camcorder
    ),
    "a PDF document": rb"%PDF-",
    "an eigenfaces model": rb"PK\x03\x04.{26}eigenfaces_header",
    PACKED: rb"PK\x03\x04|\xd0\xcf\x11\xe0|\x1f\x8b|7z\xbc\xaf|Rar!\x1a",
}
_RAW_EXTENSIONS = (".dng", ".nef", ".nrw", ".cr2", ".arw", ".sr2", ".pef", ".srw", ".3fr", ".erf")
_ADVICE = {
    RAW: "export it as a JPEG",
    JPEG_XL: "export it as a JPEG",
    VIDEO: "give a photo, or use `eigenfaces watch`",
    PACKED: "unpack an archive, or save a table as CSV",
}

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


def other_kind(head: bytes, name: str = "") -> str | None:
    """What a file is, such as ``VIDEO``, if its first bytes show that it is no photo we read.

    Most RAW files are TIFFs whose first picture is a thumbnail, so there the ``name`` counts too.
    """
    image = format_of(head)
    if image == "tiff" and name.lower().endswith(_RAW_EXTENSIONS):
        return RAW
    if image not in (None, "tiff"):
        return None
    kinds = (kind for kind, start in _OTHER_SIGNATURES.items() if re.match(start, head, re.DOTALL))
    return next(kinds, None)


def is_video(head: bytes) -> bool:
    """Whether a file whose first ``SIGNATURE_BYTES`` are ``head`` is in a common video format."""
    return other_kind(head) == VIDEO


def not_a_photo(kind: str) -> str:
    """The reason, with its remedy, to refuse a file of that `other_kind` as a photo."""
    return f"{kind}; {_ADVICE.get(kind, 'give a photo, such as a JPEG')}"


def head_of(path: str | os.PathLike[str]) -> bytes:
    """The first bytes of a regular file. Looking into a pipe would use it up, so that gives none.

    Raises OSError if the file cannot be read.
    """
    if not os.path.isfile(path):
        return b""
    with open(path, "rb", buffering=0) as file:
        return file.read(SIGNATURE_BYTES)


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
