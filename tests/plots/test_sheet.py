from itertools import pairwise

import numpy as np

from eigenfaces.plots.sheet import Tile, draw_sheet

NAMES = ["Bill_Clinton", "Arnold_Schwarzenegger", "Gloria Macapagal Arroyo", "MOHAMMED_WAHAB"]


def titles_of(names):
    figure = draw_sheet([Tile(np.zeros((9, 8)), name) for name in names], 4)
    titles = [text for text in figure.axes[0].texts if text.get_text()]
    boxes = [title.get_window_extent() for title in titles]
    assert all(left.x1 < right.x0 for left, right in pairwise(boxes))
    assert all(box.x0 >= 0 and box.y1 <= figure.bbox.y1 for box in boxes)
    return [title.get_text() for title in titles]


def test_ordinary_names_are_whole_and_keep_to_their_tiles():
    assert titles_of(NAMES) == [
        "Bill_Clinton",
        "Arnold_\nSchwarzenegger",
        "Gloria\nMacapagal\nArroyo",
        "MOHAMMED_WAHAB",
    ]


def test_a_name_without_end_is_cut():
    assert all("…" in title for title in titles_of(["a_very_long_name" * 8, "x" * 99]))
