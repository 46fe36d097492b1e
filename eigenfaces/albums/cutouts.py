"""A folder of cut-out faces for each group, laid out as `train` takes it."""

import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image

from eigenfaces.albums.folders import check_folder, safe_name, turn_in
from eigenfaces.decoding.decode import ImageInput, decode_colour, describe, upright_size
from eigenfaces.errors import InputError
from eigenfaces.faces.framing import Box
from eigenfaces.system.files import FilePath, make_private_folder
from eigenfaces.system.parallel import Progress, in_batches, no_progress

_MARGIN = 0.45  # around the face's box, in its widths: the whole head, and little of its neighbours
_SMALLEST_FACE, _LARGEST_FACE = 96, 192  # pixels across, in a cut-out
_BATCH = 8
_DRAFT = ".partial"


class Photo(NamedTuple):
    number: int  # which makes its cut-outs' names differ from all others, in any folder
    image: ImageInput
    faces: list[tuple[Box, str]]  # each with its folder's name


def check_unused(folder: FilePath) -> None:
    """Folders of an earlier run may have been renamed and sorted by hand, so none is touched."""
    check_folder(folder)
    if os.path.isdir(folder) and any(not name.startswith(".") for name in os.listdir(folder)):
        raise InputError(f"{folder}: is not empty, so it is left alone; choose a new folder")


def write_cutouts(
    photos: Sequence[Photo], folder: FilePath, progress: Progress = no_progress
) -> None:
    """The groups' folders appear when all are complete."""
    check_unused(folder)
    names = {name for photo in photos for _, name in photo.faces}
    with turn_in(Path(folder)), _draft_in(Path(folder)) as staging:
        check_unused(folder)  # a rival may have had its turn
        for name in names:
            make_private_folder(Path(staging, name))
        batches = in_batches(partial(_write_each, staging), photos, _BATCH)
        for done, _ in enumerate(chain.from_iterable(batches), 1):
            progress("Writing faces", done, len(photos))
        for name in os.listdir(staging):
            Path(staging, name).rename(Path(folder, name))


@contextmanager
def _draft_in(folder: Path) -> Iterator[Path]:
    """A hidden folder that is cleared afterwards, as is any that a killed run left."""
    for left in folder.glob(f"{_DRAFT}*/"):
        shutil.rmtree(left, ignore_errors=True)
    make_private_folder(folder / _DRAFT)
    try:
        yield folder / _DRAFT
    finally:
        shutil.rmtree(folder / _DRAFT, ignore_errors=True)


def _write_each(folder: Path, photos: Sequence[Photo]) -> Sequence[Photo]:
    for number, image, faces in photos:
        size = upright_size(image)
        smallest = min(max(box[2:]) for box, _ in faces)
        pixels = decode_colour(image, shortest_side=min(size) * _LARGEST_FACE // smallest)
        is_file = isinstance(image, str | os.PathLike)
        file_name = safe_name(f"{number:05}" + f"-{Path(describe(image)).stem}" * is_file) + ".jpg"
        for box, name in faces:
            with open(folder / name / file_name, "xb", opener=partial(os.open, mode=0o600)) as file:
                _cutout(pixels, box, pixels.shape[1] / size[0]).save(file, "JPEG", quality=92)
    return photos


def _cutout(pixels: np.ndarray, box: Box, scale: float) -> Image.Image:
    """The box is in an image of which the pixels have this `scale`."""
    x, y, width, height = (scale * each for each in box)
    side = max(width, height)
    left, top = (max(round(start - _MARGIN * side), 0) for start in (x, y))
    right, bottom = (round(end + _MARGIN * side) for end in (x + width, y + height))
    part = Image.fromarray(pixels[top:bottom, left:right])
    zoom = min(max(side, _SMALLEST_FACE), _LARGEST_FACE) / side
    return part.resize((max(round(part.width * zoom), 1), max(round(part.height * zoom), 1)))
