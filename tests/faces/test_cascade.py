import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from eigenfaces.faces import proposals
from eigenfaces.faces.cascade import STRIDE, WINDOW, face_windows, pattern_planes
from eigenfaces.faces.prior import prior


@settings(max_examples=15)
@given(st.integers(11, 24), st.integers(11, 24), st.integers(0, 99))
def test_the_sums_over_a_picture_are_those_of_each_window_alone(rows, columns, seed):
    random = np.random.default_rng(seed)
    pixels = random.integers(0, 256, (2 * rows, 2 * columns), np.uint8)
    places, ends = prior()["places"], prior()["ends"]
    tables = random.integers(-50, 51, (len(places), 256), np.int16)
    cascade = {"places": places, "ends": ends, "tables": tables, "thresholds": -ends}

    def passes(top, left):
        planes = pattern_planes(pixels[top : top + WINDOW, left : left + WINDOW].copy())
        sums = tables[np.arange(len(tables)), planes[tuple(places.T)]].cumsum()
        return all(sums[ends - 1] >= -ends)

    tops, lefts = range(0, 2 * rows - WINDOW, STRIDE), range(0, 2 * columns - WINDOW + 1, STRIDE)
    expected = [[top, left] for top in tops for left in lefts if passes(top, left)]
    assert face_windows(pixels, cascade).tolist() == expected


@pytest.mark.parametrize("tilt", [0, 30, 90])
def test_a_sheet_in_strips_gives_the_guesses_of_the_whole(monkeypatch, tilt):
    pixels = np.random.default_rng(0).integers(0, 256, (150, 200), np.uint8)
    lenient = prior() | {"thresholds": prior()["thresholds"] - 3 * prior()["ends"]}
    whole = proposals.scan(pixels, 24, [tilt], lenient)
    monkeypatch.setattr(proposals, "_LARGEST_SHEET", 5000)
    assert whole and proposals.scan(pixels, 24, [tilt], lenient) == whole
