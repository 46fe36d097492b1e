import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from eigenfaces.decoding.bit_depth import to_8_bit

RAMP = np.arange(256).reshape(16, 16)


@given(st.integers(0, 250), st.integers(2, 256), st.integers(1, 257))
def test_a_widened_picture_comes_back_however_faint(low, levels, step):
    picture = np.minimum(low + RAMP % levels, 255)
    if picture.max() * step > 255:  # else it is as well a picture that was not widened
        assert (to_8_bit((picture * step).astype(np.uint16)) == picture).all()


@pytest.mark.parametrize(
    "values",
    [np.rint(RAMP * 4095 / 255), RAMP * 3 + 30000, RAMP - 128, RAMP / 127.5 - 1, RAMP * 1e12],
    ids=["12 bits", "narrow band", "signed", "-1 to 1", "huge"],
)
def test_other_ranges_fill_the_8_bits(values):
    assert (to_8_bit(values) == RAMP).all()


def test_a_filter_may_overshoot():
    assert to_8_bit(np.array([[-0.1, 0.2, 1.1]])).tolist() == [[0, 51, 255]]


@pytest.mark.filterwarnings("error", "ignore::ResourceWarning")
@given(
    arrays.arrays(arrays.integer_dtypes() | arrays.unsigned_integer_dtypes(), (2, 3))
    | arrays.arrays(float, (2, 3), elements=st.floats(-1e300, 1e300))
    | arrays.arrays(bool, (2, 3))
)
def test_brighter_never_becomes_darker(values):
    pixels = to_8_bit(values).ravel()[values.argsort(None)]
    assert (np.diff(pixels.astype(int)) >= 0).all()
