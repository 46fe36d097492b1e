"""Set the thresholds, estimate the accuracy and spot wrong labels, from held-out photos."""

import math
from collections import defaultdict
from typing import NamedTuple

import numpy as np

from eigenfaces.methods.matching import Matcher
from eigenfaces.methods.method import Vectors
from eigenfaces.records import Estimate, Suspect
from eigenfaces.settings import Settings
from eigenfaces.system.parallel import Progress
from eigenfaces.training.gallery import Gallery
from eigenfaces.training.holdout import FOLDS, Trials, hold_out

FEWEST_PEOPLE = 6  # to measure a threshold on
_TAIL = 0.2  # the nearest share of the strangers, to which a curve is fitted
_CLEARLY = 0.94  # of the threshold: nearer than a mere look-alike comes
_PRIOR_WORTH = 20  # photos
_WORTH_OF_A_PERSON = 3  # photos at most, since one person's photos tell much the same


class Calibration(NamedTuple):
    threshold: float
    verify_threshold: float
    estimate: Estimate
    suspects: list[Suspect]


def calibrate(
    matcher: Matcher, gallery: Gallery, vectors: Vectors, settings: Settings, progress: Progress
) -> Calibration:
    trials = hold_out(matcher, vectors, settings, progress)
    labels, people, rate = gallery.labels, len(gallery.people), settings.false_accept
    prior, _ = matcher.prior_thresholds(rate)
    twins = _twins(gallery)

    def sound(rows: np.ndarray, others: np.ndarray, confused: dict[int, int]) -> np.ndarray:
        """Which comparisons are not between two people whom a wrong label has mixed up."""
        mixed = [(labels[row], labels[other]) for row, other in confused.items()]
        codes = [a * people + b for pair in mixed for a, b in (pair, pair[::-1])]
        return ~np.isin(labels[rows] * people + labels[others], codes)

    def threshold_without(confused: dict[int, int]) -> tuple[float, np.ndarray]:
        strangers = trials.stranger & sound(trials.rows, trials.nearest, confused)
        # A stranger met only part of the gallery in a fold, and will meet all of it.
        share = rate * (FOLDS - 1) / FOLDS
        return blend(trials.remoteness[strangers], share, prior, people), strangers

    # A mislabelled photo makes two people match all too well, which would spoil the threshold.
    confused = _too_alike(trials, matcher) | twins
    confused = _misnamed(trials, labels, max(threshold_without(confused)[0], prior), confused)
    threshold, strangers = threshold_without(confused)
    suspects = [
        Suspect(gallery.names[row], gallery.examples[row], gallery.names[other], row in twins)
        for row, other in sorted(confused.items())
    ]

    known, named = ~trials.stranger, (trials.remoteness < threshold) & ~trials.barred
    right = labels[trials.nearest[known]] == labels[trials.rows[known]]
    estimate = Estimate(
        accuracy=_share(right) if people > 1 else None,
        known_accepted=_share(right & named[known]),
        false_accept=_share(named[strangers]),
        known_photos=len(right),
        stranger_photos=int(strangers.sum()),
        from_prior=people < FEWEST_PEOPLE,
    )
    pairs = trials.pair_distances[sound(trials.pairs[:, 0], trials.pairs[:, 1], confused)]
    pairs = pairs[pairs > _outlying(pairs, matcher, matcher.prior_thresholds(0.01)[1])]
    verify_threshold = verify_threshold_for(pairs, matcher, rate)
    return Calibration(threshold, verify_threshold, estimate, suspects)


def verify_threshold_for(pairs: np.ndarray, matcher: Matcher, rate: float) -> float:
    """From the distances between photos of different people."""
    _, prior = matcher.prior_thresholds(rate)
    return min(blend(pairs, rate, prior, len(matcher.counts)), matcher.VERIFY_SLACK * prior)


