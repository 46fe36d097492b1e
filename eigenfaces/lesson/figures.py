"""The figures of a lesson, each narrow enough for a phone or for half a page."""

from collections.abc import Callable
from contextlib import AbstractContextManager

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from matplotlib.ticker import EngFormatter, MaxNLocator

from eigenfaces.lesson.workings import Workings
from eigenfaces.linalg.trace import first_stages, stages_throughout
from eigenfaces.plots import solver
from eigenfaces.plots.canvas import BLUE, INK, MUTED, ORANGE, RED, drawing
from eigenfaces.plots.evaluation import show_accuracy_by_k
from eigenfaces.plots.face_space import show_variance_kept
from eigenfaces.plots.reconstruction import rebuilt_faces
from eigenfaces.plots.sheet import Tile, draw_sheet
from eigenfaces.plots.tiles import shortened
from eigenfaces.recognition.wording import distance_text

CORNER = 10  # rows of the matrix that are shown enlarged
_WIDTH = 4.0  # inches
_TILES = 8
_LEGEND_LENGTH = 32  # characters of a name


def _photos(work: Workings) -> Figure:
    gallery = work.photos.gallery
    tiles = [
        Tile(gallery.crops[row], gallery.names[row], f"row {row + 1}") for row in _examples(work)
    ]
    return draw_sheet(tiles, _WIDTH)


