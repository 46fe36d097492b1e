"""From images to crops of one size: the whole frame, or each face found and aligned."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from eigenfaces.errors import UnreadableImageError
from eigenfaces.images.decode import ImageInput, Picture, decode, upright_size

Size = tuple[int, int]  # width, height
Box = tuple[int, int, int, int]  # x, y, width, height

FACE_SIZE = (64, 72)
_LARGEST_KEPT = 2**17  # pixels; frames beyond this are reduced
_REDUCED = 2**15
_SEARCH_SIDE = 1200  # faces are looked for in a copy whose shorter side is at least this


class Crop(NamedTuple):
    pixels: np.ndarray  # uint8 (height, width)
    box: Box | None  # in the full upright image; None if no face was found and this is the frame


def cut(
    images: Sequence[ImageInput],
    size: Size,
    *,
    detect: bool,
    every_face: bool = False,
    min_face: int | None = None,
) -> list[list[Crop] | UnreadableImageError]:
    """For each image, at least one crop, the most prominent face first, or why it is unreadable."""
    shortest_side = (None if min_face else _SEARCH_SIDE) if detect else max(size)
    decoded: list[Picture | UnreadableImageError] = []
    for image in images:
        try:
            decoded.append(decode(image, shortest_side=shortest_side))
        except UnreadableImageError as error:
            decoded.append(error)
    pictures = [each for each in decoded if isinstance(each, Picture)]
    if detect:
        from eigenfaces.images.faces import crop_faces

        crops = iter(crop_faces(pictures, size, every_face, min_face))
    else:
        crops = ([_whole_frame(picture, size)] for picture in pictures)
    return [next(crops) if isinstance(each, Picture) else each for each in decoded]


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


def _whole_frame(picture: Picture, size: Size) -> Crop:
    """The largest central part that has the shape of `size`, so that nothing is stretched."""
    pixels = picture.pixels
    if pixels.shape != size[::-1]:
        from PIL import Image

        x, y, width, height = _central_part(pixels.shape[::-1], size)
        part = (x, y, x + width, y + height)
        pixels = np.asarray(Image.fromarray(pixels).resize(size, Image.Resampling.BILINEAR, part))
    x, y, width, height = map(round, _central_part(picture.size, size))
    return Crop(pixels, (x, y, width, height))


def _central_part(frame: Sequence[int], shape: Size) -> tuple[float, float, float, float]:
    scale = min(frame[0] / shape[0], frame[1] / shape[1])
    width, height = min(shape[0] * scale, frame[0]), min(shape[1] * scale, frame[1])
    return (frame[0] - width) / 2, (frame[1] - height) / 2, width, height
