import io

import numpy as np
import pytest
from PIL import Image

from eigenfaces.evaluation.copies import Thumbnails
from eigenfaces.sources.listing import find_photos


def originals(images):
    thumbnails, rows = Thumbnails(images), np.arange(len(images))
    return [thumbnails.original(row, rows < row) for row in rows]


@pytest.mark.parametrize(("scale", "quality"), [(1, 95), (1, 75), (0.5, 75), (1.7, 85)])
def test_a_photo_saved_again_or_resized_is_a_copy(people, scale, quality):
    paths = sorted(people("faces", ["ada"], 2, size=(120, 160)).glob("*/*"))
    with Image.open(paths[1]) as picture:
        copy = picture.resize((round(120 * scale), round(160 * scale)))
    copy.save(content := io.BytesIO(), "JPEG", quality=quality)
    assert originals([*paths, content.getvalue()]) == [None, None, 1]


def test_a_small_copy_of_a_large_jpeg_of_an_odd_size_is_a_copy():
    picture = Image.fromarray(np.random.default_rng(0).integers(0, 256, (5, 5), np.uint8))
    large, small = io.BytesIO(), io.BytesIO()
    picture.resize((2801, 2081)).save(large, "JPEG")
    picture.resize((400, 297)).save(small, "JPEG")
    assert originals([large.getvalue(), small.getvalue()]) == [None, 0]


def test_one_scene_with_another_small_face_is_no_copy():
    scene = np.tile(np.linspace(40, 200, 320), (320, 1)).astype(np.uint8)
    other = scene.copy()
    other[100:120, 100:120] += 4
    assert originals([scene, other]) == [None, None]


def test_dark_photos_are_not_copies_of_each_other():
    dark = np.random.default_rng(0).integers(0, 4, (2, 160, 160), np.uint8)
    assert originals([*dark, dark[0].copy()]) == [None, None, 0]


def test_yale_has_ten_copies_and_its_other_poses_are_kept(shared):
    found = originals([photo.path for photo in find_photos(shared / "data/yale").photos])
    assert sum(row is not None for row in found) == 10


def test_the_next_frame_of_a_video_is_no_copy(shared):
    frames = [shared / f"data/faces96/42/rscoop.{number}.jpg" for number in (4, 5, 6)]
    assert originals(frames) == [None] * 3
