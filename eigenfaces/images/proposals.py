"""Ways to guess where a face is, from cheap and likely to dear and unlikely.

The guesses are generous: each is aligned and then put to the face test, which it passes if its
score reaches what the guess `needs`.
"""

from typing import NamedTuple

import cv2
import numpy as np

from eigenfaces.images.align import Pose
from eigenfaces.images.detect import PROFILE, Square, resized, scan

LARGE = 0.28  # of the shorter side
_TILT = np.radians(27)  # the cascade itself bears about half as much
_UNSUPPORTED = 3.0  # the score needed by a guess that the detector hardly backs


class Proposal(NamedTuple):
    pose: Pose
    needs: float


def upright(pixels: np.ndarray, smallest: float, largest: float | None = None) -> list[Proposal]:
    """Frontal faces with sides in this range. The more windows agree, the less they need."""
    return [
        Proposal(_pose(square), max(_UNSUPPORTED - 0.2 * square.votes, 0))
        for square in scan(pixels, smallest, largest, min_votes=2)
    ]


def tight_crop(pixels: np.ndarray) -> list[Proposal]:
    """A face cut to its brows and chin, which the cascade cannot see as it has no outline."""
    height, width = pixels.shape
    side = min(width, 0.88 * height)
    return [Proposal(Pose(complex(width / 2, 0.41 * height), 0.76 * side), _UNSUPPORTED)]


def difficult(pixels: np.ndarray, smallest: float) -> list[Proposal]:
    """Faces that are turned, tilted, faint, or that fill the frame."""
    height, width = pixels.shape
    side = min(width, height)
    centre = complex(width / 2, height / 2)
    poses = [Pose(centre, 0.55 * side), Pose(centre + 0.05j * height, 0.42 * side)]

    scale = min(40 / smallest, 1)
    size = max(round(width * scale), 1), max(round(height * scale), 1)
    small, smallest = resized(pixels, size), smallest * scale
    found = [_pose(square) for square in scan(small, smallest, step=1.1, min_votes=1)]
    # This cascade knows faces that look left, and its box lies behind the eyes.
    for flip in (False, True):
        view = cv2.flip(small, 1) if flip else small
        for square in scan(view, smallest, cascade=PROFILE, min_votes=1):
            x = square.x - 0.15 * square.side
            found.append(Pose(complex(size[0] - x if flip else x, square.y), 0.45 * square.side))
    middle = complex(*size) / 2
    for tilt in (_TILT, -_TILT):
        matrix = cv2.getRotationMatrix2D((middle.real, middle.imag), np.degrees(tilt), 1)
        level = cv2.warpAffine(small, matrix, size, borderMode=cv2.BORDER_REPLICATE)
        turn = complex(np.exp(1j * tilt))
        for pose in map(_pose, scan(level, smallest, min_votes=2)):
            found.append(Pose(middle + (pose.centre - middle) * turn, pose.axis * turn))
    poses += [Pose(pose.centre / scale, pose.axis / scale) for pose in found]
    return [Proposal(pose, _UNSUPPORTED) for pose in poses]


def _pose(square: Square) -> Pose:
    return Pose(complex(square.x, square.y), square.side / 2)
