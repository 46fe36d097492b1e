"""A video file, a camera or a stream of pictures, as upright frames with their times."""

import math
import os
import time
import warnings
from collections import deque
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from typing import Any, NamedTuple, TypeAlias

import cv2
import numpy as np

from eigenfaces.decoding.decode import ImageInput
from eigenfaces.decoding.formats import format_of, head_of, is_video
from eigenfaces.decoding.streams import is_one_image
from eigenfaces.errors import InputError
from eigenfaces.system.files import FilePath, cause_of
from eigenfaces.system.parallel import Progress, no_progress
from eigenfaces.video.containers import is_cut_short

VideoInput: TypeAlias = FilePath | int | Iterable[ImageInput | tuple[float, ImageInput]]

USUAL_RATE = 25.0  # frames a second, where nothing says otherwise
_READ_AHEAD = 4  # frames
_MOST_DAMAGED = 1000  # frames in a row. OpenCV fails on a damaged frame just as it does at the end.


class VideoWarning(UserWarning):
    """Part of a video could not be read. The rest was used."""


class Frame(NamedTuple):
    seconds: float  # from the start
    image: ImageInput  # to look for faces in
    original: ImageInput  # the same, in colour if there is any
    rate: float  # the video's frames a second, on average


def frames_of(
    video: VideoInput, fps: float = USUAL_RATE, progress: Progress = no_progress
) -> Generator[Frame, None, None]:
    """A file or a camera is decoded by a thread of its own, and let go when this is closed.

    A stream holds (seconds, image) pairs, or bare images, `fps` of them a second.
    """
    if not 0 < fps < math.inf:
        raise InputError(f"fps must be more than 0, not {fps}")
    if isinstance(video, str | os.PathLike):
        path = os.fspath(video)
        _check_file(path)
        return _read_ahead(_file_frames(path, progress))
    if isinstance(video, int | np.integer):
        return _read_ahead(_camera_frames(int(video)))
    if is_one_image(video):
        raise InputError("a video is a file's path, a camera's number or an iterable of frames")
    return _stream_frames(video, fps)


def path_for_opencv(path: FilePath) -> str:
    """Absolute, since FFmpeg takes a name with a colon for a protocol."""
    absolute = os.path.abspath(path)
    try:
        absolute.encode()
    except UnicodeEncodeError:  # OpenCV would crash
        raise InputError(f"{path}: OpenCV needs a path in UTF-8; rename it") from None
    return absolute


def silence_opencv() -> None:
    """It and FFmpeg would print their own account of each fault that we report."""
    os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
    if "OPENCV_LOG_LEVEL" not in os.environ:
        getattr(cv2.utils, "logging", cv2).setLogLevel(0)  # it moved there late in OpenCV 4


def _check_file(path: str) -> None:
    """FFmpeg sees only what starts as a video does: it would also follow a playlist's addresses."""
    if "://" in path and not os.path.exists(path):
        raise InputError(f"{path}: addresses are not opened; give a file or a camera's number")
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


def _file_frames(path: str, progress: Progress) -> Generator[Frame, None, None]:
    with _capture(path_for_opencv(path), cv2.CAP_FFMPEG) as capture:
        capture.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)  # some releases have it off
        rate, total = _rate(capture), max(int(capture.get(cv2.CAP_PROP_FRAME_COUNT)), 0)
        seconds, count, failures, damaged_at = 0.0, 0, 0, None
        while failures < _MOST_DAMAGED:
            decoded, pixels = capture.read()
            if not decoded:
                failures += 1
                continue
            if failures and damaged_at is None:
                damaged_at = seconds
            stamp = capture.get(cv2.CAP_PROP_POS_MSEC) / 1000  # 0 for a frame that has none
            seconds = stamp if stamp > seconds or not count else seconds + 1 / rate
            count, failures = count + 1, 0
            progress("Watching", min(count, total), total)
            yield _frame(seconds, pixels, rate)
    cut = is_cut_short(path)
    if not count:
        raise InputError(
            f"{path}: cut short, and none of it can be played; copy the file again"
            if cut
            else f"{path}: holds no frame that OpenCV can decode; convert it to H.264 in MP4"
        )
    if cut:
        _warn(f"{path}: cut short; only its first {seconds:.1f} seconds could be read")
    elif damaged_at is not None:
        _warn(f"{path}: damaged after {damaged_at:.1f} seconds; some frames were left out")


def _camera_frames(number: int) -> Generator[Frame, None, None]:
    if not 0 <= number < 100:  # OpenCV reads the hundreds as the code of a driver
        raise InputError(f"a camera's number is from 0 to 99, not {number}")
    with _capture(number) as capture:
        rate, start, seconds = _rate(capture), None, 0.0
        while (read := capture.read())[0]:
            now = time.perf_counter()
            start = now if start is None else start
            yield _frame(seconds := now - start, read[1], rate)
    if start is None:
        raise InputError(
            f"camera {number}: gives no picture; check that it is plugged in, "
            "that no other program has it, and that you may use it"
        )
    _warn(f"camera {number}: stopped after {seconds:.1f} seconds")


def _stream_frames(stream: Iterable, rate: float) -> Generator[Frame, None, None]:
    for index, item in enumerate(stream):
        seconds, image = item if isinstance(item, tuple) else (index / rate, item)
        yield Frame(float(seconds), image, image, rate)


@contextmanager
def _capture(*source: Any) -> Iterator[cv2.VideoCapture]:
    silence_opencv()
    capture = cv2.VideoCapture(*source)
    try:
        yield capture
    finally:
        capture.release()


def _rate(capture: cv2.VideoCapture) -> float:
    rate = capture.get(cv2.CAP_PROP_FPS)
    return rate if 0 < rate < 1000 else USUAL_RATE  # more is a clock's rate, not the frames'


def _frame(seconds: float, bgr: np.ndarray, rate: float) -> Frame:
    return Frame(seconds, cv2.cvtColor(bgr, cv2.COLOR_BGR2GRAY), bgr[..., ::-1], rate)


def _warn(message: str) -> None:
    warnings.warn(message, VideoWarning, stacklevel=2)


def _read_ahead(frames: Generator[Frame, None, None]) -> Generator[Frame, None, None]:
    with closing(frames), ThreadPoolExecutor(1) as reader:
        pending = deque(reader.submit(next, frames, None) for _ in range(_READ_AHEAD))
        while frame := pending.popleft().result():
            pending.append(reader.submit(next, frames, None))
            yield frame
