"""Ways to guess where a face is, from cheap and likely to dear and unlikely.

The guesses are generous: each is aligned and then put to the face test, which it passes if its
score reaches what the guess `needs`.
"""

import math
from typing import NamedTuple

import cv2
import numpy as np

from eigenfaces.faces.align import Pose
from eigenfaces.faces.detect import FRONTAL, PROFILE, Square, resized, scan

LARGE = 0.28  # of the shorter side
_TILT = np.radians(27)  # the cascade itself bears about half as much
_UNSUPPORTED = 3.0  # the score needed by a guess that the detector hardly backs


class Proposal(NamedTuple):
    pose: Pose
    needs: float


def upright(pixels: np.ndarray, smallest: float, largest: float = math.inf) -> list[Proposal]:
    """Frontal faces with sides in this range."""
    squares = scan(pixels, smallest, largest)
    return [Proposal(_pose(square), _needs(square.votes)) for square in squares]


def tight_crop(pixels: np.ndarray) -> Pose:
    """A face cut to its brows and chin, which the cascade cannot see as it has no outline."""
    height, width = pixels.shape
    side = min(width, 0.88 * height)
    return Pose(complex(width / 2, 0.41 * height), 0.76 * side)


def difficult(pixels: np.ndarray, smallest: float, largest: float = math.inf) -> list[Proposal]:
    """Faces that are turned, tilted, faint, or that fill the frame."""
    height, width = pixels.shape
    scale = min(40 / smallest, 1)
    size = max(round(width * scale), 1), max(round(height * scale), 1)
    small, smallest, largest = resized(pixels, size), smallest * scale, largest * scale
    middle, side = complex(*size) / 2, min(size)

    found = [(Pose(middle, 0.55 * side), 0), (Pose(middle + 0.05j * size[1], 0.42 * side), 0)]
    for flip in (False, True):
        view = cv2.flip(small, 1) if flip else small
        # The profile cascade knows faces that look left, and its box lies behind the eyes.
        for cascade, ahead, reach in ((FRONTAL, 0, 0.5), (PROFILE, 0.14, 0.39)):
            for x, y, length, votes in scan(view, smallest, largest, cascade=cascade, levels=6):
                x -= ahead * length
                found.append((Pose(complex(size[0] - x if flip else x, y), reach * length), votes))
    for tilt in (_TILT, -_TILT):
        matrix = cv2.getRotationMatrix2D((middle.real, middle.imag), np.degrees(tilt), 1)
        level = cv2.warpAffine(small, matrix, size, borderMode=cv2.BORDER_REPLICATE)
        turn = complex(np.exp(1j * tilt))
        for square in scan(level, smallest, largest):
            centre, axis = _pose(square)
            found.append((Pose(middle + (centre - middle) * turn, axis * turn), square.votes))
    chances = 1 if largest == math.inf else 2  # a scan for small faces errs more often
    return [
        Proposal(Pose(pose.centre / scale, pose.axis / scale), _needs(votes // chances))
        for pose, votes in found
        if 2.2 * abs(pose.axis) >= 0.7 * smallest
    ]


def _needs(votes: int) -> float:
    """The more of the cascade's windows agree, the less the face test is asked for."""
    return max(_UNSUPPORTED - 0.7 * max(votes - 1, 0), -2)


def _pose(square: Square) -> Pose:
    return Pose(complex(square.x, square.y), square.side / 2)
