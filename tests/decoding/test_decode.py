"""Each format, mode and depth, through `decode`. Covers `codecs` and `formats` too."""

import io
import os
import struct
import subprocess
import sys
import warnings
import zlib
from concurrent.futures import ThreadPoolExecutor

import cv2
import numpy as np
import pillow_heif
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageOps

from eigenfaces.decoding.decode import decode, decode_colour, describe, upright_size
from eigenfaces.errors import UnreadableImageError
from eigenfaces.sources.listing import find_photos

pytestmark = pytest.mark.filterwarnings("error", "ignore::ResourceWarning")

Y, X = np.mgrid[:48, :64]
RGB = np.dstack([X * 4, Y * 5, 128 + 100 * np.sin(X / 9 + Y / 7)]).astype(np.uint8)
COLOUR = Image.fromarray(RGB)
GREY = np.asarray(COLOUR.convert("L"))
FORMATS = ["JPEG", "PNG", "GIF", "BMP", "TIFF", "WEBP", "JPEG2000", "AVIF", "HEIF", "PPM"]


def encode(image, kind, **options):
    file = io.BytesIO()
    if kind == "HEIF":
        pillow_heif.encode(image.mode, image.size, image.tobytes(), file, quality=90, **options)
    else:
        image.save(file, kind, **options)
    return file.getvalue()


def exif(orientation):
    tags = Image.Exif()
    tags[0x0112] = orientation
    return tags.tobytes()


def assert_shows(image, expected, tolerance=0):
    picture = decode(image)
    assert picture.size == upright_size(image) == expected.shape[::-1]
    assert picture.pixels.dtype == np.uint8
    assert picture.pixels.flags.c_contiguous
    assert np.abs(picture.pixels.astype(int) - expected).mean() <= tolerance


@pytest.mark.parametrize("kind", FORMATS)
def test_each_format_is_read_by_content(tmp_path, kind):
    data = encode(COLOUR, kind)
    for name in "Zoë 李.JPG", "no extension":
        (tmp_path / name).write_bytes(data)
        assert_shows(tmp_path / name, GREY, 3)
    assert np.abs(decode_colour(data).astype(int) - RGB).mean() < 6


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "TIFF", "WEBP", "AVIF", "HEIF"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_exif_orientation_is_applied_once(kind, orientation):
    tagged = COLOUR.copy()
    tagged.info["exif"] = exif(orientation)
    upright = np.asarray(ImageOps.exif_transpose(tagged).convert("L"))
    data = encode(COLOUR, kind, exif=exif(orientation))
    assert_shows(data, upright, 3)
    assert_shows(tagged if kind == "HEIF" else Image.open(io.BytesIO(data)), upright, 3)


def test_damaged_exif_is_no_reason_to_refuse_a_photo():
    for damaged in exif(6)[:12], b"Exif\0\0junk", exif(99):
        assert_shows(encode(COLOUR, "JPEG", exif=damaged), GREY, 2)


@pytest.mark.parametrize(
    ("mode", "kind", "tolerance"),
    [
        ("P", "PNG", 0),
        ("LA", "PNG", 0),
        ("RGBA", "PNG", 0),
        ("CMYK", "TIFF", 0),
        ("CMYK", "JPEG", 2),
        ("YCbCr", "JPEG", 2),
        ("F", "TIFF", 0),
        ("I", "TIFF", 0),
    ],
)
def test_each_mode_gives_the_plain_picture(mode, kind, tolerance):
    image = Image.fromarray(GREY).convert(mode)
    assert_shows(image, GREY, tolerance)
    assert_shows(encode(image, kind), GREY, tolerance)


@pytest.mark.parametrize("step", [1, 4, 16, 100, 256, 257])
@pytest.mark.parametrize("extension", [".png", ".tiff", ".pnm"])
@pytest.mark.parametrize("channels", [1, 3])
def test_16_bits_give_the_plain_picture_whatever_their_range(step, extension, channels):
    values = (GREY if channels == 1 else RGB[..., ::-1]).astype(np.uint16) * step
    assert_shows(cv2.imencode(extension, values)[1].tobytes(), GREY)


