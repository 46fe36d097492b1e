"""Spot the photos that are filed under a wrong name."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from eigenfaces.methods.matching import Matcher
from eigenfaces.records import Suspect
from eigenfaces.training.gallery import Gallery
from eigenfaces.training.holdout import Trials

_CLEARLY = 0.94  # of the threshold: nearer than a mere look-alike comes
_FEWEST_TO_OUTVOTE = 3  # photos of a person, among which one can be called the odd one


class Doubts(NamedTuple):
    """What may be wrong with a gallery's names."""

    suspects: Sequence[Suspect] = ()
    namesakes: Sequence[tuple[str, str]] = ()  # two names that plainly are one person
    mixed: Sequence[str] = ()  # names that plainly are two people


def outlying(distances: np.ndarray, matcher: Matcher, prior: float) -> float:
    """Nearer than this, two of these strangers must be one person."""
    return matcher.OUTLYING * max(float(np.median(distances)) if len(distances) else 0, prior)


def too_alike(trials: Trials, matcher: Matcher) -> dict[int, int]:
    """Photos without companions that are far nearer to another's than strangers ever come."""
    limit = outlying(trials.other[trials.stranger], matcher, matcher.prior_thresholds(0.01)[0])
    alike = ~np.isin(trials.rows, trials.rows[~trials.stranger]) & ~trials.rejected
    alike &= trials.other < limit
    return dict(zip(trials.rows[alike].tolist(), trials.other_photo[alike].tolist(), strict=True))


def misnamed(
    trials: Trials, photos: int, threshold: float, found: dict[int, int]
) -> dict[int, int]:
    """Add the photos that clearly match another person, and better than their own; and whose.

    A wrong photo also draws its true person's others to it. Of two that meet so, the one at fault
    is the one that is less like its own person.
    """
    known = ~trials.stranger
    has_own = np.isin(trials.rows, trials.rows[known])
    to_own = np.full(photos, threshold)  # for a photo without companions, or untried
    to_own[trials.rows[known]] = trials.own[known]

    def at_fault(row: int, other: int) -> tuple[int, int]:
        return (other, row) if to_own[other] > to_own[row] else (row, other)

    wrong = has_own & ~trials.rejected
    wrong &= trials.other < np.minimum(to_own[trials.rows], _CLEARLY * threshold)
    blamed = dict(sorted(at_fault(*pair) for pair in found.items()))
    for trial in sorted(np.flatnonzero(wrong), key=trials.other.__getitem__):
        row, nearest = at_fault(int(trials.rows[trial]), int(trials.other_photo[trial]))
        if nearest not in blamed:
            blamed.setdefault(row, nearest)
    return blamed


def one_person(trials: Trials, labels: np.ndarray, threshold: float) -> list[tuple[int, int]]:
    """Pairs of people of whom most photos match the other, and nearly as well as their own."""
    own = np.full(len(labels), _CLEARLY * threshold)
    known = ~trials.stranger & (trials.own < threshold)
    own[trials.rows[known]] = trials.own[known]
    near = ~trials.rejected & (trials.other < (own[trials.rows] + _CLEARLY * threshold) / 2)
    matches = set(zip(trials.rows[near], labels[trials.other_photo[near]], strict=True))
    votes = Counter((int(labels[row]), int(other)) for row, other in matches)
    tried = Counter(labels[np.unique(trials.rows)].tolist())
    mostly = {pair for pair, count in votes.items() if 2 * count > tried[pair[0]]}
    return sorted((a, b) for a, b in mostly if a < b and (b, a) in mostly)


def odd_ones(trials: Trials, matcher: Matcher, threshold: float) -> list[int]:
    """Photos that are unlike their person's others, while most of those do match."""
    known = ~trials.stranger
    rows, own = trials.rows[known], trials.own[known]
    odd: list[int] = []
    for person in np.unique(matcher.labels[rows[own >= threshold]]):
        theirs = matcher.labels[rows] == person
        if theirs.sum() >= _FEWEST_TO_OUTVOTE and (usual := np.median(own[theirs])) < threshold:
            odd += rows[theirs & (own > max(matcher.unlike(usual), threshold))].tolist()
    return odd


def twins_in(gallery: Gallery) -> dict[int, int]:
    """Photos that are also filed under another name, and one such copy of each."""
    first: dict[bytes, int] = {}
    twins = {}
    for row, content in enumerate(gallery.digests):
        if gallery.names[other := first.setdefault(content, row)] != gallery.names[row]:
            twins[row], twins[other] = other, row
    return twins
