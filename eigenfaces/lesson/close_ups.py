"""Tell close-ups, which a lesson takes whole, from photos whose faces it must cut out."""

import math
from collections.abc import Sequence

from eigenfaces.decoding.decode import ImageInput, upright_size
from eigenfaces.errors import UnreadableImageError
from eigenfaces.faces.crops import cut
from eigenfaces.faces.framing import Box
from eigenfaces.settings import Settings

# A face's box fills over half of an ORL or Yale B picture, and at most 0.36 in Yale, LFW, faces96.
CLOSE_UP = 0.45


def is_small_face(box: Box, image: ImageInput) -> bool:
    return math.prod(box[2:]) < CLOSE_UP * math.prod(upright_size(image))


def most_faces_are_small(images: Sequence[ImageInput]) -> bool:
    small = [
        is_small_face(box, image)
        for image, found in zip(images, cut(images, Settings(detect=True).framing()), strict=True)
        if not isinstance(found, UnreadableImageError) and (box := found[0].box)
    ]
    return 2 * sum(small) > len(images)
