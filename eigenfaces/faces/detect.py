"""Where faces may be: slide a cascade's window over ever smaller copies of a picture."""

import cmath
import math
from collections.abc import Iterator
from contextlib import contextmanager
from queue import Empty, SimpleQueue
from typing import Any, NamedTuple

import cv2
import numpy as np

from eigenfaces.errors import EigenfacesError
from eigenfaces.faces.cascade import WINDOW, cascade_text
from eigenfaces.faces.patch import Pose, resized
from eigenfaces.faces.prior import Prior

SCALE_STEP = 2**0.5  # from one size of window to the next
_MARGIN = (
    WINDOW // 5
)  # lets a window overhang the edge, as a face that is partly out of the picture does


class Guess(NamedTuple):
    pose: Pose
    votes: int  # how many of the cascade's windows agreed


class Detector:
    """A cascade that any number of threads can scan with."""

    def __init__(self, arrays: Prior) -> None:
        self._text = cascade_text(arrays)
        self._idle: SimpleQueue = SimpleQueue()

    def scan(self, pixels: np.ndarray, smallest: float, tilt: float = 0) -> list[Guess]:
        """Likely faces in grey pixels (height, width): those with sides of about `smallest` or
        more, that are tilted clockwise by about `tilt` degrees."""
        if not tilt:
            return self._upright(pixels, smallest)
        height, width = pixels.shape
        scale = min(1.5 * WINDOW / smallest, 1)  # fewer pixels to turn
        small = resized(pixels, (max(round(width * scale), 1), max(round(height * scale), 1)))
        level, frame = _levelled(small, tilt)
        origin, axis = frame.centre / scale, frame.axis / scale
        return [
            Guess(Pose(origin + axis * pose.centre, axis * pose.axis), votes)
            for pose, votes in self._upright(level, smallest * scale)
        ]

    def _upright(self, pixels: np.ndarray, smallest: float) -> list[Guess]:
        height, width = pixels.shape
        windows: list[tuple[float, float, float]] = []
        side, small = smallest * SCALE_STEP**0.5, pixels
        while side <= min(width, height) * SCALE_STEP**0.5:
            scale = WINDOW / side
            small = resized(small, (max(round(width * scale), 1), max(round(height * scale), 1)))
            padded = np.pad(small, _MARGIN, mode="edge")
            across, down = width / small.shape[1], height / small.shape[0]
            centres = self.corners(padded) + (WINDOW / 2 - _MARGIN)
            windows += [(side, x * across, y * down) for x, y in centres.tolist()]
            side *= SCALE_STEP
        return _merged(sorted(windows))  # OpenCV's threads report in any order

    def corners(self, pixels: np.ndarray) -> np.ndarray:
        """Left and top (n, 2) of the windows that pass, of those at every second pixel."""
        with self._borrowed() as classifier:
            boxes = classifier.detectMultiScale(pixels, 2, 0, maxSize=(WINDOW, WINDOW))
        return np.reshape(boxes, (-1, 4))[:, :2]

    @contextmanager
    def _borrowed(self) -> Iterator[Any]:
        """OpenCV's classifier serves one thread at a time."""
        try:
            classifier = self._idle.get_nowait()
        except Empty:
            classifier = _classifier(self._text)
        try:
            yield classifier
        finally:
            self._idle.put(classifier)


def _classifier(text: str) -> Any:
    if not hasattr(cv2, "CascadeClassifier"):
        raise EigenfacesError(
            f"this OpenCV ({cv2.__version__}) cannot scan for faces: from version 5 only its "
            "contrib packages can; "
            "run: pip install --force-reinstall opencv-contrib-python-headless"
        )
    storage = cv2.FileStorage(text, cv2.FILE_STORAGE_READ | cv2.FILE_STORAGE_MEMORY)
    classifier = cv2.CascadeClassifier()
    classifier.read(storage.getFirstTopLevelNode())
    return classifier


def _levelled(pixels: np.ndarray, tilt: float) -> tuple[np.ndarray, Pose]:
    """All of the picture, turned back by `tilt` degrees; and where in it the new one's corner and
    its first pixel's upper edge lie."""
    height, width = pixels.shape
    turn = cmath.rect(1, math.radians(tilt))
    cosine, sine = abs(turn.real), abs(turn.imag)
    size = round(width * cosine + height * sine), round(width * sine + height * cosine)
    corner = (complex(width, height) - turn * complex(*size)) / 2
    first = corner + (turn - 1) * (0.5 + 0.5j)  # OpenCV counts from the centre of a pixel
    matrix = np.array([[turn.real, -turn.imag, first.real], [turn.imag, turn.real, first.imag]])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(pixels, matrix, size, flags=flags), Pose(corner, turn)


def _merged(windows: list[tuple[float, float, float]]) -> list[Guess]:
    """The mean of each group of windows that overlap closely."""
    means = np.empty((len(windows), 3))
    votes: list[int] = []
    for window in windows:
        groups = means[: len(votes)]
        gaps = (np.abs(groups - window) * (0.7, 1, 1)).max(axis=1)
        if len(votes) and gaps[nearest := gaps.argmin()] < 0.3 * window[0]:
            votes[nearest] += 1
            groups[nearest] += (window - groups[nearest]) / votes[nearest]
        else:
            means[len(votes)] = window
            votes.append(1)
    return [
        Guess(Pose(complex(x, y), side / 2), count)
        for (side, x, y), count in zip(means[: len(votes)].tolist(), votes, strict=True)
    ]
