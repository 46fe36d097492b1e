"""The mean face, the leading eigenfaces and the variance curve."""

import math
import re

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from eigenfaces.plots.canvas import BLUE, MUTED, ORANGE, drawing
from eigenfaces.plots.tiles import crop_shape, show_face, tallness
from eigenfaces.recognition.projection import pixel_space
from eigenfaces.training.state import State, Trained

COLUMNS, ROWS = 8, 2
_WIDTH, _CURVE_HEIGHT = 10.0, 2.7  # inches
_MARKED_SHARES = (0.5, 0.8, 0.9, 0.95, 0.99)


def draw_face_space(model: Trained) -> Figure:
    state = model.state
    space, shape = pixel_space(state), crop_shape(state)
    # A model from OpenCV may end in a component of mere rounding errors, and does not know how
    # much variance it left out.
    variances = space.variances[space.variances > 1e-12 * space.variances.max(initial=0)]
    k, shares = len(variances), variances / (space.total_variance or variances.sum())
    shown = min(k, COLUMNS * ROWS - 1)
    rows = math.ceil((shown + 1) / COLUMNS)
    columns = max(math.ceil((shown + 1) / rows), 1)
    faces_height = rows * (_WIDTH / max(columns, 5) * 0.94 * tallness(state) + 0.42)
    curve_height = _CURVE_HEIGHT if k else 0.01
    heading = "\n".join([f"Face space of {_count(state)}", *what_is_shown(state)])

    with drawing(_WIDTH, faces_height + curve_height + 0.7 + 0.22 * heading.count("\n")) as figure:
        figure.suptitle(heading, fontsize=12, linespacing=1.4)
        whole = figure.add_gridspec(2, 1, height_ratios=[faces_height, curve_height])
        above, below = figure.add_subfigure(whole[0]), figure.add_subfigure(whole[1])
        grid = above.add_gridspec(rows, columns)
        show_face(above.add_subplot(grid[0]), space.mean.reshape(shape), "Mean face")
        for index in range(shown):
            eigenface = space.components[index].reshape(shape)
            title, caption = f"Eigenface {index + 1}", f"{shares[index]:.1%}"
            show_face(above.add_subplot(grid[index + 1]), eigenface, title, caption, signed=True)
        if k:
            spectrum, kept = below.subplots(1, 2)
            _draw_spectrum(spectrum, variances)
            show_variance_kept(kept, np.cumsum(shares))
            whole_of = "all" if space.total_variance else "the model's"
            kept.set(title="Variance kept", ylabel=f"share of {whole_of} variance")
        else:
            note = "There are no eigenfaces yet: they describe how different photos vary."
            figure.supxlabel(note, fontsize=9, color=MUTED)
    return figure


def what_is_shown(state: State) -> list[str]:
    """A few sentences, for a model whose own method is not the one that is drawn."""
    if not state.method.space_note:
        return []
    return [
        *re.split(r"(?<=\.) ", state.method.space_note),
        f"Its method is {state.method.name}. For classic eigenfaces, train with --method classic.",
    ]


def _count(state: State) -> str:
    photos, people = len(state.gallery), len(state.gallery.people)
    whom = f"{people:,} people" if people > 1 else "one person"
    return f"{photos:,} photos of {whom}" if photos > 1 else "one photo"


def _draw_spectrum(axes: Axes, variances: np.ndarray) -> None:
    axes.plot(np.arange(1, len(variances) + 1), variances, ".-", color=BLUE, markersize=4, lw=1)
    if variances[0] > 20 * variances[-1]:
        axes.set_yscale("log")
    else:
        axes.set_ylim(0, 1.1 * variances[0])
    axes.yaxis.set_major_formatter(lambda value, _: f"{value:,.10g}")
    axes.set(title="Variance along each eigenface", xlabel="eigenface")
    axes.set_ylabel("eigenvalue of the covariance")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1, steps=[1, 2, 5, 10]))
    axes.grid(axis="y")


def show_variance_kept(axes: Axes, kept: np.ndarray, room: float = 1.27) -> None:
    """The shares (k,) that 1, 2, ... eigenfaces keep. Labels have `room` up to that times k."""
    k = len(kept)
    axes.plot(np.arange(k + 1), [0, *kept], color=BLUE)
    counts = {int(np.searchsorted(kept, share)) + 1 for share in _MARKED_SHARES}
    last = math.inf
    for count in sorted({count for count in counts if count < k} | {k}, reverse=True):
        if last - count < (room - 1) * k and kept[int(last) - 1] - kept[count - 1] < 0.12:
            continue  # its label would run into the next
        last = count
        axes.plot(count, kept[count - 1], "o", color=ORANGE, markersize=5, clip_on=False)
        axes.annotate(
            f"{kept[count - 1]:.0%} with {count}",
            (count, kept[count - 1]),
            xytext=(4, -13),
            textcoords="offset points",
            ha="left",
            fontsize=9,
        )
    axes.set(xlabel="number of eigenfaces", xlim=(0, room * k), ylim=(0, 1.03))
    ticks = MaxNLocator(6, integer=True, steps=[1, 2, 5, 10]).tick_values(0, k)
    axes.set_xticks([tick for tick in ticks if tick <= 1.1 * k])
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(axis="y")
