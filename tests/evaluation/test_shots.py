import numpy as np
import pytest
from PIL import Image, ImageEnhance

from eigenfaces import evaluate, explain
from eigenfaces.evaluation.shots import UNMOVED, miniature, shots_of, twins_of

EDITS = {
    "brightened": lambda picture: ImageEnhance.Brightness(picture).enhance(1.3),
    "shadows lifted": lambda picture: picture.point(lambda level: 255 * (level / 255) ** 0.7),
    "cropped": lambda picture: picture.crop((4, 5, 88, 107)),
    "next frame": lambda picture: picture.rotate(1, Image.Resampling.BICUBIC, translate=(2, 1)),
}


def with_copies(paths, names, *edits):
    pictures = [Image.open(path) for path in paths]
    copies = [EDITS[edit](picture) for edit in edits for picture in pictures]
    return pictures + copies, names * (1 + len(edits))


def miniatures_of(pictures):
    return np.array([miniature(np.asarray(picture)) for picture in pictures])


@pytest.mark.parametrize("edit", EDITS)
def test_a_copy_joins_its_original_and_other_photos_stay_apart(orl, edit):
    pictures, names = with_copies(*orl(range(1, 11), [1, 2, 4]), edit)
    shots = shots_of(miniatures_of(pictures), names, range(60))
    assert len(set(shots[:30])) >= 29 and np.mean(shots[30:] == shots[:30]) >= 0.85
    twins = twins_of(miniatures_of(pictures), names, range(30, 60), range(30))
    assert {twin.movement > UNMOVED for twin in twins.values()} == {
        edit in ("cropped", "next frame")
    }


def test_flat_pictures_and_noise_are_no_shots_of_each_other():
    noise = np.random.default_rng(0).integers(0, 256, (2, 64, 64), np.uint8)
    pictures = np.concatenate([noise, np.full((2, 64, 64), 9, np.uint8)])
    assert shots_of(pictures, "aaaa", range(4)).tolist() == [0, 1, 2, 3]


def test_copies_and_bursts_do_not_raise_cross_validation(orl):
    paths, names = orl(range(1, 13), [1, 2])
    plain = evaluate(paths, names, method="classic")
    result = evaluate(*with_copies(paths, names, "brightened", "next frame"), method="classic")
    assert result.rates["rank1"].photos == 72
    assert result.rank1 <= plain.rank1 + 0.02 < 1
    assert "held out together" in result.notes[-1]


def test_a_person_with_one_burst_is_not_tested_against_it(orl):
    result = evaluate(*with_copies(*orl([1, 2], [1]), "next frame"), method="classic")
    assert result.rank1 is None and "copies and bursts aside" in result.notes[0]


def test_a_given_test_loses_its_retouched_copies_and_is_told_of_the_moved(orl):
    paths, names = orl([1, 2], [1, 2])
    copies, labels = with_copies(paths, names, "brightened", "next frame")
    result = evaluate(paths, names, test=copies[4:], test_labels=labels[4:], method="classic")
    assert (len(result.skipped), result.rates["rank1"].photos) == (4, 4)
    assert "flatter the rates: 4." in result.notes[-1]


def test_a_lesson_holds_a_photo_out_together_with_its_copy(orl):
    photos = explain(
        *with_copies(*orl([1, 2], [1, 2, 3]), "brightened"), detect=False
    ).workings.photos
    held = [int(example.split()[-1]) for example in photos.probes.examples]  # "s1/image 7"
    assert len(held) == 4 and len({number % 6 for number in held}) == 2