@pytest.mark.parametrize("white", [1, 255, 65535])
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("channels", [1, 3])
def test_floating_point_gives_the_plain_picture(white, dtype, channels):
    values = ((GREY if channels == 1 else RGB[..., ::-1]) * (white / 255)).astype(dtype)
    plain = [cv2.IMWRITE_TIFF_COMPRESSION, cv2.IMWRITE_TIFF_COMPRESSION_NONE]
    assert_shows(cv2.imencode(".tiff", values, plain)[1].tobytes(), GREY)


def test_what_a_cut_out_hides_becomes_white():
    alpha = np.where(X < 10, 0, 200).astype(np.uint8)
    assert_shows(
        encode(Image.fromarray(np.dstack([RGB, alpha])), "PNG"), np.where(alpha, GREY, 255)
    )
    assert_shows(np.dstack([RGB, 0 * alpha]), GREY)


def test_arrays_of_any_layout_are_read_and_never_shared():
    bgr = np.ascontiguousarray(RGB[..., ::-1])
    for array in RGB, bgr[..., ::-1], np.asfortranarray(RGB), GREY[..., None], GREY / 255, GREY:
        assert_shows(array, GREY)
        assert not np.shares_memory(decode(array).pixels, array)


@pytest.mark.parametrize(
    ("image", "cause"),
    [
        (b"", "the file is empty"),
        (b"<html>404</html>", "not an image in a known format"),
        (b"\0\0\0\x18ftypmp42" + bytes(99), "a video.*eigenfaces watch"),
        (b"RIFF1234AVI LIST", "a video"),
        (b"\0\0\0\1\x27\x64\0\x28", "a video"),
        (b"%PDF-1.7", "a PDF"),
        (b"\0\0\0\x18ftypcrx " + bytes(99), "RAW.*export it as a JPEG"),
        (b"II*\0\x10\0\0\0CR\2\0", "RAW"),
        ("gone.jpg", "no such file"),
        (".", "is a directory"),
        ("a\0b", "null"),
        (np.zeros((2, 8, 8)), "not one image"),
        (np.zeros((0, 8)), "no pixels"),
        (np.full((8, 8), np.nan), "NaN"),
        (np.zeros((8, 8), complex), "not real numbers"),
        (None, "NoneType is no image"),
    ],
)
def test_what_is_no_image_is_named_with_its_cause(image, cause):
    with pytest.raises(UnreadableImageError, match=cause) as caught:
        decode(image)
    assert caught.value.image == describe(image)


@pytest.mark.parametrize("kind", FORMATS)
def test_a_cut_off_file_is_refused(kind):
    data = encode(COLOUR, kind)
    for share in 0.1, 0.5, 0.9:
        with pytest.raises(UnreadableImageError, match="cut short"):
            decode(data[: int(share * len(data))])


def test_a_damaged_deep_tiff_is_reported_once(capfd):
    data = cv2.imencode(".tiff", RGB.astype(np.uint16))[1].tobytes()
    with pytest.raises(UnreadableImageError, match="damaged"):
        decode(data[:8] + bytes(100) + data[108:])
    assert not capfd.readouterr().err


SMALL_FILES = [encode(COLOUR.resize((16, 12)), kind) for kind in ("JPEG", "PNG", "BMP", "WEBP")]


@given(st.sampled_from(SMALL_FILES), st.integers(0, 700), st.binary(min_size=1, max_size=2))
def test_damage_gives_a_picture_or_one_line(data, at, new):
    at %= len(data)
    try:
        picture = decode(data[:at] + new + data[at + len(new) :])
        assert picture.pixels.shape[::-1] == picture.size
    except UnreadableImageError as error:
        assert "\n" not in str(error)


def claiming_a_billion_pixels(kind):
    data = bytearray(encode(COLOUR, kind))
    if kind == "PNG":
        struct.pack_into(">II", data, 16, 40000, 25000)
        struct.pack_into(">I", data, 29, zlib.crc32(data[12:29]))
    elif kind == "JPEG":
        struct.pack_into(">HH", data, data.index(b"\xff\xc0") + 5, 25000, 40000)
    elif kind == "BMP":
        struct.pack_into("<II", data, 18, 40000, 25000)
    elif kind == "GIF":
        struct.pack_into("<HH", data, 6, 40000, 25000)
    return bytes(data).replace(b"64 48", b"40000 25000")


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "BMP", "GIF", "PPM"])
@pytest.mark.parametrize("read", [decode, decode_colour, upright_size])
def test_a_billion_pixels_are_refused_from_the_header(kind, read):
    with pytest.raises(UnreadableImageError, match="limit of 250 megapixels"):
        read(claiming_a_billion_pixels(kind))


