"""What a model will do with new photos like those that it learned, by its trials."""

import numpy as np

from eigenfaces.methods.matching import Matcher
from eigenfaces.methods.tails import FEWEST_PEOPLE
from eigenfaces.records import Estimate
from eigenfaces.training.folds import Deal
from eigenfaces.training.holdout import Trials, try_single_photos

_LARGEST_ERROR = 0.062  # a standard error, so that nine rates in ten are right to 10 points
_WORTH_OF_A_PERSON = 4  # photos, when their rate must stand for other people's
# Photos that fare no better than this, from chance (0) to always right (1), are not of one person.
_INCOHERENT, _FEWEST_TO_TELL = 0.35, 8


def expect(
    matcher: Matcher,
    vectors: np.ndarray,
    dealt: Deal,
    trials: Trials,
    strangers: np.ndarray,
    threshold: float,
) -> Estimate:
    """Each person counts once, however many photos they have. `strangers` (m,) marks the trials
    that tell of false accepts."""
    people = len(matcher.counts)
    let_in = ((trials.other < threshold) & ~trials.rejected)[strangers]
    measures_strangers = people >= FEWEST_PEOPLE and len(let_in) > 0
    singles = float(np.mean(dealt.groups[matcher.bounds[:-1]] == 1))
    right, named, weights = outcomes = _outcomes(matcher, trials, threshold)
    tried, chance = len(weights), 1 / people
    incoherent = tried >= _FEWEST_TO_TELL and weights @ named < _INCOHERENT
    if people > 1:
        incoherent &= weights @ right < chance + _INCOHERENT * (1 - chance)

    worth = np.inf
    if tried and singles:  # they cannot be tried, so the others stand in, with one photo each
        alone = _outcomes(matcher, try_single_photos(matcher, vectors, dealt), threshold)
        right, named, weights = np.hstack([outcomes, alone])
        weights *= np.where(np.arange(len(weights)) < tried, 1 - singles, singles)
        worth = _WORTH_OF_A_PERSON * people * (1 - singles) / singles**2
    return Estimate(
        accuracy=_rate(right, weights, worth) if people > 1 else None,
        known_accepted=_rate(named, weights, worth),
        false_accept=float(let_in.mean()) if measures_strangers else None,
        known_photos=tried,
        stranger_photos=len(let_in),
        from_prior=people < FEWEST_PEOPLE,
        incoherent=bool(incoherent),
    )


def _outcomes(matcher: Matcher, trials: Trials, threshold: float) -> np.ndarray:
    """(3, m) for each known photo: its person is nearest; is named; its weight, of 1 in all."""
    known = ~trials.stranger
    right = (trials.own < trials.other)[known]
    named = right & ((trials.own < threshold) & ~trials.rejected)[known]
    people = matcher.labels[trials.rows[known]]
    _, places, counts = np.unique(people, return_inverse=True, return_counts=True)
    return np.array([right, named, 1 / (counts[places] * len(counts))])


def _rate(successes: np.ndarray, weights: np.ndarray, most_worth: float) -> float | None:
    """The weighted mean, if the trials are enough to trust it."""
    if len(weights) == 0:
        return None
    rate, worth = float(np.average(successes, weights=weights)), 1 / (weights @ weights)
    worth = min(worth, most_worth)
    doubted = (rate * worth + 1) / (worth + 2)  # Laplace's rule: 5 of 5 is not yet always
    return rate if doubted * (1 - doubted) / worth <= _LARGEST_ERROR**2 else None
