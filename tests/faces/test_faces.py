import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageDraw

from eigenfaces.faces.crops import common_size, cut
from eigenfaces.faces.framing import FACE_SIZE, Framing
from eigenfaces.methods.features import gabor_features


@pytest.fixture
def orl(shared):
    def photo(person, number=1, scale=1.0):
        image = Image.open(shared / f"data/orl/s{person}/{number}.pgm")
        return image.resize((round(92 * scale), round(112 * scale)), Image.Resampling.BICUBIC)

    return photo


def faces_in(image, **options):
    return cut([image], Framing(FACE_SIZE, True), every_face=True, **options)[0]


def scene(size, *placed):
    canvas = Image.linear_gradient("L").resize(size).point(lambda level: 60 + level // 3)
    for image, corner in placed:
        canvas.paste(image, corner)
    return canvas


def holds(box, x, y):
    return box[0] < x < box[0] + box[2] and box[1] < y < box[1] + box[3]


def gap(a, b):
    first, second = gabor_features(np.stack([a.pixels, b.pixels])).astype(float)
    return np.linalg.norm(first - second)


def test_each_face_of_a_group_is_found_and_the_prominent_one_is_first(orl):
    corners = [(20, 30), (640, 40), (30, 440), (660, 430)]
    placed = [(orl(number + 2, scale=0.9), corner) for number, corner in enumerate(corners)]
    group = scene((800, 600), (orl(1, scale=2.2), (300, 170)), *placed)
    crops = faces_in(group)
    assert len(crops) == 5
    assert holds(crops[0].box, 400, 300)
    for x, y in corners:
        assert any(holds(crop.box, x + 41, y + 55) for crop in crops[1:])
    [learned] = cut([group], Framing(FACE_SIZE, True))[0]
    assert np.array_equal(learned.pixels, crops[0].pixels)


@pytest.mark.parametrize("scale", [4, 1.5])
def test_a_small_face_off_centre_in_twelve_megapixels(orl, tmp_path, scale):
    scene((4000, 3000), (orl(1, scale=scale), (3300, 400))).save(tmp_path / "large.jpg")
    [crop] = faces_in(tmp_path / "large.jpg")
    assert holds(crop.box, 3300 + 46 * scale, 400 + 60 * scale)
    assert gap(crop, faces_in(orl(1))[0]) < 0.6 * gap(crop, faces_in(orl(2))[0])


def test_a_face_that_fills_the_height_does_not_hide_its_neighbours(orl):
    row = scene(
        (300, 84), *((orl(n + 1).crop((0, 28, 92, 112)), (4 + 100 * n, 0)) for n in range(3))
    )
    assert len(faces_in(row)) == 3


def test_a_small_turned_face_in_a_large_photo(shared):
    photo = Image.open(shared / "data/lfw/John_Bolton/John_Bolton_0008.jpg").resize((900, 900))
    [crop] = faces_in(scene((4000, 3000), (photo, (2700, 300))))
    assert holds(crop.box, 3150, 750)


def test_min_face_sets_the_smallest_face_that_is_looked_for(orl):
    photo = scene((1000, 1000), (orl(1, scale=4), (300, 250)), (orl(2, scale=0.6), (40, 40)))
    assert len(faces_in(photo)) == 2
    assert len(faces_in(photo, min_face=100)) == 1
    assert faces_in(orl(1), min_face=200)[0].box is None


@pytest.mark.parametrize("tilt", [-30, -12, 12, 30])
def test_alignment_undoes_a_tilt(orl, tilt):
    photo = scene((400, 400), (orl(6, scale=2), (108, 88)))
    upright, tilted = faces_in(photo)[0], faces_in(photo.rotate(tilt, Image.Resampling.BICUBIC))[0]
    assert gap(upright, tilted) < 0.45 * gap(upright, faces_in(orl(7))[0])


def test_a_crop_does_not_depend_on_its_batch(orl):
    photos = [orl(person, 7) for person in range(1, 20)]
    together = cut(photos, Framing(FACE_SIZE, True))
    for photo, [crop] in zip(photos, together, strict=True):
        assert np.array_equal(crop.pixels, faces_in(photo)[0].pixels)


def test_dark_tight_crops_are_faces(shared):
    paths = sorted(shared.glob("data/yaleb/*/*A[+-]1[12]0E+00.pgm"))
    found = [crops[0].box is not None for crops in cut(paths, Framing(FACE_SIZE, True))]
    assert len(found) > 30
    assert np.mean(found) > 0.95


def test_pictures_of_no_face_have_no_box():
    random = np.random.default_rng(0)
    page = Image.new("L", (400, 300), 255)
    ImageDraw.Draw(page).multiline_text((8, 8), "Minutes of the meeting\n" * 9, 0, font_size=28)
    hills = np.cumsum(random.normal(size=400))[None] + np.arange(-150, 150)[:, None] > 0
    landscape = np.where(hills, random.normal(70, 15, hills.shape), 210).astype(np.uint8)
    noise = random.integers(0, 256, (200, 200), np.uint8)
    for picture in page, landscape, noise, np.full((90, 90), 128, np.uint8):
        assert [crop.box for crop in faces_in(picture)] == [None]


@settings(max_examples=25)
@given(st.integers(1, 70), st.integers(1, 70), st.sampled_from([1, 1, 200]), st.booleans())
def test_any_shape_gives_a_crop_of_the_size(height, width, stretch, detect):
    pixels = np.random.default_rng(0).integers(0, 256, (height, width * stretch), np.uint8)
    [crop] = cut([pixels], Framing((20, 24), detect))[0][:1]
    assert (crop.pixels.shape, crop.pixels.dtype) == ((24, 20), np.uint8)


def test_whole_frames_are_cut_to_shape_and_never_stretched():
    y, x = np.indices((100, 300))
    disc = np.where(np.hypot(x - 149.5, y - 49.5) < 30, 255, 0).astype(np.uint8)
    [crop] = cut([disc], Framing((40, 50), False))[0]
    bright = crop.pixels > 127
    assert bright.any(axis=0).sum() == bright.any(axis=1).sum() == 30
    assert crop.box == (110, 0, 80, 100)


def test_the_common_size_is_the_middle_one_unless_very_large():
    def blank(width, height):
        return np.zeros((height, width), np.uint8)

    assert common_size([blank(10, 12), blank(92, 112), blank(300, 200)]) == (92, 112)
    assert common_size([blank(4000, 3000)]) == (209, 157)
