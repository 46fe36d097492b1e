"""Trials of a gallery against itself: hold some people and photos out, and ask who they are."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from eigenfaces.methods import METHODS
from eigenfaces.methods.matching import Matcher, Ranking
from eigenfaces.methods.method import Vectors
from eigenfaces.settings import Settings
from eigenfaces.system.parallel import Progress

FOLDS = 5
_ENOUGH = 3000  # strangers' photos, after which no more folds are run
_ENOUGH_REFITTED = 1000  # and after which no more folds get a PCA of their own
_MOST_PIXELS_REFITTED = 300  # photos
_PAIRED = 24  # photos a fold that are compared with each other
_PROBES_AT_ONCE = 256


class Trials(NamedTuple):
    """One entry for each of m held-out photos, and the distances of some pairs of them."""

    rows: np.ndarray  # (m,) in the gallery
    stranger: np.ndarray  # (m,) whether its whole person was held out
    nearest: np.ndarray  # (m,) the row of the photo that it was matched with
    remoteness: np.ndarray  # (m,)
    barred: np.ndarray  # (m,) whether it would get no name, however near
    pairs: np.ndarray  # (q, 2) rows of photos of different people
    pair_distances: np.ndarray  # (q,)


def hold_out(matcher: Matcher, vectors: Vectors, settings: Settings, progress: Progress) -> Trials:
    """Try each photo once as a stranger's, and once as a known person's if it has companions."""
    labels = matcher.labels
    no_rows, no_flags, no_distances = np.zeros(0, np.intp), np.zeros(0, bool), np.zeros(0)
    no_pairs = no_rows.reshape(0, 2)
    parts = [Trials(no_rows, no_flags, no_rows, no_distances, no_flags, no_pairs, no_distances)]
    tried, own_pca = 0, _needs_own_pca(matcher, settings)
    for number, (kept, held) in enumerate(_folds(matcher, matcher.FEWEST_PEOPLE)):
        progress("Setting the threshold", number, FOLDS)
        held = _thinned(held, 2 * _ENOUGH)
        refit = own_pca and tried < _ENOUGH_REFITTED
        fold = _refitted(matcher, vectors, kept, settings) if refit else matcher.restricted(kept)
        ranking = Ranking.joined(
            fold.rank(vectors[rows][:], 1) if refit else _rank_own(matcher, fold, vectors, rows)
            for rows in np.split(held, range(_PROBES_AT_ONCE, len(held), _PROBES_AT_ONCE))
        )
        stranger = ~np.isin(labels[held], labels[kept])
        paired = _thinned(held, _PAIRED)
        different = labels[paired][:, None] < labels[paired]
        pairs = paired[np.argwhere(different)], fold.between(vectors[paired][:])[different]
        nearest = kept[ranking.photos[:, 0]]
        parts.append(Trials(held, stranger, nearest, ranking.remoteness, ranking.barred, *pairs))
        tried += int(stranger.sum())
        if tried >= _ENOUGH:
            break
    return Trials(*map(np.concatenate, zip(*parts, strict=True)))


def _needs_own_pca(matcher: Matcher, settings: Settings) -> bool:
    """A PCA that keeps every component gains nothing by seeing a photo. Nor, to speak of, does
    the coarse PCA of many photos' pixels; sharing it only makes the threshold a little stricter."""
    n = len(matcher.labels)
    assert matcher.residuals is not None
    lossless = matcher.residuals.max() <= 1e-4 * matcher.space.total_variance
    return not lossless and (bool(METHODS[settings.method].features) or n <= _MOST_PIXELS_REFITTED)


def _refitted(matcher: Matcher, vectors: Vectors, kept: np.ndarray, settings: Settings) -> Matcher:
    k = len(matcher.space.variances)
    if not METHODS[
        settings.method
    ].features:  # or its photos would lie nearer to face space than ours do
        k = round(k * len(kept) / len(matcher.labels))
    settings = replace(settings, components=max(k, 1), variance=None, min_eigenvalue=None)
    labels = np.unique(matcher.labels[kept], return_inverse=True)[1]
    return matcher.fit(vectors[kept], labels, settings.choice_of_k())


def _thinned(rows: np.ndarray, most: int) -> np.ndarray:
    return rows[:: -(-len(rows) // most)]


def _rank_own(matcher: Matcher, fold: Matcher, vectors: Vectors, rows: np.ndarray) -> Ranking:
    assert matcher.residuals is not None
    probes = vectors[rows][:].astype(np.float32)
    return fold.rank_projected(probes, matcher.space.scores[rows], matcher.residuals[rows], 1)


def _folds(matcher: Matcher, fewest: int) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """The rows that are kept and held out. The `fewest` people always stay."""
    labels, people = matcher.labels, len(matcher.counts)
    place = np.arange(len(labels)) - matcher.bounds[labels]
    as_stranger = labels % FOLDS
    as_known = (as_stranger + 1 + place % (FOLDS - 1)) % FOLDS
    as_known[matcher.counts[labels] == 1] = -1
    if people <= fewest:
        as_stranger[:] = -1
    for fold in range(FOLDS):
        held = (as_stranger == fold) | (as_known == fold)
        if held.any():
            yield np.flatnonzero(~held), np.flatnonzero(held)
