"""The crop that is kept of an aligned face: turned to the front, and evenly exposed."""

from functools import cache

import cv2
import numpy as np

from eigenfaces.images import head
from eigenfaces.images.align import Patch, Pose

REACH = 0.73  # to each side of the nose, in face units
_YAW_GAIN, _YAW_NOISE = 1.2, np.radians(3)  # the prior's estimate is cautious, and not exact
_MIDDLE_GREY = 0.55


def portrait(patch: Patch, pose: Pose, yaw: float, size: tuple[int, int]) -> np.ndarray:
    """uint8 (height, width), with 0 for what lies outside the photo."""
    width, height = size
    wide = patch.view(pose, (2 * width, height), 2 * REACH)
    x, depth, rows = _grid(size)
    yaw = _trusted(yaw, wide)
    columns = head.turned(x, depth, yaw) * (width / 2 / REACH) + (width - 0.5)
    return _exposed(cv2.remap(wide, columns.astype(np.float32), rows, cv2.INTER_LINEAR))


def _trusted(yaw: float, wide: np.ndarray) -> float:
    """Light from one side looks like a turn of the head, so it is believed less."""
    quarter = wide.shape[1] // 4
    cheeks = wide[:, quarter : 3 * quarter].clip(1).sum(axis=0)
    sidelight = np.log(cheeks[quarter // 4 : quarter].sum() + 1) - np.log(
        cheeks[quarter : quarter + quarter - quarter // 4].sum() + 1
    )
    yaw *= _YAW_GAIN * np.exp(-(sidelight**2))
    return float(np.sign(yaw) * max(abs(yaw) - _YAW_NOISE, 0))


def _exposed(view: np.ndarray) -> np.ndarray:
    """Brighten a dark face before it is rounded, or its shadows would keep no detail."""
    view = np.maximum(view, 0)
    view /= max(view.max(), 1)
    seen = view[view > 0]
    typical = float(np.log(seen).mean()) if len(seen) else 0
    gamma = np.log(_MIDDLE_GREY) / min(typical, np.log(_MIDDLE_GREY))
    return np.ceil(255 * view ** np.float32(max(gamma, 0.45))).astype(np.uint8)


@cache
def _grid(size: tuple[int, int]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each pixel of the crop: how far across the face it is, how deep, and its row."""
    rows, columns = np.indices(size[::-1], np.float32)
    unit = size[0] / 2 / REACH
    x, y = (columns + 0.5 - size[0] / 2) / unit, (rows + 0.5 - size[1] / 2) / unit
    return x, head.depth(x, y), rows
