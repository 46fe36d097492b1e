import io

import numpy as np
import pytest
from PIL import Image, ImageEnhance, ImageOps

from eigenfaces.faces.crops import cut
from eigenfaces.faces.duplicates import UNMOVED, duplicate_groups, duplicates_in, miniatures
from eigenfaces.faces.framing import HEAD, Framing

WHOLE = Framing((92, 112), False)


def saved_again(picture, scale=1):
    resized = picture.resize([round(scale * side) for side in picture.size])
    resized.save(content := io.BytesIO(), "JPEG", quality=75)
    return content.getvalue()


EDITS = {
    "saved again": saved_again,
    "smaller": lambda picture: saved_again(picture, 0.8),
    "mirrored": ImageOps.mirror,
    "brightened": lambda picture: ImageEnhance.Brightness(picture).enhance(1.3),
    "shadows lifted": lambda picture: picture.point(lambda level: 255 * (level / 255) ** 0.7),
    "cropped": lambda picture: picture.crop((4, 5, 88, 107)),
    "next frame": lambda picture: picture.rotate(1, Image.Resampling.BICUBIC, translate=(2, 1)),
}


def miniatures_of(images, framing=WHOLE):
    return miniatures(np.stack([faces[0].pixels for faces in cut(images, framing)]), framing)


def groups_of(images, framing=WHOLE):
    return duplicate_groups(miniatures_of(images, framing), [np.arange(len(images))])


@pytest.mark.parametrize("framing", [WHOLE, HEAD], ids=["whole", "aligned"])
@pytest.mark.parametrize("edit", EDITS.values(), ids=EDITS)
def test_a_copy_joins_its_original_and_other_photos_stay_apart(orl, edit, framing):
    pictures = list(map(Image.open, orl(range(1, 11), [1, 2, 4])[0]))
    groups = groups_of([*pictures, *map(edit, pictures)], framing)
    assert len(set(groups[:30])) >= 29 and np.mean(groups[30:] == groups[:30]) >= 0.9


@pytest.mark.parametrize("edit", EDITS)
def test_a_move_is_told_from_other_edits(orl, edit):
    pictures = list(map(Image.open, orl(range(1, 11), [1])[0]))
    small = miniatures_of([*pictures, *map(EDITS[edit], pictures)])
    found = duplicates_in(small, [(np.arange(10, 20), np.arange(10))])
    assert {each.movement > UNMOVED for each in found.values()} == {
        edit in ("cropped", "next frame")
    }


def test_each_set_is_searched_on_its_own(orl):
    small = miniatures_of(orl([1], [1])[0] * 4)
    assert duplicate_groups(small, [np.array([2, 0]), np.array([1, 3])]).tolist() == [2, 1, 2, 1]


def test_flat_pictures_and_noise_are_no_duplicates():
    noise = np.random.default_rng(0).integers(0, 256, (2, 64, 64), np.uint8)
    dark = np.random.default_rng(0).integers(0, 4, (2, 160, 160), np.uint8)
    flat = np.full((2, 64, 64), 9, np.uint8)
    assert groups_of([*noise, *dark, *flat]).tolist() == list(range(6))


def test_one_scene_with_another_small_face_is_no_duplicate(orl):
    scenes = []
    for path in orl([1, 2], [1])[0]:
        scenes.append(Image.open(orl([3], [1])[0][0]).resize((368, 448)))
        scenes[-1].paste(Image.open(path), (140, 170))
    assert groups_of(scenes).tolist() == [0, 1]