def threshold_for(distances: np.ndarray, rate: float) -> float:
    """The distance that lets in `rate` of the strangers whose nearest distances these are.

    A few hundred values say little about their lowest hundredth, so an exponential tail is fitted
    to the logarithms of the nearest fifth. Real tails fall off faster, which errs on the safe side.
    """
    ordered = np.sort(distances[distances > 0])
    if len(ordered) == 0:
        return 0.0
    observed = float(ordered[int(rate * len(ordered))])
    count = min(math.ceil(_TAIL * len(ordered)), len(ordered) - 1)
    if rate >= _TAIL or count == 0 or rate * len(ordered) >= 20:
        return observed
    scale = float(np.log(ordered[count] / ordered[:count]).mean())
    return float(ordered[count]) * (rate / _TAIL) ** scale


def blend(distances: np.ndarray, rate: float, prior: float, people: int) -> float:
    """Between the prior and what was measured, by how much there was to measure."""
    distances = distances[np.isfinite(distances)]
    if len(distances) == 0:
        return prior
    if people < FEWEST_PEOPLE:
        # So few can prove the prior too loose, but too strict only by a wide margin.
        nearest = float(np.quantile(distances, rate, method="lower"))
        doubt = 1.25 / min(len(distances) / 2, people + 1) if people > 2 else 1
        return max(min(prior, nearest), nearest * (1 - doubt) * min(rate / 0.01, 1) ** 0.1)
    # Few people hide the rare look-alike, so they are held to a lower rate; but one look-alike
    # pair must not bend the curve below both the prior and every stranger that was seen.
    measured = threshold_for(distances, rate * people / (people + 12))
    measured = max(measured, min(prior, 0.99 * float(np.quantile(distances, rate, method="lower"))))
    worth = min(len(distances), _WORTH_OF_A_PERSON * people)
    trust = worth / (worth + _PRIOR_WORTH)
    return min(measured, trust * measured + (1 - trust) * prior)


def _outlying(distances: np.ndarray, matcher: Matcher, prior: float) -> float:
    """Nearer than this, two of these strangers must be one person."""
    return matcher.OUTLYING * max(float(np.median(distances)) if len(distances) else 0, prior)


def _too_alike(trials: Trials, matcher: Matcher) -> dict[int, int]:
    """Photos without companions that are far nearer to another's than strangers ever come."""
    limit = _outlying(
        trials.remoteness[trials.stranger], matcher, matcher.prior_thresholds(0.01)[0]
    )
    alike = ~np.isin(trials.rows, trials.rows[~trials.stranger]) & ~trials.barred
    alike &= trials.remoteness < limit
    return dict(zip(trials.rows[alike].tolist(), trials.nearest[alike].tolist(), strict=True))


def _misnamed(
    trials: Trials, labels: np.ndarray, threshold: float, found: dict[int, int]
) -> dict[int, int]:
    """Add the photos that clearly match another person, and better than their own; and whose."""
    own, known = labels[trials.nearest] == labels[trials.rows], ~trials.stranger
    to_own = np.zeros(len(labels))  # stays 0 for a photo without companions
    to_own[trials.rows[known]] = np.where(own, trials.remoteness, np.inf)[known]
    limit = np.minimum(to_own[trials.rows], _CLEARLY * threshold)
    wrong = ~own & ~trials.barred & (trials.remoteness < limit)
    misnamed = dict(found)
    for trial in sorted(np.flatnonzero(wrong), key=trials.remoteness.__getitem__):
        row, nearest = int(trials.rows[trial]), int(trials.nearest[trial])
        if nearest not in misnamed:  # or that photo is the one at fault
            misnamed.setdefault(row, nearest)
    return misnamed


def _twins(gallery: Gallery) -> dict[int, int]:
    """Photos that are also filed under another name, and one such copy of each."""
    rows_of: dict[bytes, list[int]] = defaultdict(list)
    for row, crop in enumerate(gallery.crops):
        rows_of[crop[len(crop) // 2].tobytes()].append(row)  # a sieve; equality is tested below
    twins = {}
    for rows in (rows for rows in rows_of.values() if len(rows) > 1):
        first: dict[bytes, int] = {}
        for row in rows:
            other = first.setdefault(gallery.crops[row].tobytes(), row)
            if gallery.names[other] != gallery.names[row]:
                twins[row], twins[other] = other, row
    return twins


def _share(flags: np.ndarray) -> float | None:
    return float(flags.mean()) if len(flags) else None
