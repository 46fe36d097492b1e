"""The eigensolver at work: reflections that clear a matrix, and QR steps that split it up."""

import math
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap, Normalize
from matplotlib.figure import Figure, SubFigure
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from eigenfaces.errors import InputError
from eigenfaces.linalg.inputs import symmetric_matrix
from eigenfaces.linalg.trace import Trace, stages_throughout, trace_solver
from eigenfaces.plots.canvas import BLUE, MUTED, PALETTE, drawing

_SIZES = LinearSegmentedColormap.from_list("sizes", ["#DCEBF7", "#56B4E9", BLUE, "#06213A"])
_DECADES = 5  # of the colour scale
_MOST_CELLS = 100  # a side; more would thin a diagonal until it vanished
_MOST_RULED = 12  # cells a side
_FIRST_DEFLATIONS = 4
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def draw_convergence(a: ArrayLike) -> Figure:
    """How the eigenvalues of the symmetric a (n, n) are found, from the first reflection on."""
    matrix = symmetric_matrix(a)
    if not len(matrix):
        raise InputError("the matrix is empty, so there is nothing to draw")
    stages = stages_throughout(len(matrix))
    trace = trace_solver(matrix, stages)
    with drawing(10, 5.9) as figure:
        whole = figure.add_gridspec(2, 1, height_ratios=[2.4, 3.5])
        above, below = figure.add_subfigure(whole[0]), figure.add_subfigure(whole[1])
        above.suptitle("Householder reduction", fontsize=12)
        show_stages(above, trace, stages, columns=len(stages))
        below.suptitle("QR iteration", fontsize=12)
        fall, deflations = below.subplots(1, 2, width_ratios=[3, 2])
        show_fall(fall, trace)
        show_deflations(deflations, trace)
    return figure


def show_stages(
    figure: Figure | SubFigure,
    trace: Trace,
    stages: Sequence[int],
    columns: int,
    corner: int | None = None,
) -> None:
    """The sizes of the entries after each count of reflections, in all or in the top left corner.
    Only exact zeros are white."""
    grid = figure.add_gridspec(math.ceil(len(stages) / columns), columns)
    largest = math.log10(trace.scale or 1)
    scale, panels = Normalize(largest - _DECADES, largest), []
    for place, reflections in enumerate(stages):
        sizes = _pooled(np.abs(trace.stages[reflections][:corner, :corner]))
        axes = figure.add_subplot(grid[place], xticks=[], yticks=[])
        image = axes.imshow(np.ma.log10(sizes), _SIZES, scale, interpolation="none")
        if len(sizes) <= _MOST_RULED:
            borders = np.arange(1, len(sizes)) - 0.5
            for rule in axes.hlines, axes.vlines:
                rule(borders, -0.5, len(sizes) - 0.5, colors="white", linewidth=0.5)
        axes.spines[:].set(visible=True, linewidth=0.5)
        axes.set_title(f"after {reflections:,}" if reflections else "at first", fontsize=10, pad=3)
        panels.append(axes)
    bar = figure.colorbar(image, ax=panels, location="bottom", aspect=35, shrink=0.8, pad=0.03)
    bar.set_ticks(MaxNLocator(_DECADES + 1, integer=True))
    bar.ax.xaxis.set_major_formatter(_power_of_ten)
    bar.set_label("size of an entry; white is zero", fontsize=9)
    bar.outline.set_visible(False)


def show_fall(axes: Axes, trace: Trace) -> None:
    """The last off-diagonal entry after each step, until the first few eigenvalues split off."""
    floor = math.log10(trace.negligible or np.finfo(float).eps)
    for deflation, colour in zip(trace.deflations[:_FIRST_DEFLATIONS], PALETTE, strict=False):
        steps = deflation.start + np.arange(len(deflation.sizes))
        powers = np.log10(np.maximum(deflation.sizes, 10 ** (2 * floor)))  # an exact 0 has a place
        row = f"row {deflation.row + 1}"
        axes.plot(steps, powers, "o-", color=colour, markersize=4, clip_on=False, label=row)
    if trace.deflations:
        tight = {"handlelength": 0.8, "handletextpad": 0.4, "columnspacing": 0.8, "borderpad": 0}
        axes.legend(loc="lower right", bbox_to_anchor=(1, 1), ncols=4, fontsize=8, **tight)
    axes.axhspan(2 * floor - 1, floor, color=MUTED, alpha=0.12, linewidth=0)
    remark = "counts as zero" if trace.deflations else "diagonal already: no step was needed"
    axes.text(0.02, 0.03, remark, transform=axes.transAxes, fontsize=9, color=MUTED)
    axes.set(xlabel="QR step", ylabel="last off-diagonal entry / largest", ylim=(2 * floor - 1, 1))
    axes.set_yticks(range(0, int(2 * floor), -5))
    axes.yaxis.set_major_formatter(_power_of_ten)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1, steps=[1, 2, 5, 10]))


def show_deflations(axes: Axes, trace: Trace) -> None:
    """How many rows each step still had before it."""
    steps = [deflation.start for deflation in trace.deflations] + [trace.steps]
    rows = [deflation.row + 1 for deflation in trace.deflations] + [0]
    axes.step(steps, rows, where="post", color=BLUE, clip_on=False)
    axes.fill_between(steps, rows, step="post", color=BLUE, alpha=0.12, linewidth=0)
    axes.set(xlabel="QR step", ylabel="eigenvalues still to find")
    axes.set(xlim=(0, 1.04 * max(trace.steps, 1)), ylim=(0, 1.04 * len(trace.diagonal)))
    for axis in axes.xaxis, axes.yaxis:
        axis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 5, 10]))


def _pooled(sizes: np.ndarray) -> np.ndarray:
    """The largest in each square block."""
    starts = np.arange(0, len(sizes), math.ceil(len(sizes) / _MOST_CELLS))
    return np.maximum.reduceat(np.maximum.reduceat(sizes, starts), starts, axis=1)


def _power_of_ten(power: float, _: object) -> str:
    return f"10{str(round(power)).translate(_SUPERSCRIPTS)}" if power else "1"
