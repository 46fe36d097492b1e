"""Where a video has changed since it was last searched. Only there can a new face be."""

import cv2
import numpy as np

from eigenfaces.faces.detect import resized
from eigenfaces.faces.framing import Box

_CELL = 8  # pixels; the mean of so many is almost free of a camera's noise
_CHANGE = 0.04  # of the frame's range of brightness, so that a dim frame is treated as a bright one
_MARGIN = 3  # cells around a change: the smallest face


class Motion:
    def __init__(self) -> None:
        self._searched = np.zeros((0, 0), np.uint8)  # each cell as it was when last searched

    def regions(self, pixels: np.ndarray, everywhere: bool) -> list[Box]:
        """The parts of a grey frame to search. From now on they count as searched."""
        height, width = pixels.shape
        cells = resized(pixels, (max(width // _CELL, 1), max(height // _CELL, 1)))
        if everywhere or cells.shape != self._searched.shape:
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
