"""What a photo's file says of itself: its XMP, its EXIF orientation, and its size as stored."""

import os
from typing import Any, BinaryIO, NamedTuple

from eigenfaces.decoding import jpeg_markers
from eigenfaces.decoding.decode import upright_size
from eigenfaces.decoding.formats import SIGNATURE_BYTES, Size, format_of, turn_size
lazy from eigenfaces.decoding import codecs
lazy from eigenfaces.decoding.codecs import orientation_in

_EXTENSION = b"http://ns.adobe.com/xmp/extension/\0"  # then a checksum, a length and an offset
_EXTENDED = b"HasExtendedXMP"
_WITH_XMP = ("png", "tiff", "webp", "avif", "heic")


class Stored(NamedTuple):
    """How the pixels lie in the file, before they are turned upright."""

    size: Size
    orientation: int  # 1 to 8


def xmp_packets(path: str | os.PathLike[str]) -> list[bytes]:
    """A JPEG has a second packet for what does not fit in 64 KiB. Raises OSError."""
    with open(path, "rb") as file:
        if (kind := _kind_of(file)) != "jpeg":
            xmp = _pillow_info(file, kind).get("xmp")
            return [xmp] if xmp and isinstance(xmp, bytes) else []
        data = file.read()
    if not (xmp := jpeg_markers.metadata(data).get("xmp")):
        return []
    headers = (each.header for each in jpeg_markers.segments(data)) if _EXTENDED in xmp else ()
    parts = sorted(each[len(_EXTENSION) :] for each in headers if each.startswith(_EXTENSION))
    return [xmp, b"".join(part[40:] for part in parts)] if parts else [xmp]


def stored_picture(path: str | os.PathLike[str]) -> Stored:
    """Raises UnreadableImageError or OSError."""
    size = upright_size(path)
    with open(path, "rb") as file:
        kind = _kind_of(file)
        info = jpeg_markers.metadata(file.read()) if kind == "jpeg" else _pillow_info(file, kind)
    orientation = info.get("original_orientation") or orientation_in(info)
    orientation = int(orientation) if orientation in range(1, 9) else 1
    return Stored(turn_size(size, orientation), orientation)


def _kind_of(file: BinaryIO) -> str | None:
    kind = format_of(file.read(SIGNATURE_BYTES))
    file.seek(0)
    return kind


def _pillow_info(file: BinaryIO, kind: str | None) -> dict[Any, Any]:
    """The readers of HEIC and TIFF turn a picture themselves, from its `original_orientation`."""
    if kind not in _WITH_XMP:
        return {}
    try:
        image = codecs._open(file, kind)
    except Exception:  # damage of any class, which decoding will report
        return {}
    tags = getattr(image, "tag_v2", {})
    return {"original_orientation": tags.get(codecs.Tag.Orientation)} | image.info
