"""Write frames as a video that only its owner can read."""

import math
import os
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from tempfile import TemporaryDirectory
from typing import BinaryIO

import cv2
import numpy as np
from PIL import Image, ImageOps

from eigenfaces.errors import InputError
from eigenfaces.system.files import FilePath, atomic_write, check_output
from eigenfaces.video.capture import ffmpeg_capture, path_for_opencv, silence_opencv
from eigenfaces.video.frames import GAP

_EXTENSIONS = (".mp4", ".mov", ".avi")
_CODEC = "mp4v"  # OpenCV's packages have no H.264 encoder
_MARK = b"\0\0\0\x12freeeigenfaces"  # ends our videos: an MP4 part that players pass over


def check_video_path(path: FilePath, inputs: Iterable[FilePath]) -> None:
    """A video may replace one that we wrote, and nothing else."""
    if not os.fspath(path).lower().endswith(_EXTENSIONS):
        raise InputError(f"{path}: a video's name must end in .mp4, .mov or .avi")
    path_for_opencv(path)
    check_output(path, "a video that eigenfaces wrote", _is_ours, inputs)


@contextmanager
def recording(path: FilePath) -> Iterator[Callable[[np.ndarray, float, float], None]]:
    """Gives `write(rgb, seconds, rate)`. What has been written is kept on Ctrl-C too."""
    silence_opencv()
    # OpenCV must open the file itself, so a private folder hides it until it is whole.
    beside = os.path.dirname(path_for_opencv(path))
    with TemporaryDirectory(prefix=".eigenfaces-", dir=beside) as folder:
        draft = _Draft(os.path.join(folder, "draft" + os.path.splitext(path)[1]))
        try:
            yield draft.write
        except KeyboardInterrupt:
            draft.save_as(path)
            raise
        else:
            draft.save_as(path)
        finally:
            draft.writer.release()


class _Draft:
    """OpenCV writes at one rate and size. Every frame is kept, and one is repeated to keep the
    time of the next, but not across a gap."""

    def __init__(self, path: str) -> None:
        self.path, self.writer, self.frames = path, cv2.VideoWriter(), 0
        self._last: np.ndarray | None = None
        self._rate = self._skipped = 0.0  # the latter in seconds
        self._seconds = -math.inf

    def write(self, rgb: np.ndarray, seconds: float, rate: float) -> None:
        bgr = cv2.cvtColor(rgb, cv2.COLOR_RGB2BGR)
        if self._last is None:
            self._last, self._rate = bgr, max(round(rate, 2), 1)  # the codec takes nothing finer
            codec = cv2.VideoWriter.fourcc(*_CODEC)
            self.writer.open(self.path, cv2.CAP_FFMPEG, codec, self._rate, bgr.shape[1::-1])
        if bgr.shape != self._last.shape:
            height, width = self._last.shape[:2]
            bgr = np.asarray(ImageOps.pad(Image.fromarray(bgr), (width, height)))
        if seconds - self._seconds > GAP:
            self._skipped = seconds - self.frames / self._rate
        repeats = max(round((seconds - self._skipped) * self._rate) - self.frames, 0)
        for picture in [self._last] * repeats + [bgr]:
            self.writer.write(picture)
            self.frames += 1
        self._last, self._seconds = bgr, seconds

    def save_as(self, path: FilePath) -> None:
        self.writer.release()
        if not self.frames:
            return
        # The writer reports no failure, so read the count back.
        with ffmpeg_capture(self.path) as capture:
            if capture.get(cv2.CAP_PROP_FRAME_COUNT) < self.frames:
                raise InputError(f"{path}: not written: OpenCV failed; is the disk full?")
        with open(self.path, "rb") as draft, atomic_write(path, private=True) as file:
            shutil.copyfileobj(draft, file)
            file.write(_MARK)


def _is_ours(file: BinaryIO) -> bool:
    file.seek(max(file.seek(0, os.SEEK_END) - len(_MARK), 0))
    return file.read() == _MARK
