import csv
import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageDraw

from eigenfaces.faces.crops import common_size, cut
from eigenfaces.faces.detection import refine
from eigenfaces.faces.edges import WINDOW, edge_descriptors
from eigenfaces.faces.filters import resampled
from eigenfaces.faces.framing import FACE_SIZE, Framing
from eigenfaces.faces.patch import Pose
from eigenfaces.faces.search import detect


@pytest.fixture
def orl(orl_folder):
    def photo(person, number=1, scale=1.0):
        image = Image.open(orl_folder / f"s{person}/{number}.pgm")
        return image.resize((round(92 * scale), round(112 * scale)), Image.Resampling.BICUBIC)

    return photo


def faces_in(image, **options):
    return cut([image], Framing(FACE_SIZE, True), **options)[0]


def scene(size, *placed):
    canvas = Image.linear_gradient("L").resize(size).point(lambda level: 60 + level // 3)
    for image, corner in placed:
        canvas.paste(image, corner)
    return canvas


def holds(box, x, y):
    return box[0] < x < box[0] + box[2] and box[1] < y < box[1] + box[3]


def gap(a, b):
    first, second = edge_descriptors(resampled(np.stack([a.pixels, b.pixels]), (WINDOW, WINDOW)))
    return np.linalg.norm(first - second)


def class_photo(orl, size, rows):
    """The picture and the middle of each face, for rows of (scale, people)."""
    placed, middles, top = [], [], 20
    for scale, people in rows:
        for place, person in enumerate(people):
            left = round((place + 0.5) * size[0] / len(people) - 46 * scale)
            placed.append((orl(person, 6, scale), (left, top)))
            middles.append((left + 46 * scale, top + 62 * scale))
        top += round(125 * scale)
    return scene(size, *placed), middles


@pytest.mark.parametrize(
    ("size", "rows"),
    [
        ((1920, 1080), [(0.33, range(1, 17)), (0.7, range(17, 29)), (1.7, range(29, 35))]),
        ((4000, 3000), [(0.9, range(1, 13)), (9, [13])]),
        ((4000, 3000), [(1.7, range(1, 7))]),
    ],
)
def test_every_face_of_a_class_photo_is_found_with_no_option(orl, size, rows):
    photo, middles = class_photo(orl, size, rows)
    boxes = [crop.box for crop in faces_in(photo)]
    assert [sum(holds(box, *middle) for box in boxes) for middle in middles] == [1] * len(boxes)


def test_real_group_photos(shared):
    folder = shared / "data/groups"
    found = {path.name: faces_in(path) for path in folder.glob("*.jpg")}
    with open(folder / "boxes.csv", newline="") as file:
        faces = [(image, *map(int, box)) for image, *box in list(csv.reader(file))[1:]]
    hits = [
        any(holds(crop.box, x + width / 2, y + height / 2) for crop in found[image])
        for image, x, y, width, height in faces
    ]
    assert sum(hits) >= 17
    assert sum(map(len, found.values())) <= 19


@pytest.mark.parametrize("quarters", [1, 2, 3])
def test_faces_that_lie_sideways_are_boxed_in_the_picture_as_stored(orl, quarters):
    photo, _ = class_photo(orl, (600, 360), [(0.5, range(1, 7)), (1.5, [7])])
    upright, turned = faces_in(photo), faces_in(np.rot90(photo, quarters))
    assert len(upright) == len(turned) == 7
    assert gap(upright[0], turned[0]) < 0.2 * gap(upright[0], upright[1])
    for x, y, width, height in (crop.box for crop in upright):
        mark = np.zeros((360, 600), bool)
        mark[y + height // 2, x + width // 2] = True
        [(row, column)] = np.argwhere(np.rot90(mark, quarters))
        assert any(holds(crop.box, column, row) for crop in turned)


def test_a_tight_crop_on_its_side_is_a_face(orl):
    turned = [faces_in(np.rot90(orl(person, 7), 1 + person % 3))[0] for person in range(1, 13)]
    for person, crop in enumerate(turned, 1):
        assert gap(crop, faces_in(orl(person, 7))[0]) < 0.4 * gap(crop, turned[person - 2])


def test_a_dim_frame_has_the_faces_of_the_bright_one(orl):
    photo, _ = class_photo(orl, (640, 480), [(0.5, range(1, 9)), (2, [9, 10])])
    bright, dim = (
        sorted(crop.box for crop in faces_in(each))
        for each in (photo, photo.point(lambda level: round(level / 10)))
    )
    assert len(bright) == 10
    np.testing.assert_allclose(dim, bright, atol=6)


def test_a_known_pose_is_refined_without_a_scan(orl):
    pixels = np.asarray(scene((500, 300), (orl(1, 6, 1.5), (40, 60))))
    [[face]] = detect([pixels])
    nearby, elsewhere = refine(
        pixels, [face.pose.moved(0.15 - 0.1j, 0.1 + 0.15j), Pose(380 + 150j, 60)]
    )
    assert nearby.passed and not elsewhere.passed
    assert face.pose.distance(nearby.pose) < 0.01
    assert refine(pixels, []) == []


def test_a_mirror_image_gets_the_mirrored_pose(orl):
    pixels = np.asarray(orl(1, 7))
    [[face], [other]] = detect([pixels, pixels[:, ::-1].copy()])
    mirrored = Pose(92 - other.pose.centre.conjugate(), other.pose.axis.conjugate())
    assert face.pose.distance(mirrored) < 0.005
    assert other.yaw == pytest.approx(-face.yaw, abs=0.01)


def test_each_face_of_a_group_is_found_and_the_prominent_one_is_first(orl):
    corners = [(20, 30), (640, 40), (30, 440), (660, 430)]
    placed = [(orl(number + 2, scale=0.9), corner) for number, corner in enumerate(corners)]
    group = scene((800, 600), (orl(1, scale=2.2), (300, 170)), *placed)
    crops = faces_in(group)
    assert len(crops) == 5
    assert holds(crops[0].box, 400, 300)
    for x, y in corners:
        assert any(holds(crop.box, x + 41, y + 55) for crop in crops[1:])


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
    y, x = np.indices((400, 600))
    mortar = (y % 24 < 4) | ((x + y // 24 % 2 * 30) % 60 < 4)
    wall = (np.where(mortar, 190, 90) + random.normal(0, 12, y.shape)).astype(np.uint8)
    for picture in page, landscape, wall, noise, np.full((90, 90), 128, np.uint8):
        assert [crop.box for crop in faces_in(picture)] == [None]


@settings(max_examples=25)
@given(st.integers(1, 70), st.integers(1, 70), st.sampled_from([1, 1, 200]), st.booleans())
def test_any_shape_gives_a_crop_of_the_size(height, width, stretch, detect):
    pixels = np.random.default_rng(0).integers(0, 256, (height, width * stretch), np.uint8)
    [crop] = cut([pixels], Framing((20, 24), detect))[0][:1]
    assert (crop.pixels.shape, crop.pixels.dtype) == ((24, 20), np.uint8)


@pytest.mark.parametrize("shape", [(60, 70_000), (70_000, 60)])
def test_a_very_narrow_picture_takes_little_memory(shape):
    tracemalloc.start()
    [crop] = faces_in(np.full(shape, 128, np.uint8))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert crop.box is None and peak < 100e6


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
