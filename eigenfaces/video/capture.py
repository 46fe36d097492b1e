"""OpenCV's reader, held to what it may open, and its pictures in their true shape."""

import os
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

import cv2
import numpy as np

from eigenfaces.errors import InputError
from eigenfaces.system.files import FilePath
from eigenfaces.video.frames import USUAL_RATE

_OPTIONS = "OPENCV_FFMPEG_CAPTURE_OPTIONS"  # the only way to FFmpeg's options, read at each opening
_opening = threading.Lock()
_TURNS = {90: cv2.ROTATE_90_CLOCKWISE, 180: cv2.ROTATE_180, 270: cv2.ROTATE_90_COUNTERCLOCKWISE}
_WIDEST_PIXEL = 4  # in its heights. Half-width CCTV at 16:9 has 2.9; far more is a damaged header.
# These releases report success for an interlaced frame, and leave their buffer as it was.
_DROPS_INTERLACED = cv2.__version__.startswith(("4.13.", "4.14."))


class Geometry(NamedTuple):
    pixel_width: float = 1  # in a pixel's heights
    rotation: int = 0  # degrees clockwise that make the picture upright

    @classmethod
    def of(cls, capture: cv2.VideoCapture) -> Geometry:
        across, down = capture.get(cv2.CAP_PROP_SAR_NUM), capture.get(cv2.CAP_PROP_SAR_DEN)
        is_stated = down > 0 and 1 / _WIDEST_PIXEL <= across / down <= _WIDEST_PIXEL
        rotation = round(capture.get(cv2.CAP_PROP_ORIENTATION_META)) % 360
        return cls(across / down if is_stated else 1, rotation)

    def shown(self, pixels: np.ndarray) -> np.ndarray:
        """As a player would: with square pixels, and upright. No detail is lost."""
        if self.pixel_width != 1:
            height, width = pixels.shape[:2]
            sides = width * max(self.pixel_width, 1), height * max(1 / self.pixel_width, 1)
            even = [2 * round(side / 2) for side in sides]  # as an encoder needs them
            pixels = cv2.resize(pixels, even)
        return cv2.rotate(pixels, _TURNS[self.rotation]) if self.rotation in _TURNS else pixels


class BlankCheck:
    """Tells whether no frame so far was a picture, which must not pass for an empty room."""

    def __init__(self) -> None:
        self._first: np.ndarray | None = None
        self._has_changed = False

    def add(self, pixels: np.ndarray) -> None:
        if self._first is None:
            self._first = pixels
        self._has_changed = self._has_changed or not np.array_equal(pixels, self._first)

    @property
    def fault(self) -> str | None:
        if self._first is None or self._has_changed:
            return None
        if _DROPS_INTERLACED:
            return (
                f"every frame is the same, as OpenCV {cv2.__version__} decodes interlaced video; "
                "deinterlace it, or install OpenCV 4.12 or 5"
            )
        return None if self._first.any() else "every frame is black; check the camera"


@contextmanager
def ffmpeg_capture(
    source: str, options: str = "protocol_whitelist;file", properties: Sequence[int] = ()
) -> Iterator[cv2.VideoCapture]:
    """The `options` are FFmpeg's, as "key;value|key;value". By default it opens files alone."""
    silence_opencv()
    with _opening:
        users = os.environ.get(_OPTIONS)
        os.environ[_OPTIONS] = f"{users}|{options}" if users else options
        try:
            capture = cv2.VideoCapture(source, cv2.CAP_FFMPEG, list(properties))
        finally:
            if users is None:
                del os.environ[_OPTIONS]
            else:
                os.environ[_OPTIONS] = users
    try:
        capture.set(cv2.CAP_PROP_ORIENTATION_AUTO, 0)  # pixels are made square before they turn
        yield capture
    finally:
        capture.release()


def stated_rate(capture: cv2.VideoCapture) -> float:
    rate = capture.get(cv2.CAP_PROP_FPS)
    return rate if 0 < rate < 1000 else USUAL_RATE  # more is a clock's rate, not the frames'


def timestamp(capture: cv2.VideoCapture) -> float:
    """Of the frame last read, in seconds; 0 if it has none."""
    return max(capture.get(cv2.CAP_PROP_POS_MSEC) / 1000, 0)


def grey_and_rgb(bgr: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return cv2.cvtColor(bgr, cv2.COLOR_BGR2GRAY), bgr[..., ::-1]


def path_for_opencv(path: FilePath) -> str:
    """Absolute, since FFmpeg takes a name with a colon for a protocol."""
    absolute = os.path.abspath(path)
    try:
        absolute.encode()
    except UnicodeEncodeError:  # OpenCV would crash
        raise InputError(f"{path}: OpenCV needs a path in UTF-8; rename it") from None
    return absolute


def silence_opencv() -> None:
    """It and FFmpeg would print their own account of each fault, and an address's password."""
    os.environ["OPENCV_FFMPEG_LOGLEVEL"] = "-8"
    getattr(cv2.utils, "logging", cv2).setLogLevel(0)  # it moved there late in OpenCV 4
