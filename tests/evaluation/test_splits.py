from collections import Counter

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from eigenfaces.evaluation.splits import FEW_PEOPLE, cross_validation


def names_of(counts):
    return [f"p{person}" for person, count in enumerate(counts) for _ in range(count)]


@given(st.lists(st.integers(1, 12), min_size=2, max_size=30), st.integers(0, 99))
def test_each_photo_is_tested_once_in_each_role_and_never_trained_on_then(counts, seed):
    names = names_of(counts)
    folds = cross_validation(names, range(len(names)), None, seed)
    for fold in folds:
        assert sorted(np.concatenate(fold)) == list(range(len(names)))
        enrolled = {names[row] for row in fold.train}
        assert enrolled >= {names[row] for row in fold.known}
        assert enrolled.isdisjoint(names[row] for row in fold.strangers)
        if len(counts) < FEW_PEOPLE and len(fold.known):
            assert len(enrolled) == len(counts)
    testable = [row for row, name in enumerate(names) if Counter(names)[name] > 1]
    assert sorted(row for fold in folds for row in fold.known) == testable
    assert sorted(row for fold in folds for row in fold.strangers) == list(range(len(names)))


def test_given_strangers_are_tested_once_and_nobody_is_held_out():
    names = [*names_of([3] * 12), "x", "x", "", ""]
    folds = cross_validation(names, range(36), range(36, 40), 0)
    assert sorted(row for fold in folds for row in fold.strangers) == [36, 37, 38, 39]
    assert all(len({names[row] for row in fold.train}) == 12 for fold in folds)


def test_the_seed_decides_the_folds():
    def known(seed):
        return cross_validation(names_of([5] * 12), range(60), None, seed)[0].known.tolist()

    assert known(1) == known(1) != known(2)
