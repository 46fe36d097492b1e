"""A few faces in a grid, each with a title and a caption."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from matplotlib.figure import Figure

from eigenfaces.plots.canvas import MUTED, drawing
from eigenfaces.plots.tiles import grey_range, wrapped

_GAP, _LINE = 0.07, 0.19  # inches
_TITLE_LINE = 0.15  # inches, for each line after the first
_CHARACTERS = 14  # of a title, to the inch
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
    titles = [wrapped(tile.title, round(_CHARACTERS * step_x)) for tile in tiles]
    above = _LINE + _TITLE_LINE * max(title.count("\n") for title in titles)
    step_y = above + down + _GAP + _LINE * any(tile.caption for tile in tiles)
    height = math.ceil(len(tiles) / columns) * step_y
    margin = max(columns - len(tiles), 0) * step_x / 2

    with drawing(width, height) as figure:
        figure.set_layout_engine(None)  # one set of axes, in inches, is far quicker than one a tile
        sheet = figure.add_axes((0, 0, 1, 1), xlim=(0, width), ylim=(height, 0))
        sheet.set_axis_off()
        for place, (pixels, _, caption, signed) in enumerate(tiles):
            middle, top = margin + (place % columns + 0.5) * step_x, place // columns * step_y
            extent = middle - across / 2, middle + across / 2, top + above + down, top + above
            darkest, lightest = grey_range(pixels, signed)
            sheet.imshow(
                pixels, vmin=darkest, vmax=lightest, extent=extent, interpolation="hanning"
            )
            title = sheet.text(middle, top + above - 0.05, titles[place], ha="center", size=9)
            if (length := title.get_window_extent().width / figure.dpi) > step_x - _GAP:
                title.set_fontsize(9 * (step_x - _GAP) / length)
            below = top + above + _LINE + down - 0.05
            sheet.text(middle, below, caption, ha="center", size=9, color=MUTED)
    return figure
