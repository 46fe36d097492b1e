"""Bend a crop so that its brows, eyes, nose and mouth lie where the mean face has them.

A linear map from the crop's edges tells how far each landmark is from its mean place, as in the
alignment before it. It knows the left half of a face, and the mirror image gives the right half.
"""

from typing import NamedTuple

import cv2
import numpy as np

from eigenfaces.faces.align import predicted
from eigenfaces.faces.edges import WINDOW, edge_descriptors, mirrored
from eigenfaces.faces.filters import resampled
from eigenfaces.faces.framing import HEAD_SIZE

_SEEN = np.s_[:, 20:100, 8:80]  # from the brows to the chin
_SMOOTHNESS = 12.0  # pixels, over which a landmark's move fades
_SLACK = 0.05  # lets neighbouring landmarks disagree


class Warp(NamedTuple):
    """For L landmarks on each side."""

    linear_map: np.ndarray  # (LENGTH + 1, 2 L) from a descriptor to the moves on the left side
    points: np.ndarray  # (2 L, 2) their mean places: the left side's, and then their mirror images
    weights: np.ndarray  # (2 L, 2 L) from their moves to those of a Gaussian bump on each

    @classmethod
    def of(cls, left: np.ndarray, linear_map: np.ndarray) -> Warp:
        points = np.vstack([left, left * (-1, 1) + (HEAD_SIZE[0] - 1, 0)]).astype(np.float32)
        bumps = _bumps(points[:, None] - points).prod(axis=2) + _SLACK * np.eye(len(points))
        return cls(linear_map.astype(np.float32), points, np.linalg.inv(bumps).astype(np.float32))

    def moves(self, heads: np.ndarray) -> np.ndarray:
        """(n, 2 L, 2) how far each landmark of some crops seems to be from its mean place."""
        seen = descriptors(heads)
        left, right = (
            predicted(each, self.linear_map).reshape(len(heads), -1, 2)
            for each in (seen, mirrored(seen))
        )
        return np.hstack([left, right * np.array([-1, 1], np.float32)])

    def bent(self, heads: np.ndarray, rows: slice, columns: slice) -> np.ndarray:
        """That part of float32 crops (n, height, width), bent. In both, 0 means "not seen"."""
        grid = np.mgrid[rows, columns][::-1].astype(np.float32)
        across = _bumps(grid[0, 0] - self.points[:, :1])
        down = _bumps(grid[1, :, :1] - self.points[:, 1])
        sources = grid + (down * (self.weights @ self.moves(heads)).mT[:, :, None]) @ across
        bent = np.empty(sources[:, 0].shape, np.float32)
        for head, (x, y), out in zip(heads, sources, bent, strict=True):
            # Cubic, since the finest detail tells people apart.
            levels = cv2.remap(head, x, y, cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)
            seen = cv2.remap(np.minimum(head, 1), x, y, cv2.INTER_LINEAR) > 0.99
            np.multiply(np.maximum(levels, 1), seen, out=out)
        return bent


def descriptors(heads: np.ndarray) -> np.ndarray:
    faces = heads[_SEEN]
    levels, unseen = (resampled(each, (WINDOW, WINDOW)) for each in (faces, faces <= 0))
    return edge_descriptors(levels * (unseen < 0.01))


def _bumps(offsets: np.ndarray) -> np.ndarray:
    return np.exp(-0.5 * (offsets / _SMOOTHNESS) ** 2)
