"""A few faces in a grid, each with a title and a caption."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from matplotlib.figure import Figure

from eigenfaces.plots.canvas import MUTED, drawing
from eigenfaces.plots.tiles import grey_range

_GAP, _LINE = 0.07, 0.19  # inches
_TALLEST = 1.5  # a tile's height over its width


class Tile(NamedTuple):
    pixels: np.ndarray  # (height, width)
    title: str = ""
    caption: str = ""
    signed: bool = False  # mid-grey stands for 0


def draw_sheet(tiles: Sequence[Tile], width: float) -> Figure:
    """Up to four tiles a row, in a `width` of so many inches."""
    columns = min(max(len(tiles), 2), 4)
    step_x = width / columns
    pixels_down, pixels_across = tiles[0].pixels.shape
    inches = (step_x - _GAP) * min(1 / pixels_across, _TALLEST / pixels_down)
    across, down = pixels_across * inches, pixels_down * inches
    step_y = down + _GAP + _LINE * (1 + any(tile.caption for tile in tiles))
    height = math.ceil(len(tiles) / columns) * step_y
    margin = max(columns - len(tiles), 0) * step_x / 2

    with drawing(width, height) as figure:
        figure.set_layout_engine(None)  # one set of axes, in inches, is far quicker than one a tile
        sheet = figure.add_axes((0, 0, 1, 1), xlim=(0, width), ylim=(height, 0))
        sheet.set_axis_off()
        for place, (pixels, title, caption, signed) in enumerate(tiles):
            middle, top = margin + (place % columns + 0.5) * step_x, place // columns * step_y
            extent = middle - across / 2, middle + across / 2, top + _LINE + down, top + _LINE
            darkest, lightest = grey_range(pixels, signed)
            sheet.imshow(
                pixels, vmin=darkest, vmax=lightest, extent=extent, interpolation="hanning"
            )
            sheet.text(middle, top + _LINE - 0.05, title, ha="center", size=9)
            below = top + 2 * _LINE + down - 0.05
            sheet.text(middle, below, caption, ha="center", size=9, color=MUTED)
    return figure
