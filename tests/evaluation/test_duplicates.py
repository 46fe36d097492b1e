"""One photo is one photo, to `train`, `evaluate`, `group` and the lesson alike."""

import pytest
from PIL import Image, ImageEnhance, ImageOps

from eigenfaces import evaluate, explain, group, train

EDITS = {
    "brightened": lambda picture: ImageEnhance.Brightness(picture).enhance(1.3),
    "next frame": lambda picture: picture.rotate(1, Image.Resampling.BICUBIC, translate=(2, 1)),
    "mirrored": ImageOps.mirror,
    "smaller": lambda picture: picture.resize([round(0.8 * side) for side in picture.size]),
}


def with_copies(paths, names, *edits):
    pictures = [Image.open(path) for path in paths]
    copies = [EDITS[edit](picture) for edit in edits for picture in pictures]
    return pictures + copies, names * (1 + len(edits))


def test_copies_and_bursts_do_not_raise_cross_validation(orl):
    paths, names = orl(range(1, 13), [1, 2])
    plain = evaluate(paths, names, method="classic")
    result = evaluate(*with_copies(paths, names, "brightened", "next frame"), method="classic")
    assert result.rates["rank1"].photos == 72 - len(result.skipped) >= 48
    assert result.rank1 <= plain.rank1 + 0.05 < 1
    assert "held out together" in result.notes[-1]


@pytest.mark.parametrize("method", ["robust", "classic"])
@pytest.mark.parametrize("edit", EDITS)
def test_one_photo_and_its_copy_cannot_be_measured(orl, edit, method):
    photos = with_copies(*orl(range(1, 21), [1]), edit)
    result = evaluate(*photos, method=method)
    assert result.rank1 is None and "copies and bursts aside" in result.notes[0]
    assert train(*photos, method=method).estimate.known_photos == 0


def test_a_given_test_loses_its_retouched_copies_and_is_told_of_the_moved(orl):
    paths, names = orl([1, 2], [1, 2])
    copies, labels = with_copies(paths, names, "brightened", "next frame")
    result = evaluate(paths, names, test=copies[4:], test_labels=labels[4:], method="classic")
    assert (len(result.skipped), result.rates["rank1"].photos) == (4, 4)
    assert "flatter the rates: 4." in result.notes[-1]


def test_yale_has_ten_copies_and_its_other_poses_are_kept(shared):
    skipped = evaluate(shared / "data/yale", method="classic").skipped
    assert sum("the same photo" in each.reason for each in skipped) == 10


def test_a_lesson_holds_a_photo_out_together_with_its_copy(orl):
    photos = explain(
        *with_copies(*orl([1, 2], [1, 2, 3]), "brightened"), detect=False
    ).workings.photos
    held = [int(example.split()[-1]) for example in photos.probes.examples]  # "s1/image 7"
    assert len(held) == 4 and len({number % 6 for number in held}) == 2


@pytest.mark.parametrize("edit", ["smaller", "mirrored"])
def test_each_photo_again_makes_no_more_groups(protocol, edit):
    known, strangers = (protocol("lfw-test-photos", part)[0] for part in ("train", "strangers"))
    paths = known[:28] + strangers[:25]
    plain, twice = group(paths), group(with_copies(paths, [], edit)[0])
    assert len(twice.groups) == len(plain.groups) >= 4
