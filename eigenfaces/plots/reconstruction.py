"""A face rebuilt from more and more eigenfaces."""

import math

import numpy as np
from matplotlib.figure import Figure

from eigenfaces.model import Model
from eigenfaces.plots.canvas import MUTED, drawing
from eigenfaces.plots.tiles import show_face, tallness

MOST_COMPONENTS = 200  # where they must be worked out for the figure
_WIDTH = 10.0  # inches


def component_counts(k: int) -> list[int]:
    """0, 1, 2, 5, 10, 20, 50, ... and k itself."""
    round_counts = (first * 10**power for power in range(len(str(k))) for first in (1, 2, 5))
    return sorted({0, k, *(count for count in round_counts if count < k)})


def draw_reconstruction(model: Model, crop: np.ndarray) -> Figure:
    """`crop` (height, width) is one that `model.crops` gave."""
    space = model.pixel_space(MOST_COMPONENTS)
    weights = space.components @ (crop.ravel() - space.mean)
    counts = component_counts(len(weights))
    rows = math.ceil((len(counts) + 1) / 6)
    columns = math.ceil((len(counts) + 1) / rows)
    height = rows * (_WIDTH / max(columns, 5) * 0.94 * tallness(model) + 0.45) + 0.7

    with drawing(_WIDTH, height) as figure:
        figure.suptitle("The mean face plus a weighted sum of eigenfaces", fontsize=13)
        grid = figure.add_gridspec(rows, columns)
        for place, count in enumerate(counts):
            rebuilt = (space.mean + weights[:count] @ space.components[:count]).reshape(crop.shape)
            error = np.sqrt(np.mean((rebuilt - crop) ** 2))
            title = f"{count} eigenface{'s' * (count > 1)}" if count else "Mean face"
            show_face(figure.add_subplot(grid[place]), rebuilt, title, f"error {error:.1f}")
        show_face(figure.add_subplot(grid[len(counts)]), crop, "Original")
        note = "Errors are root mean squares, in grey levels from 0 to 255."
        figure.supxlabel(
            f"{note}\n{model.state.method.space_note}".strip(), fontsize=9, color=MUTED
        )
    return figure
