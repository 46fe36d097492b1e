"""Deal photos into folds: some to train on, some of known people and some of strangers."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

FOLDS = 5
FEW_PEOPLE = 10  # with fewer, naming a face is noticeably easier while one of them is away


class Fold(NamedTuple):
    """Rows of one list of photos."""

    train: np.ndarray
    known: np.ndarray  # other photos of the people in `train`
    strangers: np.ndarray


def cross_validation(
    names: Sequence[str],
    rows: Iterable[int],
    strangers: Iterable[int] | None,
    seed: int,
    shots: np.ndarray | None = None,
) -> list[Fold]:
    """Folds that test each photo in `rows` once as a known face, unless it is its person's only.

    `shots` (n,) gives each photo a row whose place in the folds it shares, by default its own.

    Each of the given `strangers` is tested once too. Without them, every person is away for one
    fold, and their photos are its strangers. With few people, those folds are extra ones.
    """
    random = np.random.default_rng(seed)
    shots = np.arange(len(names)) if shots is None else shots
    people = _shuffled_people(names, (row for row in rows if shots[row] == row), random)
    people.sort(key=lambda photos: len(photos) > 1)  # spreads those who can be tested
    tested, away = np.full((2, len(names)), -1)
    usable = np.zeros(len(names), bool)
    for turn, photos in enumerate(people):
        usable[photos] = True
        if strangers is None:
            away[photos] = turn % FOLDS + FOLDS * (len(people) < FEW_PEOPLE)
        if len(photos) > 1:
            present = [fold for fold in random.permutation(FOLDS) if fold != away[photos[0]]]
            tested[random.permutation(photos)] = np.resize(present, len(photos))
    for turn, photos in enumerate(_shuffled_people(names, strangers or (), random)):
        away[photos] = turn % FOLDS
    usable, tested, away = usable[shots], tested[shots], away[shots]

    folds = [
        Fold(
            np.flatnonzero(usable & (tested != fold) & (away != fold)),
            np.flatnonzero(tested == fold),
            np.flatnonzero(away == fold),
        )
        for fold in range(2 * FOLDS)
    ]
    return [fold for fold in folds if len(fold.train) and len(fold.known) + len(fold.strangers)]


def _shuffled_people(
    names: Sequence[str], rows: Iterable[int], random: np.random.Generator
) -> list[list[int]]:
    """The rows of each person. A photo without a name is a person of its own."""
    photos: dict[str | int, list[int]] = defaultdict(list)
    for row in rows:
        photos[names[row] or row].append(row)
    people = list(photos.values())
    return [people[index] for index in random.permutation(len(people))]
