"""Whether a video file ends before its container says it should.

The count of frames cannot tell: it is too high in trimmed clips, and a guess in many formats.
"""

import os
from collections.abc import Callable

from eigenfaces.system.files import FilePath

_MATROSKA_PARTS = (b"\x1a\x45\xdf\xa3", b"\x18\x53\x80\x67")  # the header, and the segment
_MP4_PARTS = b"ftyp styp moov mdat moof mfra sidx free skip wide uuid meta".split()


def is_cut_short(path: FilePath) -> bool:
    """MP4, MOV, AVI, Matroska and WebM are rows of parts that each start with their length.
    Other formats state none, and count as whole."""
    with open(path, "rb") as file:
        size, end = os.fstat(file.fileno()).st_size, 0
        readers: tuple[Callable[[bytes], int], ...] = (_mp4_length, _avi_length, _matroska_length)
        while end < size:
            file.seek(end)
            head = file.read(16).ljust(16, b"\0")
            if not (length := max(read(head) for read in readers)):
                break
            end += length
    return end > size


def _mp4_length(head: bytes) -> int:
    if head[4:8] not in _MP4_PARTS:
        return 0
    length = int.from_bytes(head[:4])
    return int.from_bytes(head[8:]) if length == 1 else length


def _avi_length(head: bytes) -> int:
    return 8 + int.from_bytes(head[4:8], "little") if head.startswith(b"RIFF") else 0


def _matroska_length(head: bytes) -> int:
    if head[:4] not in _MATROSKA_PARTS:
        return 0
    width = 9 - head[4].bit_length()  # in bytes, as told by the leading zeros
    unknown = (1 << 7 * width) - 1  # what a live recording states
    length = int.from_bytes(head[4 : 4 + width]) & unknown
    return 0 if length == unknown else 4 + width + length