@pytest.mark.parametrize("kind", ["JPEG", "PNG"])
def test_100_megapixels_are_read_and_reduced(kind):
    data = encode(Image.new("L", (12500, 8000), 90), kind, compress_level=1)
    pixels, size = decode(data, shortest_side=1000)
    assert size == (12500, 8000)
    assert pixels.shape == (1000, 1563)
    assert (pixels == 90).all()


@pytest.mark.parametrize(
    "start", [b"\xff\x0a\xfa\x1f", b"\0\0\0\x0cJXL \r\n\x87\n\0\0\0\x14ftypjxl "]
)
def test_jpeg_xl_is_named_as_a_format_that_is_not_read(tmp_path, start):
    (tmp_path / "ada").mkdir()
    COLOUR.save(tmp_path / "ada/1.jpg")
    (tmp_path / "ada/2.jxl").write_bytes(start + bytes(99))
    reason = "an image in JPEG XL, a format that is not read; export it as a JPEG"
    listing = find_photos(tmp_path)
    assert len(listing.photos) == 1
    assert [skipped.reason for skipped in listing.skipped] == [reason]
    with pytest.raises(UnreadableImageError, match=reason):
        decode(tmp_path / "ada/2.jxl")


def test_a_large_picture_can_come_through_a_pipe(tmp_path):
    noise = np.random.default_rng(0).integers(0, 256, (400, 400), np.uint8)
    os.mkfifo(tmp_path / "pipe")
    with ThreadPoolExecutor() as pool:
        pool.submit((tmp_path / "pipe").write_bytes, encode(Image.fromarray(noise), "PNG"))
        assert (decode(tmp_path / "pipe").pixels == noise).all()


def test_plain_jpeg_and_pgm_load_no_heavy_library(tmp_path):
    COLOUR.save(tmp_path / "a.jpg")
    COLOUR.convert("L").save(tmp_path / "b.pgm")
    script = """
import sys
from eigenfaces.decoding import decode
from eigenfaces.sources import listing as sources
print([decode.decode(photo.path).size for photo in sources.find_queries(sys.argv[1]).photos])
print({"PIL", "cv2"} & set(sys.modules))
"""
    printed = subprocess.check_output([sys.executable, "-c", script, tmp_path], text=True)
    assert printed == "[(64, 48), (64, 48)]\nset()\n"


@pytest.mark.parametrize(
    ("name", "tags"),
    [("a.NEF", {}), ("a.tif", {50706: b"\1\4\0\0"}), ("a", {254: 1, 330: 8})],
    ids=["by its name", "DNG", "a thumbnail with further pictures"],
)
@pytest.mark.parametrize("read", [decode, upright_size])
def test_the_thumbnail_of_a_raw_file_is_not_taken_for_the_photo(tmp_path, name, tags, read):
    (tmp_path / name).write_bytes(encode(COLOUR, "TIFF", tiffinfo=tags))
    with pytest.raises(UnreadableImageError, match=r"RAW.*export it as a JPEG"):
        read(tmp_path / name)


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "TIFF"])
def test_reading_leaves_the_warnings_of_the_host_program_alone(kind):
    data = encode(COLOUR, kind, exif=exif(6))
    decode(data)  # an import may add filters of its own
    with warnings.catch_warnings(record=True, action="default") as given:
        before = list(warnings.filters)
        for _ in range(3):
            warnings.warn("once is enough", stacklevel=1)
            decode(data)
        assert warnings.filters == before
    assert len(given) == 1


@pytest.mark.parametrize("kind", ["JPEG", "BMP"])
def test_colour_can_be_reduced_too(kind):
    data = encode(COLOUR.resize((2000, 1600)), kind)
    assert decode_colour(data, shortest_side=400).shape == (400, 500, 3)


def test_a_missing_reader_is_not_blamed_on_the_file(monkeypatch):
    monkeypatch.setitem(sys.modules, "pillow_heif.as_plugin", None)
    with pytest.raises(UnreadableImageError, match=r"needs a missing package.*pillow_heif"):
        decode(encode(COLOUR, "HEIF"))
