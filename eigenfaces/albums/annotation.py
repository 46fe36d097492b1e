"""Copies of photos with a box and a name on each face."""

import hashlib
import io
import os
import warnings
from collections.abc import Iterable, Sequence
from functools import lru_cache, partial
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw, PngImagePlugin
lazy from matplotlib.font_manager import FontProperties, findfont, get_font

from eigenfaces.albums.folders import fingerprint, place_for, turn_in
from eigenfaces.decoding.decode import ImageInput, decode_colour
from eigenfaces.faces.framing import Box
from eigenfaces.recognition.answers import with_images
from eigenfaces.records import Face
from eigenfaces.sources.marks import ANNOTATED, has_mark
from eigenfaces.system.files import FilePath, atomic_write
from eigenfaces.system.parallel import Progress, in_batches, no_progress
from eigenfaces.system.printable import printable
lazy from eigenfaces.plots.fonts import families_for

_NAMED, _UNKNOWN = "#007A59", "#B45309"  # dark enough for white letters
_SMALLEST_LETTERS = 11  # pixels
_LONGEST_LABEL = 40  # characters
_BATCH = 16

Corners = tuple[float, float, float, float]  # left, top, right, bottom


class _Photo(NamedTuple):
    number: int  # which names the copy of an image that is not a file
    image: ImageInput
    faces: Sequence[Face]


def annotate(
    answers: Iterable[Sequence[Face]],
    folder: FilePath,
    progress: Progress = no_progress,
    *,
    images: Iterable[ImageInput] | None = None,
) -> list[Path]:
    """Draw what `identify_many` answered on a copy of each image that has a face.

    Pass the same `images` again if they are not files. Returns the copies, each of which replaces
    only an earlier copy of the same photo.
    """
    photos = [
        _Photo(number, image, faces)
        for number, (faces, image) in enumerate(with_images(answers, images), 1)
        if faces[0].box
    ]
    work, copies = partial(_annotate_each, Path(folder)), []
    batches = in_batches(work, photos, _BATCH, pure=True)
    for done, copy in enumerate(chain.from_iterable(batches), 1):
        copies += [copy] if copy else []
        progress("Annotating", done, len(photos))
    return list(dict.fromkeys(copies))


def _annotate_each(folder: Path, photos: Sequence[_Photo]) -> list[Path | None]:
    return [_annotate(folder, *photo) for photo in photos]


def _annotate(folder: Path, number: int, image: ImageInput, faces: Sequence[Face]) -> Path | None:
    pixels = decode_colour(image)
    if not isinstance(image, str | os.PathLike):
        photo, mark = Path(f"image-{number}.jpg"), hashlib.sha256(pixels.data).hexdigest()
    elif has_mark(image, ANNOTATED):
        return None  # the copy of an earlier run
    else:
        photo, mark = Path(image), fingerprint(image)
    labels = [(face.box, face.name) for face in faces if face.box]
    picture = Image.fromarray(draw_faces(pixels, labels))
    suffix = photo.suffix if photo.suffix.lower() in (".png", ".jpg", ".jpeg") else ".jpg"
    content = io.BytesIO()
    if suffix.lower() == ".png":
        (notes := PngImagePlugin.PngInfo()).add_text("Comment", ANNOTATED + mark)
        picture.save(content, "PNG", pnginfo=notes, compress_level=3)
    else:
        picture.save(content, "JPEG", comment=ANNOTATED + mark, quality=90)
    with turn_in(folder):
        copy = place_for(
            folder / (photo.stem + suffix), mark, lambda old: has_mark(old, ANNOTATED + mark)
        )
        with atomic_write(copy, private=True) as file:
            file.write(content.getbuffer())
    return copy


def draw_faces(pixels: np.ndarray, faces: Sequence[tuple[Box, str | None]]) -> np.ndarray:
    """An RGB copy of uint8 pixels, with each box and its name. None stands for a stranger."""
    picture = Image.fromarray(pixels).convert("RGB")
    pen = ImageDraw.Draw(picture)
    for (x, y, width, height), name in faces:
        colour, weight = _NAMED if name else _UNKNOWN, max(round(width / 50), 2)
        pen.rectangle((x, y, x + width - 1, y + height - 1), outline=colour, width=weight)
    taken: list[Corners] = [(x, y, x + width, y + height) for (x, y, width, height), _ in faces]
    for box, name in faces:
        text = printable(name or "unknown")
        text = text if len(text) <= _LONGEST_LABEL else f"{text[: _LONGEST_LABEL - 1]}…"
        # About as wide as the face, so that neighbours' labels seldom meet.
        length = _lettering(text, _SMALLEST_LETTERS).width / _SMALLEST_LETTERS + 1 / 2
        size = max(round(box[2] / max(length, 5)), _SMALLEST_LETTERS)
        letters = _lettering(text, size)
        label = _free_place(box, letters.width + size / 2, 1.4 * size, picture.size, taken)
        taken.append(label)
        pen.rectangle(label, fill=_NAMED if name else _UNKNOWN)
        corner = label[0] + size / 4, (label[1] + label[3] - letters.height) / 2
        picture.paste("white", (round(corner[0]), round(corner[1])), letters)
    return np.asarray(picture)


def _free_place(
    box: Box, width: float, height: float, frame: tuple[int, int], taken: Sequence[Corners]
) -> Corners:
    """Under the face or above it, as near as other faces and labels allow, and inside the frame."""
    left = max(min(box[0], frame[0] - width), 0)
    under, above = box[1] + box[3], box[1] - height
    tops = [top for step in range(3) for top in (under + step * height, above - step * height)]
    inside = [max(min(top, frame[1] - height), 0) for top in tops]
    places = [(left, top, left + width, top + height) for top in inside]
    return min(places, key=lambda place: sum(_overlap(place, other) for other in taken))


def _overlap(a: Corners, b: Corners) -> float:
    return max(min(a[2], b[2]) - max(a[0], b[0]), 0) * max(min(a[3], b[3]) - max(a[1], b[1]), 0)


@lru_cache(256)
def _lettering(text: str, size: int) -> Image.Image:
    """A mask. Matplotlib takes each letter from a font that has it, and joins and orders those that
    run from right to left; Pillow does neither everywhere."""
    families = ["DejaVu Sans", *families_for(text)]
    font = get_font([findfont(FontProperties(family=[family])) for family in families])
    font.set_size(size, 72)
    with warnings.catch_warnings(action="ignore"):  # a letter that no font has is drawn as a box
        font.set_text(text)
    font.draw_glyphs_to_bitmap()
    return Image.fromarray(np.array(font.get_image()))
