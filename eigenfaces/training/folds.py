"""Deal photos into folds: some to train on, some of known people and some of strangers.

The deal follows the photos' content, so no name of a person or a file can change a result.
"""

import hashlib
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from eigenfaces.faces.duplicates import duplicate_groups, miniatures
from eigenfaces.faces.framing import Framing
from eigenfaces.methods.matching import FOLDS
from eigenfaces.training.gallery import Gallery


class Fold(NamedTuple):
    """Rows of one list of photos."""

    train: np.ndarray
    known: np.ndarray  # other photos of the people in `train`
    strangers: np.ndarray


class Deal(NamedTuple):
    """n photos, shuffled. A photo stays with its duplicates, or each would vouch for the other."""

    order: np.ndarray  # (n,) the rows, person by person
    person: np.ndarray  # (n,) the turn of each photo's person, from 0
    group: np.ndarray  # (n,) the turn of its duplicate group among that person's, from 0
    groups: np.ndarray  # (n,) how many that person has

    @property
    def weights(self) -> np.ndarray:
        """(n,) a photo and its duplicates share a weight of 1."""
        places = self.person * self.groups.max() + self.group
        _, group, sizes = np.unique(places, return_inverse=True, return_counts=True)
        return 1 / sizes[group]

    def held_out(self, share: float) -> np.ndarray:
        """(n,) about this share of each person's photos: at least one, but never the only one."""
        return self.group < np.minimum(np.maximum(np.rint(share * self.groups), 1), self.groups - 1)

    def folds(self, with_strangers: bool = True, apart: bool = False) -> list[Fold]:
        """Folds that test each photo once as a known face, unless it is its person's only.

        `with_strangers`, every person is also away for one fold, and their photos are its
        strangers. If those are to be `apart` from the known faces, their folds are extra ones.
        """
        away = self.person % FOLDS
        tested = (away + self.group) % FOLDS
        if not with_strangers:
            away[:] = -1
        elif apart:
            away += FOLDS
        else:
            tested = (away + 1 + self.group % (FOLDS - 1)) % FOLDS
        tested[self.groups == 1] = -1
        folds = [
            Fold(
                np.flatnonzero((tested != fold) & (away != fold)),
                self.order[tested[self.order] == fold],
                self.order[away[self.order] == fold],
            )
            for fold in range(2 * FOLDS)
        ]
        return [fold for fold in folds if 0 < len(fold.train) < len(self.order)]


def deal_gallery(gallery: Gallery, framing: Framing) -> Deal:
    return deal(gallery.labels, gallery.digests, miniatures(gallery.crops, framing))


def deal(people: np.ndarray, digests: Sequence[bytes], small: np.ndarray, seed: int = 0) -> Deal:
    """Of n photos, each with a number for its person, and its crop's digest and miniature."""
    by_content = np.array(sorted(range(len(people)), key=lambda row: (people[row], digests[row])))
    each_person = np.split(by_content, np.flatnonzero(np.diff(people[by_content])) + 1)
    groups = duplicate_groups(small, each_person)
    shuffled = [hashlib.sha256(b"%d" % seed + content).digest() for content in digests]
    dealt: dict[int, dict[int, list[int]]] = {}
    for row in sorted(range(len(digests)), key=shuffled.__getitem__):
        dealt.setdefault(people[row], {}).setdefault(groups[row], []).append(row)
    # Those who can be tested come together, so that they are spread evenly over the folds.
    in_turn = sorted(dealt.values(), key=lambda own: len(own) > 1)
    places = np.array(
        [
            (row, person, group, len(own))
            for person, own in enumerate(in_turn)
            for group, rows in enumerate(own.values())
            for row in rows
        ]
    )
    return Deal(places[:, 0], *places[np.argsort(places[:, 0]), 1:].T)
