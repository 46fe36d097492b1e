"""A plain head made of an ellipsoid and a few bumps, to tell how a face looks when it turns.

Positions are in face units: the detector's box runs from −1 to 1, with y downwards.
"""

import numpy as np

HALF_WIDTH = 0.88
_HALF_HEIGHT, _HALF_DEPTH = 1.45, 0.85
_PIVOT = 0.78  # the depth of the eyes and mouth, which alignment holds still


def depth(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """How far the surface stands out towards the camera, from the plane of the eyes."""

    def bump(at_x: float, at_y: float, width: float, height: float) -> np.ndarray:
        return np.exp(-0.5 * (((np.abs(x) - at_x) / width) ** 2 + ((y - at_y) / height) ** 2))

    inside = 1 - np.abs(x / HALF_WIDTH) ** 2.4 - np.abs(y / _HALF_HEIGHT) ** 3
    skull = _HALF_DEPTH * np.sqrt(np.maximum(inside, 0))
    nose = 0.2 * bump(0, 0.15, 0.11, 0.12) + 0.09 * bump(0, -0.08, 0.07, 0.14)
    return (
        skull
        + nose
        - 0.09 * bump(0.36, -0.22, 0.17, 0.1)
        + 0.04 * bump(0, 0.52, 0.2, 0.12)
        - _PIVOT
    )


def turned(x: np.ndarray, y: np.ndarray, yaw: float) -> np.ndarray:
    """Where the points of a frontal face appear, across, when it turns by `yaw` radians."""
    return x * np.cos(yaw) + depth(x, y) * np.sin(yaw)


def unturned(x: np.ndarray, y: np.ndarray, yaw: float) -> np.ndarray:
    """The inverse: for a grid of columns x (w,) and rows y (h,) in a view of the turned face,
    which place across the frontal face is seen there (h, w)."""
    if yaw < 0:
        return -unturned(-x, y, -yaw)
    frontal = np.linspace(-3, 3, 481)
    # What falls back behind the cheek or the nose is hidden.
    seen_at = np.maximum.accumulate(turned(frontal, y[:, None], yaw), axis=1)
    return np.stack([np.interp(x, row, frontal) for row in seen_at])
