"""Set the thresholds, estimate the accuracy and spot wrong labels, from held-out photos."""

from typing import NamedTuple

import numpy as np

from eigenfaces.methods.matching import Matcher
from eigenfaces.records import Estimate, Suspect
from eigenfaces.system.parallel import Progress
from eigenfaces.training.expectations import expect
from eigenfaces.training.folds import Deal
from eigenfaces.training.gallery import Gallery
from eigenfaces.training.holdout import cross_validate
from eigenfaces.training.suspects import (
    Doubts,
    misnamed,
    odd_ones,
    one_person,
    outlying,
    too_alike,
    twins_in,
)


class Calibration(NamedTuple):
    threshold: float
    verify_threshold: float
    estimate: Estimate
    doubts: Doubts


def calibrate(
    matcher: Matcher,
    gallery: Gallery,
    vectors: np.ndarray,
    dealt: Deal,
    rate: float,
    progress: Progress,
) -> Calibration:
    """`rate` is the share of strangers' photos that may get a name."""
    trials = cross_validate(matcher, vectors, dealt, progress)
    labels, people = gallery.labels, len(gallery.people)

    def sound(rows: np.ndarray, others: np.ndarray, confused: dict[int, int]) -> np.ndarray:
        """Which comparisons are not between two people whom a wrong label has mixed up."""
        mixed = [(labels[row], labels[other]) for row, other in confused.items()]
        codes = [a * people + b for pair in mixed for a, b in (pair, pair[::-1])]
        return ~np.isin(labels[rows] * people + labels[others], codes)

    def threshold_without(confused: dict[int, int]) -> tuple[float, np.ndarray]:
        strangers = trials.stranger & sound(trials.rows, trials.other_photo, confused)
        return matcher.threshold(rate, trials.other[strangers]), strangers

    # A mislabelled photo makes two people match all too well, which would spoil the threshold.
    twins = twins_in(gallery)
    confused = too_alike(trials, matcher) | twins
    loosest = max(threshold_without(confused)[0], matcher.prior_thresholds(rate)[0])
    confused = misnamed(trials, len(gallery), loosest, confused) | twins
    threshold, strangers = threshold_without(confused)

    pairs = trials.pair_distances[sound(trials.pairs[:, 0], trials.pairs[:, 1], confused)]
    pairs = pairs[pairs > outlying(pairs, matcher, matcher.prior_thresholds(0.01)[1])]
    looks_like: dict[int, str | None] = dict.fromkeys(odd_ones(trials, matcher, threshold))
    looks_like |= {row: gallery.names[other] for row, other in confused.items()}
    namesakes = [
        (gallery.people[a], gallery.people[b]) for a, b in one_person(trials, labels, loosest)
    ]
    suspects = [
        Suspect(*gallery.keys[row], like, row in twins)
        for row, like in sorted(looks_like.items())
        if row in twins or tuple(sorted((gallery.names[row], like or ""))) not in namesakes
    ]
    return Calibration(
        threshold,
        matcher.verify_threshold(rate, pairs),
        expect(matcher, vectors, dealt, trials, strangers, threshold),
        Doubts(suspects, namesakes),
    )
