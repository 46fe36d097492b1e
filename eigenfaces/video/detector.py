"""When and where a video is searched for new faces, which costs far more than following one."""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from eigenfaces.faces.framing import Box
from eigenfaces.faces.patch import Pose
from eigenfaces.faces.search import (
    SMALLEST_PIXELS,
    SMALLEST_SHARE,
    Stage,
    detect,
    sideways,
    tilted,
    upright,
    whole_frame,
)
from eigenfaces.video.motion import Motion
from eigenfaces.video.observation import GreyFrame

QUICK_EVERY, THOROUGH_EVERY = 0.4, 1.2  # seconds
_NEAR = 1 / 15  # of the shorter side: the smallest face for a quick search, a quarter of the work


class Detector:
    """A quick search is for near, upright faces, and a thorough one for the others too.

    Each looks where the picture has changed since its last turn. A turn is due at the last frame
    before its time, so that where frames are few each gets every search.
    """

    def __init__(self, min_face: int | None) -> None:
        self._min_face = min_face
        self._quick, self._thorough = Motion(), Motion()
        self._next_quick = self._next_thorough = -math.inf

    def is_due(self, frame: GreyFrame) -> bool:
        return frame.seconds + frame.duration > min(self._next_quick, self._next_thorough)

    def search(self, frame: GreyFrame, known: Sequence[Pose]) -> list[Pose]:
        """Faces other than the known ones. One may be given twice."""
        pixels = frame.picture.pixels
        side, rest = min(pixels.shape), pixels.copy()
        for centre, axis in known:  # the cascade passes quickly over flat ground
            cv2.circle(rest, (round(centre.real), round(centre.imag)), round(abs(axis)), (128,), -1)
        smallest = self._min_face or max(side * SMALLEST_SHARE, SMALLEST_PIXELS)
        near = max(smallest, side * _NEAR)
        poses = []
        if frame.seconds + frame.duration > self._next_thorough:
            self._next_thorough = frame.seconds + THOROUGH_EVERY
            changed = self._thorough.regions(pixels)
            poses += _faces_in(rest, changed, smallest, upright, tilted)
            if not poses and not known:  # the camera may lie on its side
                poses += _faces_in(rest, changed, near, sideways)
            self._quick = Motion()  # everywhere, for a still face of which only a part was hidden
        self._next_quick = frame.seconds + QUICK_EVERY
        return poses + _faces_in(rest, self._quick.regions(pixels), near, whole_frame, upright)


def _faces_in(
    pixels: np.ndarray, regions: list[Box], smallest: float, *stages: Stage
) -> list[Pose]:
    parts = [pixels[y : y + height, x : x + width] for x, y, width, height in regions]
    return [
        Pose(face.pose.centre + complex(x, y), face.pose.axis)
        for (x, y, _, _), faces in zip(regions, detect(parts, smallest, stages), strict=True)
        for face in faces
    ]
