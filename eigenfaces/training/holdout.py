"""Trials of a gallery against itself: hold some people and photos out, and ask who they are."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from eigenfaces.methods.matching import FOLDS, Matcher, Ranking
from eigenfaces.system.parallel import Progress

_RANKS = 3  # a photo's own person is looked for among so many of the nearest
_PAIRED = 24  # photos a fold that are compared with each other
_PROBES_AT_ONCE = 256


class Trials(NamedTuple):
    """One entry for each of m held-out photos, and the distances of some pairs of them."""

    rows: np.ndarray  # (m,) in the gallery
    stranger: np.ndarray  # (m,) whether its whole person was held out
    own: np.ndarray  # (m,) its remoteness from its person; infinite if they are not among the near
    other: np.ndarray  # (m,) and from the nearest other person
    other_photo: np.ndarray  # (m,) the row of that person's nearest photo
    barred: np.ndarray  # (m,) whether it would get no name, however near
    pairs: np.ndarray  # (q, 2) rows of photos of different people
    pair_distances: np.ndarray  # (q,)

    @classmethod
    def joined(cls, parts: list["Trials"]) -> "Trials":
        rows, flags, distances = np.zeros(0, np.intp), np.zeros(0, bool), np.zeros(0)
        none = cls(rows, flags, distances, distances, rows, flags, rows.reshape(0, 2), distances)
        return cls(*map(np.concatenate, zip(none, *parts, strict=True)))


def cross_validate(
    matcher: Matcher, vectors: np.ndarray, shots: np.ndarray, progress: Progress
) -> Trials:
    """Try each photo once as a stranger's, and once as a known person's if it has companions.

    A shot's photos are held out together, or each would vouch for the other.
    """
    parts: list[Trials] = []
    for number, (kept, held) in enumerate(_folds(matcher, shots)):
        progress("Setting the threshold", number, FOLDS)
        parts.append(_try(matcher, vectors, kept, held, whole=True))
        if sum(part.stranger.sum() for part in parts) >= matcher.ENOUGH_TRIALS:
            break
    return Trials.joined(parts)


def try_single_shots(matcher: Matcher, vectors: np.ndarray, shots: np.ndarray) -> Trials:
    """How people with one photo fare: everyone keeps one shot, and their others are tried."""
    kept, held = np.flatnonzero(shots == 0), np.flatnonzero(shots > 0)
    return _try(matcher, vectors, kept, _thinned(held, matcher.ENOUGH_TRIALS), whole=False)


def _try(
    matcher: Matcher, vectors: np.ndarray, kept: np.ndarray, held: np.ndarray, whole: bool
) -> Trials:
    """With `whole`, a known person counts as if none of their photos had been held out."""
    labels, fold = matcher.labels, matcher.for_trial(vectors, kept)
    held = _thinned(held, 3 * matcher.ENOUGH_TRIALS)
    batches = np.split(held, range(_PROBES_AT_ONCE, len(held), _PROBES_AT_ONCE))
    ranking = Ranking.joined(fold.rank(vectors[rows], _RANKS) for rows in batches)
    photos, remoteness = kept[ranking.photos], ranking.remoteness
    is_own = labels[photos] == labels[held, None]
    own, others = np.where(is_own, remoteness, np.inf), np.where(is_own, np.inf, remoteness)
    own = own.min(axis=1)
    is_stranger = ~np.isin(labels[held], labels[kept])
    if whole:
        own = matcher.with_all_photos(own, labels[held], kept)
    other_photo = photos[np.arange(len(held)), others.argmin(axis=1)]

    paired = _thinned(held, _PAIRED)
    different = labels[paired][:, None] < labels[paired]
    pairs = paired[np.argwhere(different)], fold.between(vectors[paired])[different]
    return Trials(held, is_stranger, own, others.min(axis=1), other_photo, ranking.barred, *pairs)


def _thinned(rows: np.ndarray, most: int) -> np.ndarray:
    return rows[:: -(-len(rows) // most)]


def _folds(matcher: Matcher, shots: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """The rows that are kept and held out. As many people as the method needs always stay."""
    labels = matcher.labels
    as_stranger = labels % FOLDS
    as_known = (as_stranger + 1 + shots % (FOLDS - 1)) % FOLDS
    as_known[np.maximum.reduceat(shots, matcher.bounds[:-1])[labels] == 0] = -1
    if len(matcher.counts) <= matcher.FEWEST_PEOPLE:
        as_stranger[:] = -1
    for fold in range(FOLDS):
        held = (as_stranger == fold) | (as_known == fold)
        if held.any():
            yield np.flatnonzero(~held), np.flatnonzero(held)
