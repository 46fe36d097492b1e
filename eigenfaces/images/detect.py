"""Where faces may be, by the Viola and Jones cascades that come with OpenCV."""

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
    largest: float | None = None,
    *,
    cascade: str = FRONTAL,
    step: float = 1.15,
) -> list[Square]:
    """Likely faces in grey pixels (height, width), with sides from `smallest` to `largest`."""
    height, width = pixels.shape
    scale = _WINDOW / smallest
    size = max(round(width * scale), 1), max(round(height * scale), 1)
    small = cv2.copyMakeBorder(resized(pixels, size), *[_MARGIN] * 4, cv2.BORDER_REPLICATE)
    limit = (0, 0) if largest is None else (round(largest * scale),) * 2
    with _borrowed(cascade) as classifier:
        boxes, votes = classifier.detectMultiScale2(small, step, minNeighbors=1, maxSize=limit)
    return sorted(  # OpenCV's threads report in any order
        Square(
            (x + side / 2 - _MARGIN) * width / size[0],
            (y + side / 2 - _MARGIN) * height / size[1],
            side / scale,
            int(count),
        )
        for (x, y, side, _), count in zip(np.asarray(boxes).tolist(), votes, strict=True)
    )


def resized(pixels: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    """Averaged when shrunk, interpolated when enlarged."""
    how = cv2.INTER_AREA if size[0] < pixels.shape[1] else cv2.INTER_LINEAR
    return cv2.resize(pixels, size, interpolation=how)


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
