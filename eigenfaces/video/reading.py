"""A video file as upright frames with their times."""

import os
from collections import deque
from collections.abc import Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import cv2
import numpy as np

from eigenfaces.decoding.formats import format_of, head_of, is_video
from eigenfaces.errors import InputError
from eigenfaces.system.files import FilePath, cause_of
from eigenfaces.system.parallel import Progress, no_progress
from eigenfaces.video.addresses import is_address, without_secrets
from eigenfaces.video.capture import (
    BlankCheck,
    Geometry,
    ffmpeg_capture,
    grey_and_rgb,
    path_for_opencv,
    timestamp,
)
from eigenfaces.video.containers import is_cut_short
from eigenfaces.video.frames import Frame, warn
from eigenfaces.video.packets import parts_of, survey

_READ_AHEAD = 4  # frames
_MOST_DAMAGED = 1000  # frames in a row. OpenCV fails on a damaged frame just as it does at the end.

# A frame's timestamp in seconds (0 if it has none), and its BGR pixels unless it is damaged.
_Decoded = tuple[float, np.ndarray | None]


def file_frames(path: FilePath, progress: Progress = no_progress) -> Generator[Frame]:
    """The file is decoded by a thread of its own, and let go when this is closed."""
    _check_file(os.fspath(path))
    return _read_ahead(_timed_frames(os.fspath(path), progress))


def _check_file(path: str) -> None:
    """FFmpeg sees only what starts as a video does: it would also follow a playlist's addresses."""
    if is_address(path):
        raise InputError(f"{without_secrets(path)}: an address, where a video file is expected")
    try:
        size, head = os.path.getsize(path), head_of(path)
    except OSError as error:
        raise InputError(f"{path}: {cause_of(error)}") from error
    if not os.path.isfile(path):
        raise InputError(f"{path}: not a file; give a video file or a camera's number, such as 0")
    if format_of(head):
        raise InputError(f"{path}: a picture, not a video; use `eigenfaces identify` for it")
    if not is_video(head):
        cause = "not a video in a known format; convert it to MP4" if size else "the file is empty"
        raise InputError(f"{path}: {cause}")


def _timed_frames(path: str, progress: Progress) -> Generator[Frame]:
    rate, total, changes_size = survey(path_for_opencv(path))
    decode = _decoded_in_parts if changes_size else _decoded_whole
    seconds, count, damaged_at, blank = 0.0, 0, None, BlankCheck()
    with closing(decode(path_for_opencv(path))) as decoded:
        for stamp, pixels in decoded:
            if pixels is None:
                damaged_at = seconds if damaged_at is None else damaged_at
                continue
            seconds = stamp if stamp > seconds or not count else seconds + 1 / rate
            count += 1
            blank.add(pixels)
            progress("Watching", min(count, total), total)
            yield Frame(seconds, *grey_and_rgb(pixels), rate)
    cut = is_cut_short(path)
    if not count:
        raise InputError(
            f"{path}: cut short, and none of it can be played; copy the file again"
            if cut
            else f"{path}: holds no frame that OpenCV can decode; convert it to H.264 in MP4"
        )
    if blank.fault:
        raise InputError(f"{path}: {blank.fault}")
    if cut:
        warn(f"{path}: cut short; only its first {seconds:.1f} seconds could be read")
    elif damaged_at is not None:
        warn(f"{path}: damaged after {damaged_at:.1f} seconds; some frames were left out")


def _decoded_whole(path: str) -> Generator[_Decoded]:
    with ffmpeg_capture(path) as capture:
        yield from _decoded(capture, Geometry.of(capture))


def _decoded_in_parts(path: str) -> Generator[_Decoded]:
    with ffmpeg_capture(path) as capture:
        rotation = Geometry.of(capture).rotation
    for part, times in parts_of(path):
        stamps = iter(times)
        with ffmpeg_capture(part) as capture:
            geometry = Geometry.of(capture)._replace(rotation=rotation)
            for _, pixels in _decoded(capture, geometry):
                yield next(stamps, 0), pixels
        yield from ((stamp, None) for stamp in stamps)


def _decoded(capture: cv2.VideoCapture, geometry: Geometry) -> Iterator[_Decoded]:
    failures = 0
    while failures < _MOST_DAMAGED:
        is_read, pixels = capture.read()
        if not is_read:
            failures += 1
            continue
        if failures:
            yield 0, None
        yield timestamp(capture), geometry.shown(pixels)
        failures = 0


def _read_ahead(frames: Generator[Frame]) -> Generator[Frame]:
    with closing(frames), ThreadPoolExecutor(1) as reader:
        pending = deque(reader.submit(next, frames, None) for _ in range(_READ_AHEAD))
        while frame := pending.popleft().result():
            pending.append(reader.submit(next, frames, None))
            yield frame
