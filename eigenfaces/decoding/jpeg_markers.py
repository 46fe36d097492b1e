"""The layout of a JPEG file, as in annex B of ITU-T T.81: segments, and scans of coded data."""

import re
from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

PROGRESSIVE_FRAME, LOSSLESS_FRAME, END, SCAN = 0xC2, 0xC3, 0xD9, 0xDA
ARITHMETIC_FRAMES = {0xC9, 0xCA, 0xCB}
_FRAMES = {0xC0, 0xC1, PROGRESSIVE_FRAME, LOSSLESS_FRAME, *ARITHMETIC_FRAMES}
_APP1, _XMP = 0xE1, b"http://ns.adobe.com/xap/1.0/\0"
_HAVE_A_LENGTH = {*range(0xC0, 0xD0), *range(0xDA, 0xFF)}
_MARKER = re.compile(rb"\xff([^\0\xd0-\xd7\xff])")  # neither a data byte nor a restart
_FIRST_RESTART = 0xD0
_RESTART = re.compile(rb"\xff([\xd0-\xd7])")


class Segment(NamedTuple):
    marker: int
    header: bytes  # what follows the marker and its length
    coded: slice  # from there to the next marker: in a scan, the coded data


def segments(data: bytes) -> Iterator[Segment]:
    """The picture's own segments, up to the first marker with no length: its end, if it is whole.

    Those of a thumbnail, and the like bytes in an appended video, are passed over.
    """
    found = _MARKER.search(data, 2)
    while found:
        marker, start = found[1][0], found.end()
        if marker not in _HAVE_A_LENGTH:
            yield Segment(marker, b"", slice(start, start))
            return
        stop = start + int.from_bytes(data[start : start + 2])
        found = _MARKER.search(data, stop)
        yield Segment(marker, data[start + 2 : stop], slice(stop, found and found.start()))


class Frame(NamedTuple):
    marker: int  # says how the picture is coded
    size: tuple[int, int]  # width, height
    components: bytes  # their identifiers


def read_frame(data: bytes) -> Frame | None:
    for marker, header, _ in segments(data):
        if marker in _FRAMES and len(header) > 6:
            size = int.from_bytes(header[3:5]), int.from_bytes(header[1:3])
            return Frame(marker, size, header[6::3])
    return None


def metadata(data: bytes) -> dict[str, bytes]:
    """The first EXIF block and XMP packet, under the keys that Pillow gives them."""
    found: dict[str, bytes] = {}
    for marker, header, _ in takewhile(lambda each: each.marker != SCAN, segments(data)):
        if marker == _APP1 and header.startswith(b"Exif\0\0"):
            found.setdefault("exif", header)
        elif marker == _APP1 and header.startswith(_XMP):
            found.setdefault("xmp", header.removeprefix(_XMP))
    return found


def last_marker(data: bytes) -> int:
    """``END`` in a whole file, and ``SCAN`` in one that stops in its coded data."""
    *_, last = segments(data)
    return last.marker


def scans(data: bytes) -> list[Segment]:
    return [each for each in segments(data) if each.marker == SCAN]


def has_every_scan(data: bytes, frame: Frame) -> bool:
    """Whether the scans' headers add up to each bit of each coefficient of each component."""
    components, headers = frame.components, [scan.header for scan in scans(data)]
    if frame.marker != PROGRESSIVE_FRAME:
        return set(components) <= {each for header in headers for each in header[1:-3:2]}
    lowest_bit: dict[tuple[int, int], int] = {}
    for header in headers:
        first, last, bits = header[-3:].rjust(3, b"\0")
        previous, lowest = divmod(bits, 16)
        for component in header[1:-3:2]:
            for coefficient in range(first, last + 1):
                if lowest_bit.get((component, coefficient), 0) != previous:
                    return False
                lowest_bit[component, coefficient] = lowest
    return all(lowest_bit.get((each, k)) == 0 for each in components for k in range(64))


def restarts_are_in_order(data: bytes) -> bool:
    """A scan's restart markers count from 0 to 7, over and over."""
    return all(
        marker[0] == _FIRST_RESTART + count % 8
        for scan in scans(data)
        for count, marker in enumerate(_RESTART.findall(data[scan.coded]))
    )


def with_filler(data: bytes, filler: bytes) -> bytes:
    """The file with ``filler`` wherever a decoder would look for data that has gone missing.

    That is after each restart interval, and in one more interval at the end of each scan.
    """
    pieces, position = [], 0
    for scan in scans(data):
        start, stop, _ = scan.coded.indices(len(data))
        restarts = [found.start() for found in _RESTART.finditer(data, start, stop)]
        for end in *restarts, stop:
            pieces.append(data[position:end].rstrip(b"\xff"))  # any number may lead a marker
            position = end
        pieces.append(bytes([0xFF, _FIRST_RESTART + len(restarts) % 8]))
    return filler.join([*pieces, data[position:]])
