"""A share of photos, with a confidence interval that knows one person's photos to be alike."""

from dataclasses import dataclass

import numpy as np

Z = 1.96  # 95%
# With few mistakes the data cannot show how they cluster. This correlation between photos of one
# person is assumed, with the weight of this many mistakes.
PRIOR_CORRELATION, PRIOR_WEIGHT = 0.5, 3


@dataclass(frozen=True)
class Rate:
    count: int
    photos: int
    people: int
    low: float  # the 95% confidence interval
    high: float

    @property
    def value(self) -> float:
        return self.count / self.photos


def rate_of(hits: np.ndarray, persons: np.ndarray) -> Rate | None:
    """The share of `hits` (m,) among photos of `persons` (m,); None if there are no photos.

    The interval is Wilson's, for the number of independent photos that these are worth.
    """
    if len(hits) == 0:
        return None
    _, person, sizes = np.unique(persons, return_inverse=True, return_counts=True)
    count, share = int(hits.sum()), float(hits.mean())
    worth = len(hits) / _design_effect(np.bincount(person, hits), sizes)
    centre = share + Z**2 / (2 * worth)
    half_width = Z * np.sqrt(share * (1 - share) / worth + Z**2 / (4 * worth**2))
    low, high = np.array([centre - half_width, centre + half_width]) / (1 + Z**2 / worth)
    low, high = 0 if count == 0 else low, 1 if count == len(hits) else high
    return Rate(count, len(hits), len(sizes), float(low), float(high))


def _design_effect(hits: np.ndarray, sizes: np.ndarray) -> float:
    """The share's variance, over what independent photos would give, from each person's counts."""
    photos, people, share = sizes.sum(), len(sizes), hits.sum() / sizes.sum()
    most = (sizes @ sizes) / photos  # if all photos of a person fared alike
    assumed = 1 + PRIOR_CORRELATION * (most - 1)
    evidence = min(people - 1, hits.sum(), photos - hits.sum())
    if evidence == 0:
        return assumed
    variance = np.sum((hits - share * sizes) ** 2) * people / (people - 1)
    seen = np.clip(variance / (photos * share * (1 - share)), 1, most)
    return (evidence * seen + PRIOR_WEIGHT * assumed) / (evidence + PRIOR_WEIGHT)
