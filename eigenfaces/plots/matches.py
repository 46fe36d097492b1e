"""Why each face got its verdict: the photo, the crop, the nearest faces and their distances."""

import os
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from matplotlib.ticker import MaxNLocator
from PIL import Image

from eigenfaces.decoding.decode import ImageInput, decode_colour
from eigenfaces.errors import InputError
from eigenfaces.faces.crops import faces_of
from eigenfaces.plots.canvas import FAINT, GREEN, INK, MUTED, ORANGE, drawing
from eigenfaces.plots.tiles import bare, shortened, show_face, wrapped
from eigenfaces.recognition.answers import with_images
from eigenfaces.recognition.wording import distance_text, explain, legend
from eigenfaces.records import Candidate, Face
from eigenfaces.training.state import State, Trained

MOST_FACES, MOST_CANDIDATES = 12, 5
_PHOTO_SIDE = 640  # pixels
_PHOTO, _TILE, _BARS, _ROW = 2.1, 1.25, 3.3, 2.25  # inches
_COLOURS = {"match": GREEN, "unknown": ORANGE, "no_face": MUTED}


class _Row(NamedTuple):
    face: Face
    neighbours: Sequence[Face]  # all the faces of its photo
    photo: np.ndarray  # reduced
    size: tuple[int, int]  # of the full photo, which the boxes refer to
    crop: np.ndarray


def draw_matches(
    model: Trained,
    answers: Sequence[Sequence[Face]],
    *,
    min_face: int | None = None,
    chosen: float | None = None,
    images: Iterable[ImageInput] | None = None,
) -> Figure:
    """A row for each of the first `MOST_FACES` faces that `identify` found.

    `min_face` and the `chosen` threshold are those that `identify` was given. So are the
    `images`, which are needed where they are not files.
    """
    state = model.state
    rows = list(islice(_rows(state, with_images(answers, images), min_face), MOST_FACES))
    if not rows:
        raise InputError("no image could be read, so there is nothing to draw")
    nearest = max(len(_candidates(row.face)) for row in rows) if state.gallery.has_crops else 0
    widths = [_PHOTO, *[_TILE] * (1 + nearest), _BARS]
    calibrated = state.threshold if chosen is None else None
    notes = legend([row.face for row in rows], state.settings.method, calibrated)
    if (faces := sum(len(each) for each in answers if not each[0].error)) > len(rows):
        notes.append(f"These are the first {len(rows)} of {faces:,} faces.")
    if state.gallery.people and not state.gallery.has_crops:
        notes.append("An imported model holds no photos: retrain to see the matches.")

    with drawing(sum(widths) + 0.9, _ROW * len(rows) + 0.35) as figure:
        grid = figure.subplots(len(rows), len(widths), width_ratios=widths, squeeze=False)
        figure.set_layout_engine("constrained", h_pad=0.08)
        for row, (photo, probe, *tiles, bars) in zip(rows, grid, strict=True):
            _draw_photo(photo, row)
            show_face(probe, row.crop, "As compared")
            probe.set_visible(row.face.box is not None)
            _draw_nearest(tiles, row.face, state)
            _draw_distances(bars, row.face)
        figure.supxlabel("\n".join(notes), fontsize=9, color=MUTED)
    return figure


def _rows(
    state: State, answers: Iterable[tuple[Sequence[Face], ImageInput]], min_face: int | None
) -> Iterator[_Row]:
    for faces, image in answers:
        if faces[0].verdict == "unreadable":
            continue
        photo = Image.fromarray(decode_colour(image))
        size = photo.size
        photo.thumbnail((_PHOTO_SIDE, _PHOTO_SIDE))
        for face, crop in zip(faces, faces_of(image, state.framing, min_face), strict=True):
            yield _Row(face, faces, np.asarray(photo), size, crop.pixels)


def _candidates(face: Face) -> list[Candidate]:
    return face.candidates[:MOST_CANDIDATES] if face.box else []


def _draw_photo(axes: Axes, row: _Row) -> None:
    width, height = row.size
    axes.imshow(row.photo, vmin=0, vmax=255, extent=(0, width, height, 0), interpolation="hanning")
    bare(axes)
    path = "/".join(row.face.image.split(os.sep)[-2:])
    axes.set_xlabel(shortened(path, 30), fontsize=8, color=MUTED, labelpad=3)
    axes.set_title("Photo", fontsize=9, pad=3)
    for face in row.neighbours:
        if face.box:
            x, y, *sides = face.box
            colour, weight = (_COLOURS[face.verdict], 2.2) if face is row.face else (FAINT, 0.7)
            axes.add_patch(Rectangle((x, y), *sides, fill=False, color=colour, linewidth=weight))


def _draw_nearest(tiles: Sequence[Axes], face: Face, state: State) -> None:
    gallery, candidates = state.gallery, _candidates(face)
    for place, (axes, candidate) in enumerate(zip(tiles, candidates, strict=False)):
        crop = gallery.crops[gallery.index_of(candidate.name, candidate.example)]
        title = wrapped(f"{place + 1}. {candidate.name}", 16)
        show_face(axes, crop, title, shortened(candidate.example, 18))
        if place == 0 and face.name:
            axes.spines[:].set(visible=True, color=GREEN, linewidth=2.2)
    for axes in tiles[len(candidates) :]:
        axes.set_axis_off()


def _draw_distances(axes: Axes, face: Face) -> None:
    verdict = f"match: {shortened(face.name, 28)}" if face.name else face.verdict.replace("_", " ")
    axes.set_title(f"{verdict}\n", loc="left", color=_COLOURS[face.verdict], weight="bold", pad=5)
    axes.text(0, 1.04, explain(face), transform=axes.transAxes, size=9, in_layout=False)
    if not (candidates := _candidates(face)):
        axes.set_axis_off()
        return
    places, distances = range(len(candidates)), [each.distance for each in candidates]
    farthest = max(*distances, face.threshold or 0) or 1
    colours = [_COLOURS[face.verdict]] + ["#BBBBBB"] * (len(candidates) - 1)
    axes.barh(places, distances, height=0.6, color=colours)
    for place, distance in enumerate(distances):
        # In a column of their own, where the threshold's line cannot cross them.
        axes.text(1.21 * farthest, place, distance_text(distance), ha="right", va="center", size=8)
    axes.set_yticks(places, [wrapped(each.name, 14) for each in candidates], color=INK)
    axes.set(xlim=(0, 1.22 * farthest), ylim=(max(len(candidates), 2) - 0.5, -1.15))
    axes.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    axes.tick_params(labelsize=8)
    axes.tick_params(axis="y", length=0)
    if face.threshold is not None:
        axes.axvline(face.threshold, color=INK, linestyle="--", linewidth=1)
        side = "left" if face.threshold < 0.55 * farthest else "right"
        label = f" threshold {distance_text(face.threshold)} "
        axes.text(face.threshold, -0.75, label, ha=side, va="center", size=8)
