"""A file's frames before they are decoded: how often they come, and where their size changes.

OpenCV decodes a whole file at the size of its first frame. A recording that turns from landscape
to portrait is therefore read in parts, each copied to a file of its own.
"""

import math
import os
import re
import struct
from array import array
from collections.abc import Iterator
from itertools import groupby
from tempfile import TemporaryDirectory
from typing import NamedTuple

import cv2
import numpy as np

from eigenfaces.video.capture import ffmpeg_capture, stated_rate, timestamp

# Where a key frame states its size, in the codecs that may change it.
_SIZE_HEADERS = {
    b"H264": rb"\0\0\x01[\x27\x47\x67].*?(?=\0*\0\0\x01)",  # the sequence parameter set
    b"HEVC": rb"\0\0\x01\x42\x01.*?(?=\0*\0\0\x01)",
    b"MPG2": rb"\0\0\x01\xb3.{4}",
    b"FMP4": rb"\0\0\x01\x20.*?(?=\0\0\x01)",  # the video object layer
    b"MJPG": rb"\xff\xc0\0.\x08.{4}",
    b"VP80": rb"\A...\x9d\x01\x2a.{4}",
    b"VP90": rb"\A.\x49\x83\x42.{5}",
}
_HEADER_BYTES = 4096  # of a packet, within which it lies
_ROUNDING = 0.05  # of an interval: timestamps are often whole milliseconds


class Packet(NamedTuple):
    seconds: float
    data: bytes
    size_header: bytes | None  # the latest


class Survey(NamedTuple):
    rate: float  # the usual one; an average would count the gaps
    frames: int
    changes_size: bool


def survey(path: str) -> Survey:
    """Reads the whole file, which takes little beside decoding it."""
    times, first_header, changes_size = array("d"), None, False
    with ffmpeg_capture(path) as capture:
        stated = stated_rate(capture)
        for packet in _packets(capture):
            times.append(packet.seconds)
            first_header = first_header or packet.size_header
            changes_size |= packet.size_header != first_header
    intervals = np.diff(np.unique(times))
    are_timed = 2 * len(intervals) >= max(len(times), 1)
    usual = 1 / float(np.median(intervals)) if are_timed else stated
    is_as_stated = math.isclose(usual, stated, rel_tol=_ROUNDING)
    return Survey(stated if is_as_stated else usual, len(times), changes_size)


def parts_of(path: str) -> Iterator[tuple[str, list[float]]]:
    """For each run of frames of one size: a file that holds it until the next is asked for, and
    the frames' times."""
    with ffmpeg_capture(path) as capture, TemporaryDirectory(prefix="eigenfaces-") as folder:
        codec = _codec(capture)
        # IVF is the plainest container, but FFmpeg has no name in it for HEVC, which needs none.
        is_bare = codec == b"HEVC"
        part = os.path.join(folder, "part.hevc" if is_bare else "part.ivf")
        packets = (packet for packet in _packets(capture) if packet.size_header)
        for _, run in groupby(packets, lambda packet: packet.size_header):
            times = []
            with open(part, "wb") as file:
                if not is_bare:
                    file.write(struct.pack("<4sHH4s4xII8x", b"DKIF", 0, 32, codec, 1, 1))
                for number, packet in enumerate(run):
                    if not is_bare:
                        file.write(struct.pack("<Iq", len(packet.data), number))
                    file.write(packet.data)
                    times.append(packet.seconds)
            yield part, sorted(times)


def _codec(capture: cv2.VideoCapture) -> bytes:
    return struct.pack("<I", int(capture.get(cv2.CAP_PROP_FOURCC)) % 2**32).upper()


def _packets(capture: cv2.VideoCapture) -> Iterator[Packet]:
    pattern, header = _SIZE_HEADERS.get(_codec(capture)), None
    if not capture.set(cv2.CAP_PROP_FORMAT, -1):  # undecoded
        return
    while (read := capture.read())[0]:
        data = b"" if read[1] is None else read[1].tobytes()
        is_key = capture.get(cv2.CAP_PROP_LRF_HAS_KEY_FRAME)
        if pattern and is_key and (found := re.search(pattern, data[:_HEADER_BYTES], re.DOTALL)):
            header = found[0]
        yield Packet(timestamp(capture), data, header)
