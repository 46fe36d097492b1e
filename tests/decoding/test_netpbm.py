import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from eigenfaces.decoding.decode import decode
from eigenfaces.errors import UnreadableImageError

PIXELS = np.array([[10, 13, 32], [35, 10, 255]], np.uint8)  # line ends, a space and a #
FILE = b"P5\n3 2\n255\n" + PIXELS.tobytes()


@pytest.mark.parametrize(
    "data",
    [
        FILE,
        FILE + b"\n",
        FILE + FILE,
        FILE.replace(b"\n", b"\r\n", 3),
        FILE.replace(b"\n", b" ", 3),
        FILE.replace(b"\n", b"\n# made in 2020\n", 2),
        b"P2 3 2 255 10 13 32 35 10 255",
        b"P6 3 2 255\n" + PIXELS.repeat(3).tobytes(),
        b"P5 3 2 1020\n" + (PIXELS.astype(int) * 4).astype(">u2").tobytes(),
    ],
)
def test_each_way_to_write_a_picture_gives_its_pixels(data):
    np.testing.assert_array_equal(decode(data).pixels, PIXELS)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (FILE[:-1], "cut short"),
        (b"P5 3", "cut short"),
        (b"P5 3 2 0\n123456", "damaged"),
        (b"P5 3 2 1020\n123456", "cut short"),
        (b"P5 0 2 255\n", "no pixels"),
        (FILE.replace(b"\n", b"\r\n"), "line ends"),
    ],
)
def test_damage_is_named(data, cause):
    with pytest.raises(UnreadableImageError, match=cause):
        decode(data)


PIECES = [b" ", b"\n", b"\r\n", b"#", b"0", b"1", b"2", b"255", b"65535", b"-", b"9" * 12]


@given(st.sampled_from(b"123456f"), st.lists(st.sampled_from(PIECES), max_size=12), st.binary())
def test_any_header_gives_a_picture_or_one_line(kind, pieces, rest):
    try:
        picture = decode(b"P%c 2 " % kind + b"".join(pieces) + rest)
        assert picture.pixels.shape[::-1] == picture.size
    except UnreadableImageError as error:
        assert "\n" not in str(error)
