"""Where a figure may be written."""

import os
from collections.abc import Iterable

from eigenfaces.errors import InputError
from eigenfaces.files import check_writable
from eigenfaces.images.formats import format_of as image_format_of
from eigenfaces.plots.canvas import format_of

FIGURE_HELP = "the figure to write (.png, .pdf or .svg)"


def check_figure_path(path: str, inputs: Iterable[str]) -> None:
    """Refuse, before any work, a path that cannot be written or that holds something of value."""
    if os.path.isfile(path):
        if any(os.path.exists(each) and os.path.samefile(path, each) for each in inputs):
            raise InputError(f"{path}: is also an input; give the figure another name")
        with open(path, "rb") as file:
            head = file.read(1024)
        if head.startswith(b"PK"):
            raise InputError(f"{path}: is a model or an archive; give the figure another name")
        # `--plot *.png` makes the first photo the output, and it is then no input.
        if image_format_of(head) and b"Matplotlib" not in head:
            raise InputError(f"{path}: is a photo, not an earlier figure; choose another name")
    format_of(path)
    check_writable(path)
