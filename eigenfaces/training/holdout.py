"""Trials of a gallery against itself: hold some people and photos out, and ask who they are."""

from typing import NamedTuple

import numpy as np

from eigenfaces.methods.matching import Matcher
from eigenfaces.system.parallel import Progress
from eigenfaces.training.folds import Deal

_RANKS = 3  # a photo's own person is looked for among so many of the nearest
_ENOUGH_TRIALS = 600  # to measure a rate to two points
_PAIRED = 24  # photos a fold that are compared with each other


class Trials(NamedTuple):
    """One entry for each of m held-out photos, and the distances of some pairs of them."""

    rows: np.ndarray  # (m,) in the gallery
    stranger: np.ndarray  # (m,) whether its whole person was held out
    own: np.ndarray  # (m,) its total distance from its person; infinite if they are not near
    other: np.ndarray  # (m,) and from the nearest other person
    other_photo: np.ndarray  # (m,) the row of that person's nearest photo
    rejected: np.ndarray  # (m,) whether it would get no name, however near
    pairs: np.ndarray  # (q, 2) rows of photos of different people
    pair_distances: np.ndarray  # (q,)

    @classmethod
    def joined(cls, parts: list[Trials]) -> Trials:
        rows, flags, distances = np.zeros(0, np.intp), np.zeros(0, bool), np.zeros(0)
        none = cls(rows, flags, distances, distances, rows, flags, rows.reshape(0, 2), distances)
        return cls(*map(np.concatenate, zip(none, *parts, strict=True)))


def cross_validate(
    matcher: Matcher, vectors: np.ndarray, dealt: Deal, progress: Progress
) -> Trials:
    """Try each photo once as a stranger's, and once as a known person's if it has companions."""
    folds = dealt.folds(with_strangers=len(matcher.counts) > matcher.FEWEST_PEOPLE)
    parts: list[Trials] = []
    for number, fold in enumerate(folds):
        progress("Setting the threshold", number, len(folds))
        held = np.concatenate([fold.known, fold.strangers])
        parts.append(_try(matcher, vectors, fold.train, held, whole=True))
    return Trials.joined(parts)


def try_single_photos(matcher: Matcher, vectors: np.ndarray, dealt: Deal) -> Trials:
    """How people with one photo fare: everyone keeps one, and their others are tried."""
    kept, held = np.flatnonzero(dealt.group == 0), dealt.order[dealt.group[dealt.order] > 0]
    return _try(matcher, vectors, kept, _thinned(held, _ENOUGH_TRIALS), whole=False)


def _try(
    matcher: Matcher, vectors: np.ndarray, kept: np.ndarray, held: np.ndarray, whole: bool
) -> Trials:
    """With `whole`, a known person counts as if none of their photos had been held out."""
    labels, fold = matcher.labels, matcher.for_trial(vectors, kept)
    ranking = fold.rank_rows(vectors, held, _RANKS)
    photos, distances = kept[ranking.photos], ranking.total_distances
    is_own = labels[photos] == labels[held, None]
    own, others = np.where(is_own, distances, np.inf), np.where(is_own, np.inf, distances)
    own = own.min(axis=1)
    is_stranger = ~np.isin(labels[held], labels[kept])
    if whole:
        own = matcher.with_all_photos(own, labels[held], kept)
    other_photo = photos[np.arange(len(held)), others.argmin(axis=1)]

    paired = _thinned(held, _PAIRED)
    different = np.triu(labels[paired][:, None] != labels[paired])
    pairs = paired[np.argwhere(different)], fold.between(vectors[paired])[different]
    return Trials(held, is_stranger, own, others.min(axis=1), other_photo, ranking.rejected, *pairs)


def _thinned(rows: np.ndarray, most: int) -> np.ndarray:
    return rows[:: -(-len(rows) // most)]
