"""What a crop is, and the ways in which one is cut."""

from typing import NamedTuple

import numpy as np

Box = tuple[int, int, int, int]  # x, y, width, height

FACE_SIZE = (64, 72)
FACE_REACH = 0.73  # from the nose to the edge of the cheek, in face units
HEAD_SIZE = (88, 104)  # at the same scale, with the hair, the ears and the jaw
HEAD_REACH = FACE_REACH * HEAD_SIZE[0] / FACE_SIZE[0]


class Framing(NamedTuple):
    size: tuple[int, int]  # width and height in pixels
    detect: bool  # find and align the face, or take the whole frame
    reach: float = FACE_REACH  # how much of a found face is shown, to each side of the nose


class Crop(NamedTuple):
    pixels: np.ndarray  # uint8 (height, width)
    box: Box | None  # in the full upright image; None if no face was found and this is the frame

    @property
    def is_blank(self) -> bool:
        levels = self.pixels.tobytes()
        return not levels.lstrip(levels[:1])
