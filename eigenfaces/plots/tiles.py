"""What the figures of faces share."""

import re

import numpy as np
from matplotlib.axes import Axes

from eigenfaces.plots.canvas import MUTED
from eigenfaces.training.state import State

_MOST_LINES = 3


def show_face(
    axes: Axes, pixels: np.ndarray, title: str = "", caption: str = "", *, signed: bool = False
) -> None:
    """Pixels (height, width) as a bare picture. If they are `signed`, mid-grey stands for 0."""
    darkest, lightest = grey_range(pixels, signed)
    axes.imshow(pixels, vmin=darkest, vmax=lightest, interpolation="hanning")
    bare(axes)
    axes.set_title(title, fontsize=9, pad=3)
    axes.set_xlabel(caption, fontsize=8, color=MUTED, labelpad=3)


def grey_range(pixels: np.ndarray, signed: bool) -> tuple[float, float]:
    """The values to draw as black and as white."""
    if not signed:
        return 0, 255
    half_width = float(np.quantile(np.abs(pixels), 0.998)) or float(np.abs(pixels).max()) or 1
    return -half_width, half_width


def bare(axes: Axes) -> None:
    """No ticks and no frame, but room for a title and a caption."""
    axes.set(xticks=[], yticks=[])
    axes.spines[:].set_visible(False)


def crop_shape(state: State) -> tuple[int, int]:
    """Height and width."""
    width, height = state.settings.size or (1, 1)
    return height, width


def tallness(state: State) -> float:
    """A crop's height over its width, within what a page can hold."""
    height, width = crop_shape(state)
    return min(max(height / width, 0.4), 2.0)


def wrapped(name: str, length: int) -> str:
    """In lines of about this `length`, broken between words. Only a very long name is cut."""
    lines: list[str] = []
    for word in re.split(r"(?<=[_ -])", name):
        if lines and len(lines[-1] + word.rstrip()) <= length:
            lines[-1] += word
        else:
            lines.append(word)
    lines[_MOST_LINES - 1 :] = ["".join(lines[_MOST_LINES - 1 :])]
    return "\n".join(shortened(line.strip(), length * 3 // 2) for line in lines if line)


def shortened(text: str, most: int) -> str:
    """Cut in the middle: names of files differ at their ends."""
    if not text.isascii() and max(text) >= "\u2e80":  # CJK characters are twice as wide
        most = most * 3 // 5
    tail = (most - 1) // 2
    return text if len(text) <= most else f"{text[: most - 1 - tail]}…{text[-tail:]}"
