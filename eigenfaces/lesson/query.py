"""The user's own photo, for steps 7 and 8 to follow."""

import os
from typing import NamedTuple

import numpy as np

from eigenfaces.decoding.decode import ImageInput, describe
from eigenfaces.decoding.streams import is_one_image
from eigenfaces.errors import BLANK, NO_FACE, InputError
from eigenfaces.faces.crops import faces_of
from eigenfaces.faces.framing import Framing
from eigenfaces.lesson.close_ups import is_small_face
from eigenfaces.settings import Settings
from eigenfaces.sources.gathering import is_file


class Query(NamedTuple):
    crop: np.ndarray  # (height, width)
    label: str  # the file's name, without its folder
    note: str  # what a reader should know about how it was cut; often empty


def read_query(image: ImageInput, framing: Framing) -> Query:
    """Cut as the lesson's photos are, and as `identify` would cut it."""
    if not is_one_image(image):
        raise InputError("a lesson follows one query; give one image")
    found = faces_of(image, framing)
    if found[0].box is None or found[0].is_blank:
        reason = BLANK if found[0].is_blank else NO_FACE
        raise InputError(f"{describe(image)}: {reason}; give a photo that shows a face")
    label = os.path.basename(describe(image)) if is_file(image) else "an image given in Python"
    if not framing.detect:
        return Query(found[0].pixels, label, _note_on_whole_image(image))
    note = f"Your photo shows {len(found)} faces. The lesson follows the most prominent."
    return Query(found[0].pixels, label, note * (len(found) > 1))


def _note_on_whole_image(image: ImageInput) -> str:
    """It is not refused: the detector may have missed the face, and any picture can be rebuilt."""
    found = faces_of(image, Settings(detect=True).framing())
    if found[0].box is None:
        return (
            "No face was found in your photo. It is taken whole, as the others are; "
            "if it shows no face, its nearest person means nothing."
        )
    if len(found) > 1 or is_small_face(found[0].box, image):
        return (
            "Your photo is not a close-up of one face, but it is taken whole, as the others are. "
            "With --detect, the face is cut out of each."
        )
    return ""
