"""A contact sheet of the faces that a model learned."""

import math
from collections.abc import Sequence

from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from eigenfaces.arguments import texts
from eigenfaces.plots.canvas import MUTED, RED, drawing
from eigenfaces.plots.tiles import crop_shape, shortened, tallness, wrapped
from eigenfaces.training.state import Trained

MOST_CROPS = 400
_CELL, _GAP, _CAPTION, _LINE, _HEADING = 0.9, 0.08, 0.3, 0.12, 0.55  # inches
_NAME_LENGTH = 15  # characters of a line


def draw_crops(model: Trained, people: str | Sequence[str] = ()) -> Figure:
    """The first `MOST_CROPS` crops of these people, or of everyone, each over its name and file."""
    state = model.state
    state.require_matcher()
    every = state.gallery.photos(texts([people]))
    rows, gallery = every[:MOST_CROPS], state.gallery
    suspects = {(suspect.name, suspect.example) for suspect in state.suspects}
    columns = min(len(rows), 10 if len(rows) <= 150 else 20)
    height, width = crop_shape(state)
    scale = min(_CELL / width, _CELL * tallness(state) / height)
    names = {name: wrapped(name, _NAME_LENGTH) for name, *_ in rows}
    more_lines = _LINE * max(name.count("\n") for name in names.values())
    step_x, step_y = _CELL + _GAP, height * scale + _CAPTION + more_lines + _GAP
    sheet_width = max(columns, 5) * step_x + _GAP
    sheet_height = math.ceil(len(rows) / columns) * step_y + _HEADING
    margin = (sheet_width - columns * step_x) / 2

    with drawing(sheet_width, sheet_height, dpi=150 if columns <= 10 else 120) as figure:
        # One set of axes in inches: laying out hundreds of them would take many seconds.
        figure.set_layout_engine(None)
        sheet = figure.add_axes((0, 0, 1, 1), xlim=(0, sheet_width), ylim=(sheet_height, 0))
        sheet.set_axis_off()
        flagged = False
        for place, (name, example, _) in enumerate(rows):
            row = gallery.index_of(name, example)
            middle = margin + (place % columns + 0.5) * step_x
            left, top = middle - width * scale / 2, _HEADING + place // columns * step_y
            right, bottom = left + width * scale, top + height * scale
            sheet.imshow(
                gallery.crops[row], vmin=0, vmax=255, extent=(left, right, bottom, top)
            ).set_interpolation("hanning")
            file_name = shortened(example.rpartition("/")[2], 18)
            sheet.text(middle, bottom + 0.05, names[name], ha="center", va="top", size=7)
            sheet.text(
                middle, bottom + 0.25 + more_lines, file_name, ha="center", size=6, color=MUTED
            )
            if (name, example) in suspects:
                flagged = True
                frame = (left, top), right - left, bottom - top
                sheet.add_patch(Rectangle(*frame, fill=False, color=RED, linewidth=2.5))
        part = f": the first {len(rows)} of {len(every):,}" * (len(rows) < len(every))
        title = f"The faces that were learned{part}" + " (framed: may be mislabelled)" * flagged
        sheet.text(sheet_width / 2, _HEADING / 2, title, ha="center", va="center", size=11)
    return figure
