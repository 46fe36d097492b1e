"""The look that all our figures share, and the ways to save one.

    with drawing(7, 4) as figure:
        figure.subplots().set_title(name)
    save(figure, "names.png")

pyplot is not used, so no window opens and no figure outlives its last reference.
"""

import io
import os
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import matplotlib.style
from cycler import cycler
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.ticker import LogFormatterMathtext, NullFormatter

from eigenfaces.errors import InputError
from eigenfaces.plots.fonts import families_for
from eigenfaces.plots.signature import SIGNATURE
from eigenfaces.system.files import atomic_write
from eigenfaces.system.printable import printable

# Okabe and Ito's colours, which colour-blind readers can tell apart.
BLUE, ORANGE, GREEN, RED = "#0072B2", "#E69F00", "#009E73", "#D55E00"
PALETTE = (BLUE, ORANGE, GREEN, RED, "#CC79A7", "#56B4E9", "#000000", "#F0E442")
INK, MUTED, FAINT = "#222222", "#6B6B6B", "#E3E3E3"

_STYLE: dict[str, Any] = {
    "axes.axisbelow": True,
    "axes.edgecolor": MUTED,
    "axes.labelcolor": INK,
    "axes.prop_cycle": cycler(color=PALETTE),
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlesize": 11,
    "font.size": 10,
    "grid.color": FAINT,
    "image.cmap": "gray",
    "legend.frameon": False,
    "svg.hashsalt": "eigenfaces",
    "text.color": INK,
    "text.parse_math": False,  # a name such as $x^2$ is a name
    "xtick.color": MUTED,
    "ytick.color": MUTED,
}
# Without a date, the same figure is the same bytes.
_METADATA: dict[str, dict[str, str | None]] = {
    "png": {"Software": SIGNATURE},
    "pdf": {"Creator": SIGNATURE, "CreationDate": None},
    "svg": {"Creator": SIGNATURE, "Date": None},
}
_style_lock = threading.RLock()  # Matplotlib's settings are global


class _NotebookFigure(Figure):
    def _repr_png_(self) -> bytes:
        """For notebooks, which by themselves show only pyplot's figures."""
        return to_bytes(self, dpi=100)


@contextmanager
def _style() -> Iterator[None]:
    with _style_lock, matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        # A character that no installed font has is drawn as a box, which says enough.
        warnings.filterwarnings("ignore", "Glyph .* missing from|Matplotlib currently does not")
        yield


@contextmanager
def drawing(width: float, height: float, *, dpi: int = 150) -> Iterator[Figure]:
    """A new figure, sized in inches, with constrained layout. Draw inside the ``with`` block."""
    with _style():
        figure = _NotebookFigure(figsize=(width, height), dpi=dpi, layout="constrained")
        yield figure
        _label_log_axes_plainly(figure)
        _make_text_drawable(figure)
        # Laid out here, once: Matplotlib draws a figure that still has an engine twice to save it.
        if figure.axes and (engine := figure.get_layout_engine()):
            engine.execute(figure)
        figure.set_layout_engine(None)


def _label_log_axes_plainly(figure: Figure) -> None:
    """Their default labels are formulas, which our style would print as typed."""
    for axes in figure.axes:
        for axis in (axes.xaxis, axes.yaxis):
            if isinstance(axis.get_major_formatter(), LogFormatterMathtext):
                axis.set_major_formatter("{x:g}")
            if isinstance(axis.get_minor_formatter(), LogFormatterMathtext):
                axis.set_minor_formatter(NullFormatter())


def _make_text_drawable(figure: Figure) -> None:
    texts = figure.findobj(Text)
    for text in texts:
        text.set_text("\n".join(map(printable, text.get_text().split("\n"))))
    if fallbacks := families_for("".join(text.get_text() for text in texts)):
        for text in texts:
            text.set_fontfamily([*text.get_fontfamily(), *fallbacks])


def format_of(path: str | os.PathLike[str]) -> str:
    """The format that a file name asks for. Call it before long work, to refuse a bad name."""
    extension = Path(path).suffix[1:].lower()
    if extension not in _METADATA:
        raise InputError(f"{path}: a figure's name must end in .png, .pdf or .svg")
    return extension


def to_bytes(figure: Figure, format: str = "png", *, dpi: float | None = None) -> bytes:
    """The figure as the content of a "png", "pdf" or "svg" file."""
    content = io.BytesIO()
    quickly: dict[str, Any] = {"pil_kwargs": {"compress_level": 3}} if format == "png" else {}
    with _style():
        figure.savefig(content, format=format, dpi=dpi, metadata=_METADATA[format], **quickly)
    return content.getvalue()


def save(figure: Figure, path: str | os.PathLike[str], *, private: bool = True) -> None:
    """Write the figure whole or not at all, in the format that the extension names.

    Most figures show people, so a new file is its owner's alone unless `private` is false.
    """
    content = to_bytes(figure, format_of(path))
    with atomic_write(path, private=private) as file:
        file.write(content)
