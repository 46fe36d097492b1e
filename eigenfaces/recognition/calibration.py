"""Set the thresholds, estimate the accuracy and spot wrong labels, from held-out photos."""

import math
from collections import defaultdict
from typing import NamedTuple

import numpy as np

from eigenfaces.parallel import Progress
from eigenfaces.recognition.gallery import Gallery
from eigenfaces.recognition.holdout import FOLDS, Trials, hold_out
from eigenfaces.recognition.matching import Matcher
from eigenfaces.recognition.methods import Vectors
from eigenfaces.recognition.records import Estimate, Suspect
from eigenfaces.recognition.settings import Settings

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
    prior, verify_prior = matcher.prior_thresholds(rate)
    twins = _twins(gallery)

    def threshold_without(doubtful: list[int]) -> tuple[float, np.ndarray]:
        sound = ~np.isin(trials.rows, doubtful) & ~np.isin(trials.nearest, doubtful)
        strangers = trials.remoteness[trials.stranger & sound]
        # A stranger met only part of the gallery in a fold, and will meet all of it.
        return _blend(strangers, rate * (FOLDS - 1) / FOLDS, prior, people), strangers

    # A mislabelled photo is a stranger who matches all too well, and would spoil the threshold.
    misnamed = _misnamed(trials, labels, threshold_without(list(twins))[0])
    threshold, strangers = threshold_without([*twins, *misnamed])
    suspects = [
        Suspect(gallery.names[row], gallery.examples[row], gallery.names[other], row in twins)
        for row, other in sorted((misnamed | twins).items())
    ]

    known = ~trials.stranger
    right = labels[trials.nearest[known]] == labels[trials.rows[known]]
    estimate = Estimate(
        accuracy=_share(right) if people > 1 else None,
        known_accepted=_share(right & (trials.remoteness[known] < threshold)),
        false_accept=_share(strangers < threshold),
        known_photos=len(right),
        stranger_photos=len(strangers),
        from_prior=people < FEWEST_PEOPLE,
    )
    pairs = trials.impostor_pairs[trials.impostor_pairs > 0]
    verify_threshold = min(
        _blend(pairs, rate, verify_prior, people), matcher.VERIFY_SLACK * verify_prior
    )
    return Calibration(threshold, verify_threshold, estimate, suspects)


def threshold_for(distances: np.ndarray, rate: float) -> float:
    """The distance that lets in `rate` of the strangers whose nearest distances these are.

    A few hundred values say little about their lowest hundredth, so an exponential tail is fitted
    to the logarithms of the nearest fifth. Real tails fall off faster, which errs on the safe side.
    """
    ordered = np.sort(np.minimum(distances[distances > 0], 1e30))
    if len(ordered) == 0:
        return 0.0
    observed = float(ordered[int(rate * len(ordered))])
    count = min(math.ceil(_TAIL * len(ordered)), len(ordered) - 1)
    if rate >= _TAIL or count == 0 or rate * len(ordered) >= 20:
        return observed
    scale = float(np.log(ordered[count] / ordered[:count]).mean())
    return float(ordered[count]) * (rate / _TAIL) ** scale


def _blend(distances: np.ndarray, rate: float, prior: float, people: int) -> float:
    """Between the prior and what was measured, by how much there was to measure."""
    finite = distances[np.isfinite(distances)]
    if len(finite) <= _TAIL * len(distances):
        return prior
    if people < FEWEST_PEOPLE:
        # So few can prove the prior too loose, but too strict only by a wide margin.
        nearest = float(np.quantile(finite, rate, method="lower"))
        doubt = 1.25 / min(len(finite) / 2, people + 1) if people > 2 else 1
        return max(min(prior, nearest), nearest * (1 - doubt) * min(rate / 0.01, 1) ** 0.1)
    measured = threshold_for(distances, rate)
    worth = min(len(distances), _WORTH_OF_A_PERSON * people)
    trust = worth / (worth + _PRIOR_WORTH)
    return min(measured, trust * measured + (1 - trust) * prior)


def _misnamed(trials: Trials, labels: np.ndarray, threshold: float) -> dict[int, int]:
    """Photos that got another's name though their own person was enrolled, and whose."""
    wrong = ~trials.stranger & (labels[trials.nearest] != labels[trials.rows])
    wrong &= trials.remoteness < _CLEARLY * threshold
    return dict(zip(trials.rows[wrong].tolist(), trials.nearest[wrong].tolist(), strict=True))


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
