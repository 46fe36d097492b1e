"""The crop that is kept of an aligned face: turned to the front, and evenly exposed."""

from functools import cache

import cv2
import numpy as np

from eigenfaces.faces import head
from eigenfaces.faces.align import Patch, Pose
from eigenfaces.faces.framing import FACE_HALF_WIDTH, Framing

_YAW_GAIN, _YAW_NOISE = 1.05, np.radians(3)  # the prior's estimate is cautious, and not exact
_MIDDLE_GREY = 0.55


def portrait(patch: Patch, pose: Pose, yaw: float, framing: Framing) -> np.ndarray:
    """uint8 (height, width), with 0 for what lies outside the photo."""
    (width, height), half_width = framing.size, framing.half_width
    wide = patch.view(pose, (2 * width, height), 2 * half_width)
    x, depth, rows = _grid(framing)
    yaw = _trusted(yaw, wide)
    columns = head.turned(x, depth, yaw) * (width / 2 / half_width) + (width - 0.5)
    frontal = cv2.remap(wide, columns.astype(np.float32), rows, cv2.INTER_LINEAR)
    return _exposed(_far_side_mended(frontal, x[0] / FACE_HALF_WIDTH, yaw))


def sources(patch: Patch, pose: Pose, yaw: float, framing: Framing) -> np.ndarray:
    """Complex (height, width): the point of the picture that each pixel of the `portrait` shows."""
    (width, height), half_width = framing.size, framing.half_width
    x, depth, rows = _grid(framing)
    yaw = _trusted(yaw, patch.view(pose, (2 * width, height), 2 * half_width))
    down = (rows + 0.5 - height / 2) * 2 * half_width / width
    return pose.centre + pose.axis * (head.turned(x, depth, yaw) + 1j * down)


def _far_side_mended(frontal: np.ndarray, across: np.ndarray, yaw: float) -> np.ndarray:
    """The cheek that is turned away is smeared or missing: borrow it from the near side."""
    turn = min((abs(np.degrees(yaw)) - 8) / 15, 1)
    if turn <= 0:
        return frontal
    share = turn * np.clip((np.sign(yaw) * across - 0.3) / 0.45, 0, 1)
    mirror = frontal[:, ::-1]
    return np.where((frontal > 0) & (mirror > 0), frontal + share * (mirror - frontal), frontal)


def _trusted(yaw: float, wide: np.ndarray) -> float:
    """Light from one side looks like a turn of the head, so it is believed less."""
    eighth = max(wide.shape[1] // 8, 1)  # the face is the middle half of the wide view
    left, right = (wide[:, start : start + 2 * eighth] for start in (2 * eighth, -4 * eighth))
    sidelight = np.log((left.clip(0).sum() + 1) / (right.clip(0).sum() + 1))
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
def _grid(framing: Framing) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each pixel of the crop: how far across the face it is, how deep, and its row."""
    size = framing.size
    rows, columns = np.indices(size[::-1], np.float32)
    unit = size[0] / 2 / framing.half_width
    x, y = (columns + 0.5 - size[0] / 2) / unit, (rows + 0.5 - size[1] / 2) / unit
    return x, head.depth(x, y), rows
