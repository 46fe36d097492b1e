"""The check for wrong labels, on trials that are written out."""

from types import SimpleNamespace

import numpy as np

import eigenfaces
from eigenfaces.training.holdout import Trials
from eigenfaces.training.suspects import misnamed, odd_ones, too_alike

THRESHOLD = 0.75


def trials(*entries, stranger=False):
    """Each entry is a row, its distances to its own person and to another, and the other's row."""
    rows, own, other, other_photo = map(np.array, zip(*entries, strict=True))
    never = np.zeros(len(rows), bool)
    return Trials(rows, never | stranger, own, other, other_photo, never, None, None)


def test_a_photo_is_blamed_only_if_clearly_nearer_to_another_person():
    tried = trials((0, 0.95, 0.4, 5), (1, 0.3, 0.4, 6), (2, 0.95, 0.74, 7), (5, 0.4, 0.9, 1))
    assert misnamed(tried, 8, THRESHOLD, {}) == {0: 5}


def test_a_true_photo_that_a_wrong_one_draws_is_not_blamed():
    tried = trials((0, 0.98, 0.5, 5), (5, 0.6, 0.4, 0))
    assert misnamed(tried, 8, THRESHOLD, {}) == {0: 5}


def test_an_odd_photo_needs_companions_that_match():
    matcher = SimpleNamespace(labels=np.repeat([0, 1], 4), unlike=lambda usual: usual**0.25)
    distances = [0.4, 0.45, 0.5, 0.99, 0.9, 0.95, 0.8, 0.99]
    tried = trials(*((row, own, 1, 0) for row, own in enumerate(distances)))
    assert odd_ones(tried, matcher, THRESHOLD) == [3]


def test_lone_photos_far_nearer_than_strangers_come_are_one_person():
    matcher = SimpleNamespace(OUTLYING=0.4, prior_thresholds=lambda rate: (THRESHOLD, THRESHOLD))
    nearest = [0.1, 0.95, 0.7, 0.9, 0.92]
    tried = trials(*((row, np.inf, far, 9) for row, far in enumerate(nearest)), stranger=True)
    assert too_alike(tried, matcher) == {0: 9}


def test_wrong_labels_are_found_in_every_part_of_a_large_gallery(patterns):
    images, names = patterns(range(1000), range(4))
    wrong = range(0, 4000, 200)
    for row in wrong:
        names[row] = names[row + 4]
    model = eigenfaces.train(images, names, method="classic")
    found = {(each.name, each.looks_like) for each in model.suspects}
    assert found == {(names[row], names[row + 1]) for row in wrong}
