"""The figures of an evaluation. Shares run from 0 to 1."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator, NullLocator

from eigenfaces.errors import InputError
from eigenfaces.plots.canvas import BLUE, INK, MUTED, RED, drawing
from eigenfaces.records import CURVES, Curves
from eigenfaces.settings import Settings

_SIZE = (4.8, 3.1)
_LEGEND_ABOVE = {
    "loc": "outside upper left",
    "fontsize": 9,
    "handlelength": 1.2,
    "columnspacing": 1.2,
}


class Evaluation(Protocol):
    """What is drawn of one."""

    @property
    def settings(self) -> Settings: ...
    @property
    def notes(self) -> list[str]: ...
    @property
    def curves(self) -> Curves | None: ...
    @property
    def false_accept(self) -> float | None: ...
    @property
    def known_accepted(self) -> float | None: ...


def draw_curves(evaluation: Evaluation) -> Figure:
    """Side by side, the curves of an evaluation that was made with `curves=True`."""
    if evaluation.curves is None:
        raise InputError("this evaluation has no curves; call evaluate with curves=True")
    curves = {name: np.array(points).T for name, points in evaluation.curves.items() if points}
    if not curves:
        raise InputError(f"no curve could be measured. {' '.join(evaluation.notes)}")
    with drawing(3.7 * len(curves), 3.4) as figure:
        panels = figure.subplot_mosaic([list(curves)])
        for name, (x, y) in curves.items():
            axes = panels[name]
            axes.set_title(CURVES[name][0])
            if name == "rank1_by_components":
                show_accuracy_by_k(axes, x, y)
            elif name == "cumulative_match":
                _show_cmc(axes, y, y.min())
            else:
                _show_open_set(axes, x, y, evaluation)
                figure.legend(loc="outside lower right", ncols=2, fontsize=9)
    return figure


def cmc(shares: np.ndarray, low: np.ndarray, high: np.ndarray) -> Figure:
    """The share of known faces found by rank 1, 2, ..., between its confidence limits."""
    with drawing(*_SIZE) as figure:
        axes = figure.subplots()
        axes.fill_between(np.arange(len(low)) + 1, low, high, color=BLUE, alpha=0.15, linewidth=0)
        _show_cmc(axes, shares, low.min())
    return figure


def _show_cmc(axes: Axes, shares: np.ndarray, least: float) -> None:
    ranks = np.arange(1, len(shares) + 1)
    axes.plot(ranks, shares, "o-", color=BLUE, markersize=3.5, clip_on=False)
    axes.set_xticks(ranks if len(ranks) <= 10 else [1, *ranks[4::5]])
    axes.set_xlabel("Rank")
    _shares_upward(axes, "Right person found", least)


def open_set(
    false_accepts: np.ndarray, known_accepted: np.ndarray, evaluation: Evaluation
) -> Figure:
    """Known faces named correctly against strangers named, and the point that was achieved."""
    with drawing(*_SIZE) as figure:
        _show_open_set(figure.subplots(), false_accepts, known_accepted, evaluation)
        figure.legend(ncols=2, **_LEGEND_ABOVE)  # type: ignore[call-overload]
    return figure


def _show_open_set(
    axes: Axes, false_accepts: np.ndarray, known_accepted: np.ndarray, evaluation: Evaluation
) -> None:
    asked = evaluation.settings.false_accept
    achieved = evaluation.false_accept or 0, evaluation.known_accepted or 0
    least = min(false_accepts[false_accepts > 0].min(initial=0.1), asked)
    decade = int(np.floor(np.log10(max(least, 1e-4))))
    # Logarithmic, with room for 0: often no stranger at all gets a name.
    axes.set_xscale("symlog", linthresh=10.0**decade, linscale=0.5)
    axes.step(
        np.append(false_accepts, 1),
        np.append(known_accepted, known_accepted[-1]),
        where="post",
        color=BLUE,
        clip_on=False,
    )
    axes.plot(*achieved, "o", color=RED, clip_on=False, zorder=5, label="Threshold in use")
    axes.axvline(asked, color=MUTED, linestyle=":", label="False accepts asked for")
    axes.set_xticks([0, *10.0 ** np.arange(decade, 1)])
    axes.xaxis.set_major_formatter(_percent())
    axes.set(xlim=(0, 1), xlabel="Strangers who get a name")
    _shares_upward(axes, "Known faces named correctly", min(known_accepted[0], achieved[1]))


def distances(groups: Sequence[np.ndarray], threshold: float) -> Figure:
    """Distances from known faces to the right person and to the nearest other, and strangers'."""
    styles = ("Right person", BLUE), ("Nearest other person", MUTED), ("Strangers", RED)
    everything = np.concatenate([*groups, [threshold]])
    edges = np.histogram_bin_edges(everything, int(np.clip(len(everything) ** 0.5 * 1.3, 10, 45)))
    with drawing(*_SIZE) as figure:
        axes = figure.subplots()
        for values, (label, colour) in zip(groups, styles, strict=True):
            if len(values):
                shares = np.histogram(values, edges)[0] / len(values)
                fill = (colour, 0.2)
                axes.stairs(shares, edges, fill=True, fc=fill, ec=colour, lw=1.2, label=label)
        axes.axvline(threshold, color=INK, linestyle="--", linewidth=1)
        axes.annotate(
            "threshold",
            (threshold, 1),
            (0, 2),
            xycoords=axes.get_xaxis_transform(),
            textcoords="offset points",
            ha="center",
            fontsize=9,
        )
        axes.xaxis.set_major_locator(MaxNLocator(7, steps=[1, 2, 5, 10]))
        axes.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
        axes.yaxis.set_major_formatter(_percent())
        axes.set(xlabel="Distance", ylabel="Share of photos")
        figure.legend(ncols=3, **_LEGEND_ABOVE)  # type: ignore[call-overload]
    return figure


def accuracy_by_k(ks: np.ndarray, shares: np.ndarray) -> Figure:
    """Rank-1 with each count of components, in ascending order."""
    with drawing(*_SIZE) as figure:
        show_accuracy_by_k(figure.subplots(), ks, shares)
    return figure


def show_accuracy_by_k(axes: Axes, ks: np.ndarray, shares: np.ndarray) -> None:
    ticks = [k for k in (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000) if k * 1.6 < ks[-1]]
    axes.semilogx(ks, shares, "o-", color=BLUE, markersize=3.5, clip_on=False)
    axes.set_xticks([*ticks, ks[-1]])
    axes.xaxis.set_minor_locator(NullLocator())
    axes.set_xlabel("Components, k")
    _shares_upward(axes, "Rank-1", 0)


def _shares_upward(axes: Axes, label: str, least: float) -> None:
    axes.set(ylabel=label, ylim=(max(np.floor(least * 20 - 0.2) / 20, 0), 1))
    axes.yaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
    axes.yaxis.set_major_formatter(_percent())
    axes.grid(axis="y")


def _percent() -> FuncFormatter:
    return FuncFormatter(lambda share, _: f"{round(100 * share, 6):g}%")
