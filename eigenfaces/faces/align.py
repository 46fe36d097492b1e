"""Refine a face's position, scale and tilt against the prior.

A pose is two complex numbers, a centre and an axis: the point u of the standard face, whose box
is the square from −1 − i to 1 + i, lies at centre + axis·u in the image. Each step looks through
a window at the present pose, and a linear map from the prior tells how far off that is
(the supervised descent method of Xiong and De la Torre, 2013).
"""

import os
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import cv2
import numpy as np

from eigenfaces.faces.detect import resized
from eigenfaces.faces.filters import gaussian_matrix, local_contrast

PRIOR_FILE = os.path.join(os.path.dirname(__file__), "prior.npz")
STEPS = (0, 1, 2)  # which of the prior's maps, from coarse to fine
_WINDOW = 48
_WINDOW_REACH, _WINDOW_DROP = 0.7, 0.08  # its half-width and its centre's height, in face units
_SAMPLES, _CELLS = 24, 12
_PATCH_REACH = 1.6
_PIXELS_PER_UNIT = 44.0  # of a patch
_BATCH = 32
_UNSEEN = -1e6  # a pixel that takes any part of this is outside the image


class Pose(NamedTuple):
    centre: complex
    axis: complex

    def moved(self, shift: complex, log_turn: complex) -> "Pose":
        """Shifted in face units, then scaled and turned by the factor exp(log_turn)."""
        return Pose(self.centre + self.axis * shift, self.axis * complex(np.exp(log_turn)))


class Patch:
    """The surroundings of a face, reduced once so that warping them does not alias."""

    def __init__(self, pixels: np.ndarray, pose: Pose) -> None:
        reach = _PATCH_REACH * abs(pose.axis)
        x, y = pose.centre.real, pose.centre.imag
        left = min(max(int(x - reach), 0), pixels.shape[1] - 1)
        top = min(max(int(y - reach), 0), pixels.shape[0] - 1)
        part = pixels[top : max(int(y + reach), top) + 1, left : max(int(x + reach), left) + 1]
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

    def view(self, pose: Pose, size: tuple[int, int], reach: float, drop: float = 0) -> np.ndarray:
        """The upright face (height, width), `reach` face units to each side. Unseen pixels are
        0 or less, and the others are brightness plus one."""
        step = pose.axis * 2 * reach / size[0]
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


@cache
def prior() -> dict[str, np.ndarray]:
    """Linear maps from a look, each with its intercept last. scripts/make_prior.py makes them."""
    with np.load(PRIOR_FILE) as arrays:
        return {name: arrays[name].astype(np.float32) for name in arrays}


def align(patches: Sequence[Patch], poses: Sequence[Pose], maps: np.ndarray) -> list[Pose]:
    """The refined poses. `maps` (stages, length + 1, 4) are linear maps with an intercept."""
    for stage in STEPS:
        poses = corrected(poses, looks(patches, poses), maps[stage])
    return list(poses)


def corrected(poses: Sequence[Pose], seen: np.ndarray, linear_map: np.ndarray) -> list[Pose]:
    """One step: move each pose by what the map (length + 1, 4) makes of its look (n, length)."""
    moves = predicted(seen, linear_map)
    return [
        pose.moved(complex(x, y), complex(log_scale, angle))
        for pose, (x, y, log_scale, angle) in zip(poses, moves.tolist(), strict=True)
    ]


def predicted(seen: np.ndarray, linear_map: np.ndarray) -> np.ndarray:
    """Apply a map, (length + 1, m) or (length + 1,), to looks (n, length), each alone."""
    return (seen[:, None] @ linear_map[:-1])[:, 0] + linear_map[-1]


def with_sizes(seen: np.ndarray) -> np.ndarray:
    """Looks (n, length) beside their magnitudes, which serve for light from either side."""
    return np.hstack([seen, np.abs(seen)])


def looks(patches: Sequence[Patch], poses: Sequence[Pose]) -> np.ndarray:
    """Unit vectors (n, length) that tell where edges of each direction lie in each window."""
    if len(patches) > _BATCH:  # a few at a time stay in the processor's cache
        starts = range(0, len(patches), _BATCH)
        return np.vstack([looks(patches[i : i + _BATCH], poses[i : i + _BATCH]) for i in starts])
    windows = np.stack(
        [
            patch.view(pose, (_WINDOW, _WINDOW), _WINDOW_REACH, _WINDOW_DROP)
            for patch, pose in zip(patches, poses, strict=True)
        ]
    )
    contrast = local_contrast(windows, 1.2, 2.4)
    smooth, slope, pool = _window_filters()
    smoothed = smooth @ contrast
    across, down = smoothed @ slope.T, slope @ contrast @ smooth.T
    strength = np.sqrt(across * across + down * down) + 1e-3
    # Doubling the angle makes an edge the same whichever side of it is lit.
    channels = (
        (across * across - down * down) / strength,
        2 * across * down / strength,
        1.5 * strength,
        0.3 * (smoothed @ smooth.T),
    )
    cells = pool @ np.stack(channels, axis=1) @ pool.T
    cells[:, 2] -= cells[:, 2].mean(axis=(1, 2), keepdims=True)
    vectors = cells.reshape(len(cells), -1)
    return vectors / (np.sqrt(np.vecdot(vectors, vectors))[:, None] + 1e-3)


@cache
def _window_filters() -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    smooth = gaussian_matrix(_SAMPLES, _WINDOW, 1.0)
    offsets = np.arange(_WINDOW) - (np.arange(_SAMPLES)[:, None] + 0.5) * _WINDOW / _SAMPLES + 0.5
    slope = smooth * (offsets - (smooth * offsets).sum(axis=1, keepdims=True))
    return smooth, slope.astype(np.float32), gaussian_matrix(_CELLS, _SAMPLES, 1.0)
