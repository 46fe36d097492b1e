"""Whether a video file ends before its container says it should.

The count of frames cannot tell: it is too high in trimmed clips, and a guess in many formats.
"""

import os

from eigenfaces.system.files import FilePath

_MATROSKA_PARTS = (b"\x1a\x45\xdf\xa3", b"\x18\x53\x80\x67")  # the header, and the segment
_MP4_PARTS = b"ftyp styp moov mdat moof mfra sidx free skip wide uuid meta".split()
_SYNCS = 3  # packets by which to know a transport stream


def is_cut_short(path: FilePath) -> bool:
    """MP4, MOV, AVI, Matroska, WebM and MPEG's two kinds of stream are rows of parts whose
    lengths are known. Other formats count as whole."""
    with open(path, "rb") as file:
        size, end = os.fstat(file.fileno()).st_size, 0
        if packet := _transport_packet(file.read(_SYNCS * 192)):
            return size % packet > 0
        readers = _mp4_length, _avi_length, _matroska_length, _program_stream_length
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


def _transport_packet(head: bytes) -> int:
    """The length of every packet of a .ts file, or of a camcorder's .mts, which adds a time."""
    for length in 188, 192:
        if head[length - 188 :: length].startswith(b"\x47" * _SYNCS):
            return length
    return 0


def _program_stream_length(head: bytes) -> int:
    """In a .mpg or .vob file: a pack header, of MPEG-2 or MPEG-1, or a packet."""
    if not head.startswith(b"\0\0\x01") or head[3] < 0xBA or head[4:8] in _MP4_PARTS:
        return 0
    if head[3] == 0xBA:
        return 14 + (head[13] & 7) if head[4] >> 6 == 1 else 12
    return 6 + int.from_bytes(head[4:6])
