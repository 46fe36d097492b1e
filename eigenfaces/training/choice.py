"""Which of a photo's several faces is the person's."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from eigenfaces.decoding.decode import ImageInput, upright_size
from eigenfaces.faces.framing import Crop, Framing
from eigenfaces.training.state import State

CLEARLY_PROMINENT = 1.5  # times as prominent as the next face


class Group(NamedTuple):
    """A photo with several faces."""

    name: str
    image: ImageInput
    faces: list[Crop]


def choose_faces(
    groups: Sequence[Group], names: Sequence[str], crops: np.ndarray, framing: Framing
) -> list[int | None]:
    """For each photo, its person's face counted from 1, or None if that is not clear.

    `names` and `crops` are those of the faces that are settled already.
    """
    chosen: list[int | None] = []
    for group in groups:
        prominence = _prominence(group)
        second, first = np.argsort(prominence)[-2:]
        is_clear = prominence[first] >= CLEARLY_PROMINENT * prominence[second]
        chosen.append(int(first) + 1 if is_clear else None)
    return chosen


def choose_face(state: State, name: str, image: ImageInput, faces: list[Crop]) -> int | None:
    """The same for one photo with any number of faces, by what a model knows."""
    if len(faces) == 1:
        return 1 if faces[0].box else None
    gallery = state.gallery
    crops = gallery.crops if len(gallery) else np.zeros(0)
    return choose_faces([Group(name, image, faces)], gallery.names, crops, state.framing)[0]


def _prominence(group: Group) -> np.ndarray:
    """Each face's side, counted in full in the middle of the picture and by half in a corner."""
    x, y, width, height = np.array([crop.box for crop in group.faces]).T
    middle = complex(*upright_size(group.image)) / 2
    off_centre = np.abs(x + width / 2 + 1j * (y + height / 2) - middle) / abs(middle)
    return np.sqrt(width * height) * (1 - off_centre / 2)
