"""From images to crops of one size: the whole frame, or each face found and aligned."""

from collections.abc import Iterable, Sequence
from itertools import groupby

import numpy as np

from eigenfaces.decoding.decode import ImageInput, Picture, decode, upright_size
from eigenfaces.decoding.formats import Size
from eigenfaces.errors import UnreadableImageError
from eigenfaces.faces.filters import resampled
from eigenfaces.faces.framing import Box, FoundFace, Framing
lazy from eigenfaces.faces.face_crops import crop_faces

BATCH = 48  # images to `cut` at once
_MOST_HELD = 2**21  # pixels that wait to be cut together
_LARGEST_KEPT = 2**17  # pixels; frames beyond this are reduced
_REDUCED = 2**15
_SEARCH_SIDE = 1200  # faces are looked for in a copy whose shorter side is at least this


def cut(
    images: Sequence[ImageInput],
    framing: Framing,
    min_face: int | None = None,
) -> list[list[FoundFace] | UnreadableImageError]:
    """For each image, at least one crop, the most prominent face first, or why it is unreadable."""
    size, detect = framing.size, framing.detect
    shortest_side = (None if min_face else _SEARCH_SIDE) if detect else max(size)
    crops: list = [None] * len(images)
    waiting: dict[int, Picture] = {}
    held = 0
    for index, image in enumerate(images):
        try:
            waiting[index] = decode(image, shortest_side=shortest_side)
            held += waiting[index].pixels.size
        except UnreadableImageError as error:
            crops[index] = error
        if held > _MOST_HELD or index == len(images) - 1:
            if detect:
                found = crop_faces(list(waiting.values()), framing, min_face)
            else:
                found = whole_frames(waiting.values(), size)
            for place, faces in zip(waiting, found, strict=True):
                crops[place] = faces
            waiting, held = {}, 0
    return crops


def faces_of(image: ImageInput, framing: Framing, min_face: int | None = None) -> list[FoundFace]:
    """The same for every face of one image, which must be readable."""
    [found] = cut([image], framing, min_face=min_face)
    if isinstance(found, UnreadableImageError):
        raise found
    return found


def common_size(images: Sequence[ImageInput]) -> Size | None:
    """The size for whole frames: the middle one by area, reduced if it is very large."""
    sizes = []
    for image in images:
        try:
            sizes.append(upright_size(image))
        except UnreadableImageError:
            continue  # reported when it is decoded
    if not sizes:
        return None
    area, width, height = sorted((w * h, w, h) for w, h in sizes)[(len(sizes) - 1) // 2]
    scale = 1 if area <= _LARGEST_KEPT else (_REDUCED / area) ** 0.5
    return max(round(width * scale), 2), max(round(height * scale), 2)


def whole_frames(pictures: Iterable[Picture], size: Size) -> list[list[FoundFace]]:
    """The largest central part that has the shape of `size`, so that nothing is stretched."""
    crops = []
    for (shape, full_size), alike in groupby(pictures, lambda p: (p.pixels.shape, p.size)):
        x, y, width, height = _central_part(shape[::-1], size)
        parts = np.stack([picture.pixels[y : y + height, x : x + width] for picture in alike])
        if (width, height) != size:
            parts = (resampled(parts, size) + 0.5).astype(np.uint8)
        box = _central_part(full_size, size)
        crops += [[FoundFace(part, box)] for part in parts]
    return crops


def _central_part(frame: Sequence[int], shape: Size) -> Box:
    scale = min(frame[0] / shape[0], frame[1] / shape[1])
    width, height = (max(round(side * scale), 1) for side in shape)
    return (frame[0] - width) // 2, (frame[1] - height) // 2, width, height
