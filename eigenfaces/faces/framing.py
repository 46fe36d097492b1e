"""The record of a found face, and the ways in which its crop is cut."""

import math
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

Box = tuple[int, int, int, int]  # x, y, width, height

FACE_SIZE = (64, 72)
FACE_HALF_WIDTH = 0.73  # from the nose to the edge of the cheek, in face units
HEAD_SIZE = (88, 104)  # at the same scale, with the hair, the ears and the jaw
HEAD_HALF_WIDTH = FACE_HALF_WIDTH * HEAD_SIZE[0] / FACE_SIZE[0]


class Framing(NamedTuple):
    size: tuple[int, int]  # width and height in pixels
    detect: bool  # find and align the face, or take the whole frame
    half_width: float = (
        FACE_HALF_WIDTH  # how much of a found face is shown, to each side of the nose
    )


HEAD = Framing(HEAD_SIZE, True, HEAD_HALF_WIDTH)  # what the built-in face space is made for


@dataclass(frozen=True, eq=False)
class FoundFace:
    """One face of an image. Where faces are not looked for, the whole frame is taken for one."""

    pixels: np.ndarray = field(repr=False)  # its crop, uint8 (height, width)
    box: Box | None  # in the full upright image; None if no face was found and this is the frame
    score: float = math.inf  # about the log odds that it is a face
    prominence: float = field(default=1, repr=False)  # its side in pixels; half that in a corner
    embedding: np.ndarray | None = field(default=None, repr=False)  # once it is worked out

    @property
    def is_blank(self) -> bool:
        levels = self.pixels.tobytes()
        return not levels.lstrip(levels[:1])
