from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import eigenfaces
from eigenfaces.faces.duplicates import digest, miniatures
from eigenfaces.faces.framing import Framing
from eigenfaces.training.folds import deal

galleries = st.lists(st.integers(1, 8), min_size=2, max_size=14)


def photos_of(counts):
    people = np.repeat(np.arange(len(counts)), counts)
    return people, np.random.default_rng(0).integers(1, 256, (len(people), 24, 24), np.uint8)


def dealt(people, crops, seed=0):
    return deal(people, list(map(digest, crops)), miniatures(crops, Framing((24, 24), False)), seed)


@given(galleries, st.integers(0, 99), st.booleans())
def test_each_photo_is_tested_once_in_each_role_and_never_trained_on_then(counts, seed, apart):
    people, crops = photos_of(counts)
    folds = dealt(people, crops, seed).folds(apart=apart)
    for fold in folds:
        assert sorted(np.concatenate(fold)) == list(range(len(people)))
        enrolled = set(people[fold.train])
        assert enrolled >= set(people[fold.known])
        assert enrolled.isdisjoint(people[fold.strangers])
        if apart and len(fold.known):
            assert len(enrolled) == len(counts)
    testable = [row for row, person in enumerate(people) if counts[person] > 1]
    assert sorted(row for fold in folds for row in fold.known) == testable
    assert sorted(row for fold in folds for row in fold.strangers) == list(range(len(people)))


@given(galleries, st.integers(0, 99))
def test_neither_names_nor_order_change_the_folds(counts, seed):
    people, crops = photos_of(counts)
    random = np.random.default_rng(seed)
    names, order = random.permutation(len(counts)), random.permutation(len(people))
    shuffled = dealt(names[people][order], crops[order]).folds()
    for plain, other in zip(dealt(people, crops).folds(), shuffled, strict=True):
        assert plain.known.tolist() == order[other.known].tolist()
        assert plain.strangers.tolist() == order[other.strangers].tolist()


def test_without_strangers_nobody_is_held_out():
    people, crops = photos_of([3] * 12)
    folds = dealt(people, crops).folds(with_strangers=False)
    assert [(len(set(people[f.train])), len(f.strangers)) for f in folds] == [(12, 0)] * 5


def test_the_seed_decides_the_folds():
    def known(seed):
        return dealt(*photos_of([5] * 12), seed).folds()[0].known.tolist()

    assert known(1) == known(1) != known(2)


def test_duplicates_stay_together_and_share_a_weight():
    people, crops = photos_of([4, 3])
    crops[1] = crops[0, :, ::-1] // 2 + 1
    both = dealt(people, crops)
    assert both.weights.tolist() == [0.5, 0.5, 1, 1, 1, 1, 1]
    assert all((0 in part) == (1 in part) for fold in both.folds() for part in fold)


def test_a_share_is_held_out_but_never_an_only_photo():
    people, crops = photos_of([1, 2, 10])
    assert Counter(people[dealt(people, crops).held_out(0.2)]) == {1: 1, 2: 2}


@pytest.mark.parametrize("method", ["robust", "classic", "fisher"])
def test_renaming_a_person_changes_no_threshold_and_no_rate(orl, method):
    paths, names = orl(range(1, 13))
    renamed = [name if name != "s1" else "zz" for name in names]
    first, second = (eigenfaces.train(paths, each, method=method) for each in (names, renamed))
    assert second.threshold == pytest.approx(first.threshold, rel=1e-3)
    assert second.state.verify_threshold == pytest.approx(first.state.verify_threshold, rel=1e-3)
    assert second.estimate.known_accepted == pytest.approx(first.estimate.known_accepted)
    before, after = (eigenfaces.evaluate(paths, each, method=method) for each in (names, renamed))
    assert before.known_accepted == after.known_accepted
