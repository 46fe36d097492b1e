"""Where faces may be, by the Viola and Jones cascades that come with OpenCV."""

import math
import os
import threading
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from queue import Empty, SimpleQueue
from typing import Any, NamedTuple

import cv2
import numpy as np

from eigenfaces.errors import EigenfacesError

FRONTAL, PROFILE = "haarcascade_frontalface_alt2.xml", "haarcascade_profileface.xml"
_WINDOW = 20  # the side of the cascades' window
_MARGIN = 5  # lets a window overhang the edge, as the face in a tight crop does

_idle: dict[str, SimpleQueue] = defaultdict(SimpleQueue)
_idle_lock = threading.Lock()


class Square(NamedTuple):
    x: float  # the centre
    y: float
    side: float
    votes: int  # how many windows agreed


def scan(
    pixels: np.ndarray,
    smallest: float,
    largest: float = math.inf,
    *,
    cascade: str = FRONTAL,
    levels: int = 3,
) -> list[Square]:
    """Likely faces in grey pixels (height, width), with sides from `smallest` to `largest`.

    Window sizes double in so many `levels`. OpenCV is asked for one doubling at a time, because
    beyond that it tries four times as many places.
    """
    height, width = pixels.shape
    windows: list[tuple[float, float, float]] = []
    side, small = smallest, pixels
    with _borrowed(cascade) as classifier:
        while side <= min(largest, 1.25 * min(width, height)):
            scale = _WINDOW / side
            small = resized(small, (max(round(width * scale), 1), max(round(height * scale), 1)))
            padded = cv2.copyMakeBorder(
                small, _MARGIN, _MARGIN, _MARGIN, _MARGIN, cv2.BORDER_REPLICATE
            )
            limit = round(min(largest * scale, 2 * _WINDOW - 1))
            boxes = classifier.detectMultiScale(
                padded, 2 ** (1 / levels), 0, maxSize=(limit, limit)
            )
            across, down = width / small.shape[1], height / small.shape[0]
            windows += [
                ((x + box / 2 - _MARGIN) * across, (y + box / 2 - _MARGIN) * down, box / scale)
                for x, y, box, _ in np.asarray(boxes).tolist()
            ]
            side *= 2
    return _merged(sorted(windows))  # OpenCV's threads report in any order


def _merged(windows: list[tuple[float, float, float]]) -> list[Square]:
    """The mean of each group of windows that overlap closely."""
    groups: list[Square] = []
    for x, y, side in windows:
        for index in reversed(range(len(groups))):
            mean = groups[index]
            reach = 0.3 * max(side, mean.side)
            if max(abs(x - mean.x), abs(y - mean.y), 0.7 * abs(side - mean.side)) < reach:
                votes = mean.votes + 1
                groups[index] = Square(
                    mean.x + (x - mean.x) / votes,
                    mean.y + (y - mean.y) / votes,
                    mean.side + (side - mean.side) / votes,
                    votes,
                )
                break
        else:
            groups.append(Square(x, y, side, 1))
    return groups


def resized(pixels: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    """Halved by averaging while that is possible, and then interpolated: both are fast."""
    while pixels.shape[1] >= 1.6 * size[0] and min(pixels.shape) >= 2:
        height, width = pixels.shape
        pixels = cv2.resize(pixels, (width // 2, height // 2))  # at this ratio, the mean of four
    return cv2.resize(pixels, size)


@contextmanager
def _borrowed(cascade: str) -> Iterator[Any]:
    """A classifier serves one thread at a time, and takes too long to load to be thrown away."""
    with _idle_lock:
        idle = _idle[cascade]
    try:
        classifier = idle.get_nowait()
    except Empty:
        classifier = _load(cascade)
    try:
        yield classifier
    finally:
        idle.put(classifier)


def _load(cascade: str) -> Any:
    path = os.path.join(os.path.dirname(cv2.__file__), "data", cascade)
    if not (hasattr(cv2, "CascadeClassifier") and os.path.isfile(path)):
        raise EigenfacesError(
            "this OpenCV has no face detector, as happens when two of its packages share an "
            "environment; run: pip install --force-reinstall opencv-contrib-python-headless"
        )
    # Read here, because OpenCV cannot open a path with accents on Windows.
    with open(path, encoding="utf-8") as file:
        storage = cv2.FileStorage(file.read(), cv2.FILE_STORAGE_READ | cv2.FILE_STORAGE_MEMORY)
    classifier = cv2.CascadeClassifier()
    classifier.read(storage.getFirstTopLevelNode())
    return classifier
