"""Where a face is, and the pixels around it.

A pose is two complex numbers, a centre and an axis: the point u of the standard face, whose box
is the square from −1 − i to 1 + i, lies at centre + axis·u in the image.
"""

from typing import NamedTuple

import cv2
import numpy as np

_PATCH_HALF_WIDTH = 1.6  # in face units, to each side
_PIXELS_PER_UNIT = 44.0
_UNSEEN = -1e6  # a pixel that takes any part of this is outside the image


class Pose(NamedTuple):
    centre: complex
    axis: complex

    @property
    def side(self) -> float:
        """Of the face's box."""
        return 2 * abs(self.axis)

    def distance(self, other: Pose) -> float:
        """How far the other's centre or axis is from this one's, in face units."""
        return max(abs(self.centre - other.centre), abs(self.axis - other.axis)) / abs(self.axis)

    def overlaps(self, other: Pose) -> bool:
        """Too near to be two faces."""
        return abs(self.centre - other.centre) < 0.45 * max(self.side, other.side)

    def moved(self, shift: complex, log_turn: complex) -> Pose:
        """Shifted in face units, then scaled and turned by the factor exp(log_turn)."""
        return Pose(self.centre + self.axis * shift, self.axis * complex(np.exp(log_turn)))


class Patch:
    """The surroundings of a face, reduced once so that warping them does not alias."""

    def __init__(self, pixels: np.ndarray, pose: Pose) -> None:
        half_width = _PATCH_HALF_WIDTH * abs(pose.axis)
        x, y = pose.centre.real, pose.centre.imag
        left = min(max(int(x - half_width), 0), pixels.shape[1] - 1)
        top = min(max(int(y - half_width), 0), pixels.shape[0] - 1)
        part = pixels[
            top : max(int(y + half_width), top) + 1, left : max(int(x + half_width), left) + 1
        ]
        height, width = part.shape
        scale = _PIXELS_PER_UNIT / abs(pose.axis)
        size = (max(round(width * scale), 1), max(round(height * scale), 1))
        if scale < 0.25:  # large faces shed most of their pixels while those are still bytes
            part = resized(part, (2 * size[0], 2 * size[1]))
        self._pixels = part.astype(np.float32) + 1
        if scale < 0.9:
            self._pixels = resized(self._pixels, size)
        self._origin = complex(left, top)
        self._scale = self._pixels.shape[1] / width, self._pixels.shape[0] / height

    def view(
        self, pose: Pose, size: tuple[int, int], half_width: float, drop: float = 0
    ) -> np.ndarray:
        """The upright face (height, width), `half_width` face units to each side. Unseen pixels are
        0 or less, and the others are brightness plus one."""
        step = pose.axis * 2 * half_width / size[0]
        corner = pose.centre + pose.axis * 1j * drop - self._origin
        corner -= step * complex(size[0] - 1, size[1] - 1) / 2
        sx, sy = self._scale
        matrix = np.array(
            [
                [step.real * sx, -step.imag * sx, corner.real * sx - 0.5],
                [step.imag * sy, step.real * sy, corner.imag * sy - 0.5],
            ]
        )
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return cv2.warpAffine(self._pixels, matrix, size, flags=flags, borderValue=(_UNSEEN,))

    def sample(self, points: np.ndarray) -> np.ndarray:
        """As `view`, but at any points (height, width) of the image, given as complex64."""
        places = points - self._origin
        x, y = places.real * self._scale[0] - 0.5, places.imag * self._scale[1] - 0.5
        return cv2.remap(self._pixels, x, y, cv2.INTER_LINEAR, borderValue=(_UNSEEN,))


def resized(pixels: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    """Halved by averaging while that is possible, and then interpolated: both are fast."""
    while pixels.shape[1] >= 1.6 * size[0] and min(pixels.shape) >= 2:
        height, width = pixels.shape
        pixels = cv2.resize(pixels, (width // 2, height // 2))  # at this ratio, the mean of four
    return cv2.resize(pixels, size)
