"""Copies of photos with a box and a name on each face."""

import io
from collections.abc import Iterable, Sequence
from functools import lru_cache, partial
from itertools import chain
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont, PngImagePlugin

from eigenfaces.albums.folders import fingerprint, place_for, turn_in
from eigenfaces.decoding.decode import decode_colour
from eigenfaces.faces.framing import Box
from eigenfaces.records import Face
from eigenfaces.system.files import FilePath, atomic_write
from eigenfaces.system.parallel import Progress, in_batches, no_progress
from eigenfaces.system.printable import printable

_MARK = "Annotated by eigenfaces from "  # and the photo's fingerprint, in the copy's metadata
_NAMED, _UNKNOWN = "#007A59", "#B45309"  # dark enough for white letters
_SMALLEST_LETTERS = 11  # pixels
_LONGEST_LABEL = 40  # characters

Corners = tuple[float, float, float, float]  # left, top, right, bottom


def annotate(
    answers: Iterable[Sequence[Face]], folder: FilePath, progress: Progress = no_progress
) -> list[Path]:
    """Draw what `identify_many` answered on a copy of each image file that has a face.

    Returns the copies. Each replaces only an earlier copy of the same photo.
    """
    photos = [faces for faces in answers if faces[0].box]
    work, copies = partial(_annotate_each, Path(folder)), []
    for done, copy in enumerate(chain.from_iterable(in_batches(work, photos, 1)), 1):
        copies += [copy] if copy else []
        progress("Annotating", done, len(photos))
    return list(dict.fromkeys(copies))


def _annotate_each(folder: Path, photos: Sequence[Sequence[Face]]) -> list[Path | None]:
    return [_annotate(folder, faces) for faces in photos]


def _annotate(folder: Path, faces: Sequence[Face]) -> Path | None:
    photo = Path(faces[0].image)
    if _is_marked(photo, ""):
        return None  # the copy of an earlier run
    mark = fingerprint(photo)
    labels = [(face.box, face.name) for face in faces if face.box]
    picture = Image.fromarray(draw_faces(decode_colour(photo), labels))
    suffix = photo.suffix if photo.suffix.lower() in (".png", ".jpg", ".jpeg") else ".jpg"
    content = io.BytesIO()
    if suffix.lower() == ".png":
        (notes := PngImagePlugin.PngInfo()).add_text("Comment", _MARK + mark)
        picture.save(content, "PNG", pnginfo=notes, compress_level=3)
    else:
        picture.save(content, "JPEG", comment=_MARK + mark, quality=90)
    with turn_in(folder):
        copy = place_for(folder / (photo.stem + suffix), mark, partial(_is_marked, mark=mark))
        with atomic_write(copy, private=True) as file:
            file.write(content.getbuffer())
    return copy


def _is_marked(path: Path, mark: str) -> bool:
    with open(path, "rb") as file:
        return (_MARK + mark).encode() in file.read(1024)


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
        size = max(round(min(box[2] / 5, 2.2 * box[2] / len(text))), _SMALLEST_LETTERS)
        font = _font(text, size)
        label = _free_place(box, font.getlength(text) + size / 2, 1.4 * size, picture.size, taken)
        taken.append(label)
        pen.rectangle(label, fill=_NAMED if name else _UNKNOWN)
        pen.text((label[0] + size / 4, label[1] + 0.7 * size), text, "white", font, anchor="lm")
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
def _font(text: str, size: int) -> ImageFont.FreeTypeFont:
    from matplotlib.font_manager import FontProperties, findfont

    from eigenfaces.plots.fonts import families_for

    family = [*families_for(text), "DejaVu Sans"][0]
    return ImageFont.truetype(findfont(FontProperties(family=[family])), size)
