"""A plain head made of an ellipsoid and a few bumps, to tell how a face looks when it turns.

Positions are in face units: the detector's box runs from −1 to 1, with y downwards.
"""

import math

import numpy as np

_HALF_WIDTH = 0.88
_HALF_HEIGHT, _HALF_DEPTH = 1.45, 0.85
_PIVOT = 0.78  # the depth of the eyes and mouth, which alignment holds still


def depth(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """How far the surface stands out towards the camera, from the plane of the eyes."""
    inside = 1 - np.abs(x / _HALF_WIDTH) ** 2.4 - np.abs(y / _HALF_HEIGHT) ** 3
    skull = _HALF_DEPTH * np.sqrt(np.maximum(inside, 0))
    nose = 0.2 * bump(x, y, (0, 0.15), (0.11, 0.12)) + 0.09 * bump(x, y, (0, -0.08), (0.07, 0.14))
    sockets = -0.09 * bump(x, y, (0.36, -0.22), (0.17, 0.1))
    mouth = 0.04 * bump(x, y, (0, 0.52), (0.2, 0.12))
    return skull + nose + sockets + mouth - _PIVOT


def bump(
    x: np.ndarray, y: np.ndarray, at: tuple[float, float], spread: tuple[float, float]
) -> np.ndarray:
    """A hill of height 1, on both sides of the face."""
    return np.exp(-0.5 * (((np.abs(x) - at[0]) / spread[0]) ** 2 + ((y - at[1]) / spread[1]) ** 2))


def turned(x: np.ndarray, depths: np.ndarray, yaw: float) -> np.ndarray:
    """Where the points of a frontal face appear, across, when it turns by `yaw` radians."""
    return x * math.cos(yaw) + depths * math.sin(yaw)
