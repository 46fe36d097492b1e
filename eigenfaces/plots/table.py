"""A table after PCA: its rows in the leading components, their variance and their weights."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from eigenfaces.plots.canvas import BLUE, INK, MUTED, ORANGE, PALETTE, drawing
from eigenfaces.tables.reading import Table

MOST_GROUPS, MOST_NAMED_POINTS, MOST_WEIGHTS, MOST_BARS = 16, 30, 10, 60
_COLOURS = PALETTE[:-1]  # small yellow points vanish on white
_MARKERS = "os^Dv"


def draw_reduced_table(
    reduced: Table, shares: np.ndarray, components: np.ndarray, columns: Sequence[str]
) -> Figure:
    """`reduced` holds the scores (n, k) on `components` (k, d), which have `shares` (k,)."""
    with drawing(11, 5.5) as figure:
        axes = figure.subplot_mosaic("rv;rw", width_ratios=(1.7, 1), height_ratios=(1, 1.3))
        _draw_rows(axes["r"], reduced, shares)
        _draw_variance(axes["v"], shares)
        _draw_weights(axes["w"], components[:2], reduced.names, columns)
    return figure


def _draw_rows(axes: Axes, reduced: Table, shares: np.ndarray) -> None:
    n, k = reduced.values.shape
    x, y = reduced.values[:, 0], reduced.values[:, 1] if k > 1 else np.arange(1, n + 1)
    titles = [
        f"{name} ({s:.1%} of the variance)" for name, s in zip(reduced.names, shares, strict=True)
    ]
    axes.set(title="Rows", xlabel=titles[0], ylabel=titles[1] if k > 1 else "row")
    if k == 1:
        axes.yaxis.set_major_locator(MaxNLocator(integer=True))
    axes.grid()
    axes.margins(0.08)

    # The first column of labels that falls into a few groups gives the colours.
    most = min(MOST_GROUPS, n - 1)
    heading, groups = next(
        (column for column in reduced.labels if 1 < len(set(column[1])) <= most), ("", [""] * n)
    )
    members: dict[str, list[int]] = {}
    for row, group in enumerate(groups):
        members.setdefault(group, []).append(row)
    handles = [
        axes.scatter(
            x[rows],
            y[rows],
            s=float(np.clip(20_000 / n, 3, 36)),
            color=_COLOURS[at % len(_COLOURS)],
            marker=_MARKERS[at % len(_MARKERS)],
            alpha=0.8,
            linewidths=0,
            rasterized=n > 5000,
        )
        for at, rows in enumerate(members.values())
    ]
    if len(handles) > 1:
        legend = axes.legend(
            handles, map(_short, members), title=_short(heading), loc=2, bbox_to_anchor=(1, 1)
        )
        for handle in legend.legend_handles:
            handle.set(sizes=[36])  # type: ignore[union-attr]
    names = next((cells for _, cells in reduced.labels if len(set(cells)) == n), [])
    for name, *point in zip(names if n <= MOST_NAMED_POINTS else (), x, y, strict=False):
        axes.annotate(
            _short(name), tuple(point), (0, 5), textcoords="offset points", ha="center", fontsize=8
        )


def _draw_variance(axes: Axes, shares: np.ndarray) -> None:
    numbers = np.arange(1, len(shares) + 1)
    few = len(shares) <= MOST_BARS
    if few:
        axes.bar(numbers, shares, color=MUTED)
    else:
        axes.fill_between(numbers, shares, step="mid", color=MUTED)
    axes.plot(numbers, shares.cumsum(), ".-" if few else "-", color=INK)
    axes.set(title="Variance, each and cumulative", xlabel="component", ylim=(0, 1.05))
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(axis="y")
    axes.set_xlim(0.3, len(shares) + 0.7)


def _draw_weights(
    axes: Axes, components: np.ndarray, names: Sequence[str], columns: Sequence[str]
) -> None:
    heaviest = np.argsort(-np.linalg.norm(components, axis=0), kind="stable")[:MOST_WEIGHTS]
    shown, thickness = np.sort(heaviest), 0.8 / len(components)
    places = np.arange(len(shown))
    for at, (weights, colour) in enumerate(zip(components, (BLUE, ORANGE), strict=False)):
        top = places - 0.4 + at * thickness
        axes.barh(top, weights[shown], thickness, align="edge", color=colour, label=names[at])
    axes.set_yticks(places, [_short(columns[column]) for column in shown])
    axes.invert_yaxis()
    axes.axvline(0, color=MUTED, linewidth=0.8)
    axes.set_title("Weights" if len(shown) == len(columns) else f"The {len(shown)} largest weights")
    axes.legend(loc="upper center", bbox_to_anchor=(0.5, -0.12), ncols=2, fontsize=9)


def _short(text: str) -> str:
    return text if len(text) <= 24 else text[:23] + "…"
