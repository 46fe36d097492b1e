"""Where a figure may be written."""

from collections.abc import Iterable

from eigenfaces.plots.canvas import format_of
from eigenfaces.plots.signature import check_picture_path

FIGURE_HELP = "the figure to write (.png, .pdf or .svg)"


def check_figure_path(path: str, inputs: Iterable[str]) -> None:
    """Refuse, before any work, a path that cannot be written or that holds something of value."""
    check_picture_path(path, inputs)
    format_of(path)
