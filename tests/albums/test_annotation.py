import numpy as np
import pytest

from eigenfaces.albums.annotation import draw_faces
from eigenfaces.plots.fonts import families_for


def label(name):
    """Where the letters are white."""
    drawn = draw_faces(np.zeros((300, 400), np.uint8), [((0, 0, 200, 200), name)])
    return drawn.min(axis=2) > 200


def test_each_script_of_a_name_has_its_letters():
    if not families_for("李王"):
        pytest.skip("no Chinese font is installed")
    assert len({label(name).tobytes() for name in ("李 ש", "王 ש", "李 ת")}) == 3


def test_hebrew_runs_from_right_to_left():
    rows, columns = np.nonzero(label("לייי"))  # its first letter is the only tall one
    assert columns[rows.argmin()] > (columns.min() + columns.max()) / 2
