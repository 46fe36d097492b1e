import io
import struct

import cv2
import numpy as np
import pytest
from PIL import Image

from eigenfaces.decoding import jpeg, jpeg_markers
from eigenfaces.decoding.decode import decode, decode_colour, upright_size
from eigenfaces.errors import UnreadableImageError

RGB = np.random.default_rng(0).integers(0, 256, (99, 131, 3), np.uint8)


def encode(**options):
    Image.fromarray(RGB).save(file := io.BytesIO(), "JPEG", **options)
    return file.getvalue()


PLAIN = encode()
HALF = len(PLAIN) // 2
KINDS = {
    "plain": PLAIN,
    "progressive": encode(progressive=True),
    "restarts": encode(restart_marker_rows=1),
}


@pytest.fixture(autouse=True, params=["simplejpeg first", "Pillow alone"])
def decoder(request, monkeypatch):
    if request.param == "Pillow alone":
        monkeypatch.setattr(jpeg, "_read_ordinary", lambda *_: None)


@pytest.mark.parametrize("options", [{}, {"progressive": True}, {"subsampling": 0}])
@pytest.mark.parametrize("side", [None, 1, 12, 13, 24, 49, 50, 500])
def test_pixels_equal_those_of_pillow_at_each_scale(options, side):
    data = encode(**options)
    image = Image.open(io.BytesIO(data))
    image.draft("L", side and (side, side))
    pixels, size = decode(data, shortest_side=side)
    assert size == (131, 99)
    np.testing.assert_array_equal(pixels, np.asarray(image))


@pytest.mark.parametrize("sampling", ["411", "420", "422", "440", "444"])
def test_each_subsampling_is_read(sampling):
    factor = getattr(cv2, f"IMWRITE_JPEG_SAMPLING_FACTOR_{sampling}")
    data = cv2.imencode(".jpg", RGB, [cv2.IMWRITE_JPEG_SAMPLING_FACTOR, factor])[1].tobytes()
    np.testing.assert_array_equal(decode_colour(data), np.asarray(Image.open(io.BytesIO(data))))


@pytest.mark.parametrize(
    "data",
    [PLAIN + b"a video follows", PLAIN[:-2] + b"padding" * 9 + PLAIN[-2:]],
    ids=["trailer", "padding"],
)
def test_the_quirks_of_cameras_change_nothing(data):
    np.testing.assert_array_equal(decode(data).pixels, decode(PLAIN).pixels)


@pytest.mark.parametrize(
    "data",
    [
        PLAIN[:HALF],
        PLAIN[:HALF] + bytes(20 * HALF),
        PLAIN[:HALF] + PLAIN[-2:],
        KINDS["restarts"][: KINDS["restarts"].rindex(b"\xff\xd3")] + PLAIN[-2:],
        encode(progressive=True)[:HALF],
        encode(comment=PLAIN)[:-HALF] + bytes(20 * HALF),
    ],
    ids=[
        "cut",
        "zeros follow",
        "closed early",
        "closed at a restart",
        "progressive",
        "holds a whole thumbnail",
    ],
)
def test_a_part_of_a_photo_is_never_taken_for_the_whole(data):
    with pytest.raises(UnreadableImageError, match="cut short"):
        decode(data)


@pytest.mark.parametrize("side", [None, 12])
@pytest.mark.parametrize("lost", [1, 2])
@pytest.mark.parametrize("whole", KINDS.values(), ids=KINDS)
def test_a_photo_that_lacks_only_its_end_marker_is_read(whole, lost, side):
    for read in decode_colour, lambda data, **options: decode(data, **options).pixels:
        expected = read(whole, shortest_side=side)
        np.testing.assert_array_equal(read(whole[:-lost], shortest_side=side), expected)


@pytest.mark.parametrize("whole", KINDS.values(), ids=KINDS)
def test_a_photo_that_lacks_more_than_its_end_marker_is_refused(whole):
    for lost in range(4, 40):
        with pytest.raises(UnreadableImageError, match="cut short"):
            decode(whole[:-lost], shortest_side=12)


def test_a_progressive_photo_that_stops_between_scans_is_refused():
    whole = KINDS["progressive"]
    scans = jpeg_markers.scans(whole)
    assert len(scans) == 10
    for scan in scans[:-1]:
        for stop in scan.coded.stop, scan.coded.start - 3:
            with pytest.raises(UnreadableImageError, match="cut short"):
                decode(whole[:stop])


def test_orientation_may_stand_in_xmp():
    assert upright_size(encode(xmp=b'<x tiff:Orientation="6"/>')) == (99, 131)


def test_lossless_jpeg_is_read_at_full_size():
    frame = "ffc3 000b 08 0040 0040 01 011100"
    one_code = "ffc4 0014 00 01" + "00" * 16
    scan = "ffda 0008 01 0100 01 00 00" + "00" * (64 * 64 // 8)
    data = bytes.fromhex(f"ffd8 {frame} {one_code} {scan} ffd9")
    for side in None, 8:
        np.testing.assert_array_equal(
            decode(data, shortest_side=side).pixels, np.full((64, 64), 128)
        )


def video(seed):
    """Compressed data holds every pair of bytes, JPEG's markers among them."""
    noise = np.random.default_rng(seed).bytes(20_000)
    return b"\0\0\0\x18ftypmp42" + noise + b"\xff\xc3" + noise + b"\xff\xd9"


@pytest.mark.parametrize("side", [None, 12])
@pytest.mark.parametrize("whole", KINDS.values(), ids=KINDS)
def test_a_motion_photo_is_read_only_if_no_piece_is_missing(whole, side):
    expected = decode(whole, shortest_side=side).pixels
    for seed in range(20):
        np.testing.assert_array_equal(decode(whole + video(seed), shortest_side=side)[0], expected)
        start = len(whole) * (10 + seed) // 40
        for damaged in whole[:start], whole[:start] + whole[start + 1000 :], whole[: -50 - seed]:
            with pytest.raises(UnreadableImageError, match="damaged or cut short"):
                decode(damaged + video(seed), shortest_side=side)


def test_the_orientation_of_a_200_megapixel_photo_is_read():
    exif = Image.Exif()
    exif[274] = 6
    data = bytearray(encode(exif=exif))
    struct.pack_into(">HH", data, data.index(b"\xff\xc0") + 5, 12240, 16320)
    assert upright_size(bytes(data)) == (12240, 16320)