def _rows(work: Workings) -> Figure:
    crops = work.photos.gallery.crops
    n, d = len(crops), crops[0].size
    with _chart() as figure:
        axes = figure.subplots()
        extent = 0.5, d + 0.5, n + 0.5, 0.5
        # Whole rows are left out, never blended, and neighbouring pixels are blended.
        shown = crops.reshape(n, d)[:: -(-n // 400)]
        starts = np.arange(0, d, -(-d // 700))
        levels = np.add.reduceat(shown, starts, 1, float) / np.diff(starts, append=d)
        axes.imshow(levels, vmin=0, vmax=255, extent=extent, aspect="auto", interpolation="nearest")
        axes.set(xlabel="pixel", ylabel="photo", xticks=[1, d], yticks=[1, n])
        axes.xaxis.set_major_formatter("{x:,.0f}")
    return figure


def _mean_face(work: Workings) -> Figure:
    photo = work.photos.gallery.crops[0]
    mean = work.space.mean.reshape(photo.shape)
    tiles = [
        Tile(photo, "a photo"),
        Tile(mean, "− the mean face"),
        Tile(photo - mean, "= a row of A", signed=True),
    ]
    return draw_sheet(tiles, _WIDTH)


def _centred(work: Workings) -> Figure:
    gallery = work.photos.gallery
    mean = work.space.mean.reshape(gallery.crops[0].shape)
    tiles = [
        Tile(gallery.crops[row] - mean, gallery.names[row], signed=True) for row in _examples(work)
    ]
    return draw_sheet(tiles, _WIDTH)


def _gram(work: Workings) -> Figure:
    n, half_width = len(work.gram), float(np.quantile(np.abs(work.gram), 0.995))
    with _chart(3.2) as figure:
        axes, extent = figure.subplots(), (0.5, n + 0.5, n + 0.5, 0.5)
        image = axes.imshow(work.gram, "RdBu", vmin=-half_width, vmax=half_width, extent=extent)
        image.set_interpolation("nearest")  # blending red with blue would leave grey
        axes.set(xlabel="photo", ylabel="photo", xticks=[1, n], yticks=[1, n])
        figure.colorbar(image, format=EngFormatter(sep=""), extend="both", shrink=0.9)
    return figure


def _sizes(work: Workings) -> Figure:
    n, d = len(work.gram), len(work.space.mean)
    matrices = [(n, "Gram matrix AAᵀ", BLUE), (d, "scatter matrix AᵀA", ORANGE)]
    (small, small_name, small_colour), (large, large_name, large_colour) = sorted(matrices)
    with _chart(3.2) as figure:
        axes = figure.add_subplot(xlim=(-0.02, 1.02), ylim=(1.02, -0.02), aspect="equal")
        axes.set_axis_off()
        axes.add_patch(Rectangle((0, 0), 1, 1, fc=(large_colour, 0.2), ec=large_colour))
        side = small / large
        axes.add_patch(Rectangle((0, 0), side, side, fc=(small_colour, 0.6), ec=small_colour))
        axes.text(0.96, 0.96, f"{large_name}\n{large:,} × {large:,}", ha="right", va="bottom")
        axes.annotate(
            f"{small_name}\n{small:,} × {small:,}",
            (side / 2, side / 2),
            (0.25, 0.3),
            arrowprops={"arrowstyle": "->", "color": INK, "relpos": (0, 1)},
        )
    return figure


def _first_reflections(work: Workings) -> Figure:
    return _stages(work, first_stages(len(work.gram)), CORNER)


def _all_reflections(work: Workings) -> Figure:
    return _stages(work, stages_throughout(len(work.gram)), None)


def _stages(work: Workings, stages: list[int], corner: int | None) -> Figure:
    with _chart(3.6 if len(stages) > 3 else 2.2) as figure:
        solver.show_stages(figure, work.trace, stages, min(len(stages), 3), corner)
    return figure


def _qr_steps(work: Workings) -> Figure:
    with _chart() as figure:
        solver.show_fall(figure.subplots(), work.trace)
    return figure


def _deflations(work: Workings) -> Figure:
    with _chart() as figure:
        solver.show_deflations(figure.subplots(), work.trace)
    return figure


def _eigenvector(work: Workings) -> Figure:
    scores = work.space.scores[:, 0]
    return _bars(scores / np.sqrt(work.eigenvalues[0]), "photo", "weight in eigenvector 1")


def _eigenfaces(work: Workings) -> Figure:
    space, shape = work.space, work.photos.gallery.crops[0].shape
    shares = space.variances / space.total_variance
    tiles = [
        Tile(eigenface.reshape(shape), f"eigenface {at + 1}", f"{shares[at]:.1%}", signed=True)
        for at, eigenface in enumerate(space.components[:_TILES])
    ]
    return draw_sheet(tiles, _WIDTH)


def _coordinates(work: Workings) -> Figure:
    return _bars(work.weights, "eigenface", "the photo's coordinate")


def _rebuilt(work: Workings) -> Figure:
    photo = work.followed
    faces = rebuilt_faces(work.space, photo)
    del faces[2 : 2 + max(len(faces) + 1 - _TILES, 0)]  # k = 2, 5, ... make way for the photo
    tiles = [Tile(face, f"k = {k}", f"error {error:.1f}") for k, face, error in faces]
    return draw_sheet([*tiles, Tile(photo, "the photo")], _WIDTH)


def _map(work: Workings) -> Figure:
    gallery = work.photos.gallery
    name = work.person or gallery.names[work.neighbours[0][0]]
    # A single eigenface leaves the points on a line.
    points = np.pad(np.vstack([work.space.scores, work.weights]), ((0, 0), (0, 1)))[:, :2]
    probe, (x, y), own = points[-1], points[:-1].T, np.array(gallery.names) == name
    with _chart() as figure:
        axes = figure.subplots()
        size = float(np.clip(3000 / len(x), 6, 30))
        axes.scatter(x[~own], y[~own], s=size, color=MUTED, alpha=0.45, linewidths=0)
        marks = [
            axes.scatter(probe[0], probe[1], s=130, color=RED, marker="*", linewidths=0, zorder=3)
        ]
        if own.any():
            marks.append(axes.scatter(x[own], y[own], s=30, color=BLUE, linewidths=0))
        labels = [_role(work), shortened(name, _LEGEND_LENGTH)][: len(marks)]
        figure.legend(marks, labels, loc="outside upper right", ncols=2, handletextpad=0)
        axes.set(xlabel="eigenface 1", ylabel="eigenface 2")
        if len(work.weights) == 1:
            axes.set(ylabel="", yticks=[])
        axes.locator_params(nbins=4)
    return figure


def _neighbours(work: Workings) -> Figure:
    gallery = work.photos.gallery
    tiles = [Tile(work.followed, work.person or "?", _role(work))]
    tiles += [
        Tile(gallery.crops[row], gallery.names[row], f"at {distance_text(distance)}")
        for row, distance in work.neighbours
    ]
    return draw_sheet(tiles, _WIDTH)


def _accuracy(work: Workings) -> Figure:
    with _chart() as figure:
        axes = figure.subplots()
        if work.right_by_k:
            ks, right = np.array(list(work.right_by_k.items())).T
            show_accuracy_by_k(axes, ks, right / len(work.photos.probes))
            axes.set(xlabel="number of eigenfaces, k", ylabel="right person nearest")
        else:
            axes.set_axis_off()
            axes.text(0.5, 0.5, "Accuracy was not measured.", ha="center", color=MUTED)
    return figure


def _variance(work: Workings) -> Figure:
    with _chart() as figure:
        axes = figure.subplots()
        show_variance_kept(axes, work.space.variances.cumsum() / work.space.total_variance, 1.5)
        axes.set(xlabel="number of eigenfaces, k", ylabel="variance kept")
    return figure


def _bars(values: np.ndarray, each: str, meaning: str) -> Figure:
    places = np.arange(len(values)) + 1
    thickness = min(150 / len(values), 24)  # points; lines are far quicker to draw than bars
    with _chart() as figure:
        axes = figure.subplots()
        colours = [BLUE if value > 0 else RED for value in values]
        axes.vlines(places, 0, values, colours, linewidth=max(thickness, 0.4))
        axes.set_xlim(0.4 - len(values) / 50, 0.6 + 1.02 * len(values))
        axes.axhline(0, color=MUTED, linewidth=0.6)
        axes.set(xlabel=each, ylabel=meaning)
        axes.xaxis.set_major_locator(
            MaxNLocator(6, integer=True, min_n_ticks=1, steps=[1, 2, 5, 10])
        )
        axes.locator_params("y", nbins=5)
    return figure


def _chart(height: float = 2.9) -> AbstractContextManager[Figure]:
    return drawing(_WIDTH, height)


def _examples(work: Workings) -> list[int]:
    n = len(work.gram)
    return np.linspace(0, n - 1, min(n, _TILES)).round().astype(int).tolist()


def _role(work: Workings) -> str:
    return "your photo" if work.probe is None else "held out"


# By the names of their files, which start with the step.
FIGURES: dict[str, Callable[[Workings], Figure]] = {
    "1a-photos": _photos,
    "1b-rows": _rows,
    "2a-mean-face": _mean_face,
    "2b-centred": _centred,
    "3a-gram": _gram,
    "3b-sizes": _sizes,
    "4a-first-reflections": _first_reflections,
    "4b-all-reflections": _all_reflections,
    "5a-qr-steps": _qr_steps,
    "5b-deflations": _deflations,
    "6a-eigenvector": _eigenvector,
    "6b-eigenfaces": _eigenfaces,
    "7a-coordinates": _coordinates,
    "7b-rebuilt": _rebuilt,
    "8a-map": _map,
    "8b-neighbours": _neighbours,
    "9a-accuracy": _accuracy,
    "9b-variance": _variance,
}
