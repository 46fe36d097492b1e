"""What has changed from frame to frame, so that nothing is worked out twice."""

import cv2
import numpy as np

from eigenfaces.faces.framing import Box
from eigenfaces.faces.patch import Pose, resized

_CELL = 8  # pixels; the mean of so many is almost free of a camera's noise
_CHANGE = 0.04  # of the frame's range of brightness, so that a dim frame is treated as a bright one
_MARGIN = 3  # cells around a change: the smallest face
_SIDE, _SLACK = 48, 8  # of a template, and how far it is looked for, in its own pixels
_UNCHANGED = 0.96  # correlation; leaves room for noise, and for a shift of half a pixel


class Template:
    """A face's pixels, by which to find it again for as long as it merely moves."""

    def __init__(self, pixels: np.ndarray, pose: Pose) -> None:
        self._step = pose.side / _SIDE
        self._face = self._window(pixels, pose.centre)[_SLACK:-_SLACK, _SLACK:-_SLACK]

    def find(self, pixels: np.ndarray, near: Pose) -> Pose | None:
        window = self._window(pixels, near.centre)
        _, best, _, (x, y) = cv2.minMaxLoc(
            cv2.matchTemplate(window, self._face, cv2.TM_CCOEFF_NORMED)
        )
        shift = complex(x - _SLACK, y - _SLACK) * self._step
        return near._replace(centre=near.centre + shift) if best >= _UNCHANGED else None

    def _window(self, pixels: np.ndarray, centre: complex) -> np.ndarray:
        side = _SIDE + 2 * _SLACK
        size = max(round(side * self._step), 1)
        part = cv2.getRectSubPix(pixels, (size, size), (centre.real, centre.imag))
        return resized(part, (side, side))


class Motion:
    """A new face can only be where the picture has changed since it was last searched."""

    def __init__(self) -> None:
        self._searched = np.zeros((0, 0), np.uint8)  # each cell as it was when last searched

    def regions(self, pixels: np.ndarray) -> list[Box]:
        """The parts of a grey frame to search. From now on they count as searched."""
        height, width = pixels.shape
        cells = resized(pixels, (max(width // _CELL, 1), max(height // _CELL, 1)))
        if cells.shape != self._searched.shape:
            self._searched = cells
            return [(0, 0, width, height)]
        changed = cv2.absdiff(cells, self._searched) > max(_CHANGE * float(np.ptp(cells)), 1)
        self._searched[changed] = cells[changed]
        wanted = cv2.dilate(changed.astype(np.uint8), np.ones((2 * _MARGIN + 1,) * 2, np.uint8))
        return [
            (_CELL * x, _CELL * y, _CELL * across, _CELL * down)
            for x, y, across, down in _rectangles(wanted)
        ]


def _rectangles(mask: np.ndarray) -> list[list[int]]:
    """Rectangles that cover a mask and do not touch each other. The mask is filled in."""
    while True:
        parts = cv2.connectedComponentsWithStats(mask)[2][1:].tolist()
        if all(area == width * height for _, _, width, height, area in parts):
            return [part[:4] for part in parts]
        for x, y, width, height, _ in parts:
            mask[y : y + height, x : x + width] = 1
