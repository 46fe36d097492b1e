"""Thresholds for the methods on pixels, from how near a few held-out strangers came.

The constants were chosen on the public sets.
"""

import math

import numpy as np

FEWEST_PEOPLE = 6  # to measure a threshold on
_TAIL = 0.2  # the nearest share of the strangers, to which a curve is fitted
_PRIOR_WORTH = 20  # photos
_WORTH_OF_A_PERSON = 3  # photos at most, since one person's photos tell much the same
_HIDING_LOOK_ALIKES = 12  # so many people are held to half the rate
_DOUBT = 1.25  # how far one photo may overstate the strangers' distance, as a share of it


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
        doubt = _DOUBT / min(len(distances) / 2, people + 1) if people > 2 else 1
        return max(min(prior, nearest), nearest * (1 - doubt) * min(rate / 0.01, 1) ** 0.1)
    # Few people hide the rare look-alike, so they are held to a lower rate; but one look-alike
    # pair must not bend the curve below both the prior and every stranger that was seen.
    measured = threshold_for(distances, rate * people / (people + _HIDING_LOOK_ALIKES))
    measured = max(measured, min(prior, 0.99 * float(np.quantile(distances, rate, method="lower"))))
    worth = min(len(distances), _WORTH_OF_A_PERSON * people)
    trust = worth / (worth + _PRIOR_WORTH)
    return min(measured, trust * measured + (1 - trust) * prior)
