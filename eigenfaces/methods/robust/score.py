"""How near a stranger would come: the yardstick of the robust method's distances.

A cosine in face space means little by itself. Strangers come nearer to a common kind of face than
to a rare one, and nearer when they share its camera, its blur or its glasses. So the mean and the
spread of a stranger's likeness are predicted for each comparison, from a few such cues, and the
distance says by how many spreads the likeness exceeds that mean.
scripts/learn/face_space.py fits the constants, on people whom the space has not learned.
"""

import json
import math
import os
from functools import cache, reduce
from operator import add
from typing import NamedTuple

import numpy as np

from eigenfaces.methods.robust.face_space import Faces, built_in

CONSTANTS_FILE = os.path.join(os.path.dirname(__file__), "score.json")
SPREAD = 0.1  # of the logarithm of strangers' distances; a free choice of unit
# Nine in ten pairs of news photos share less grain than the middle of this range, and nine in ten
# pairs from one camera share more.
_GRAIN_RANGE = 0.05, 0.55
_LEAST_SURPRISE = 1.28  # one comparison in ten: a laxer threshold would name noise
_GLASSES_RANGE = (
    0.3,
    0.6,
)  # between the most that real faces show and the least that heavy frames do
_MINORITY_RANGE = 0.0, 0.6  # most of its members pass the top
_CHANCE_CONDITION = 0.022  # what unspoiled photos of two people hardly ever share
# Signs that a person's photos are of one sitting. Each range lies between news photos and ORL's.
_AGREEMENT_RANGE = 0.24, 0.44  # the mean cosine of their photos
_KINSHIP_RANGE = 0.03, 0.08  # their mean cosine with the other enrolled people
_ODD_GRAIN_RANGE = 1.3, 2.5  # its squared length, which is about 1 in news photos
_AGREEMENT_OF_GRAIN = 0.1  # an odd grain in common stands for half of that first range
_SITTING_UNTOLD = 0.4  # with no sign either way: the least that holds one camera's pairs to 2%


class People(NamedTuple):
    """N templates to compare with."""

    faces: Faces
    sitting: np.ndarray  # (N,) from 0 to 1: how much their own photos look like one occasion's
    kinship: np.ndarray  # (N,) what they have in common with the other enrolled people
    undiscounted: np.ndarray  # (N,) the share of that which adapting to the gallery leaves

    @classmethod
    def alone(cls, faces: Faces) -> "People":
        """Each photo as a gallery of its own."""
        zeros = np.zeros(len(faces.identity), np.float32)
        return cls(faces, sitting_of_one(faces, zeros, 0), zeros, zeros + 1)


def sitting_of_several(faces: Faces, agreement: np.ndarray) -> np.ndarray:
    return ramp(agreement + _AGREEMENT_OF_GRAIN * _odd_grain(faces), *_AGREEMENT_RANGE)


def sitting_of_one(faces: Faces, kinship: np.ndarray, others: int) -> np.ndarray:
    """One photo has none to agree with. Its grain may tell, and so may the other people."""
    by_others = (_SITTING_UNTOLD + others * ramp(kinship, *_KINSHIP_RANGE)) / (1 + others)
    return np.maximum(by_others, _odd_grain(faces))


def _odd_grain(faces: Faces) -> np.ndarray:
    return ramp(np.vecdot(faces.grain, faces.grain), *_ODD_GRAIN_RANGE)


def likeness(probes: Faces, people: People) -> np.ndarray:
    """(m, N) about the cosine where that is small, and without bound as it nears 1.

    Glasses are not the person, so where both wear heavy ones the eyes are left out.
    """
    known = people.faces
    hidden = _both_in_glasses(probes, known)
    cosines = probes.identity @ known.identity.T
    if hidden.any():
        ours, theirs = (np.vecdot(faces.eyes, faces.eyes) for faces in (probes, known))
        cosines -= hidden * (probes.eyes @ known.eyes.T)
        cosines /= np.sqrt((1 - hidden * ours[:, None]) * (1 - hidden * theirs))
    return -np.log(np.maximum(1 - cosines, 1e-6))


def cues(probes: Faces, people: People) -> dict[str, np.ndarray]:
    """What tells how near a stranger would come. Each broadcasts to (m, N)."""
    known, left = people.faces, people.undiscounted
    one_camera = ramp(probes.grain @ known.grain.T, *_GRAIN_RANGE)
    one_setting = (one_camera + people.sitting) / 2
    one_condition = np.maximum(probes.condition @ known.condition.T - _CHANCE_CONDITION, 0)
    return {
        "constant": np.ones((1, 1), np.float32),
        "typicality": probes.typicality[:, None] + known.typicality,
        "minority": ramp(np.minimum(probes.minority[:, None], known.minority), *_MINORITY_RANGE),
        "kinship": (people.kinship * left)[None],
        "setting": one_setting,
        "undiscounted setting": one_setting * left,
        "condition": one_condition,
        "condition in a sitting": one_condition * people.sitting,
        "glasses": _both_in_glasses(probes, known),
        "unseen": probes.unseen[:, None] * (known.unseen * left),
        "unaligned": probes.unaligned[:, None] * left,
    }


def _both_in_glasses(probes: Faces, known: Faces) -> np.ndarray:
    return ramp(np.minimum(probes.glasses[:, None], known.glasses), *_GLASSES_RANGE)


def distances(probes: Faces, people: People) -> np.ndarray:
    """(m, N) 0 for the same picture, and about 1 for a typical stranger in any conditions."""
    return np.exp(-SPREAD * surprise(likeness(probes, people), cues(probes, people), constants()))


def pair_distances(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """(m, n) between embeddings (m, length) and (n, length), with no gallery."""
    space = built_in()
    return distances(space.faces(first), People.alone(space.faces(second)))


def pair_scores(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """The same as z-scores."""
    return -np.log(pair_distances(first, second)) / SPREAD


def surprise(likenesses: np.ndarray, given: dict[str, np.ndarray], fitted: dict) -> np.ndarray:
    """How many of strangers' standard deviations each likeness lies above their mean."""
    mean, spread = (weighted(given, fitted[moment]) for moment in ("mean", "spread"))
    return ((likenesses - mean) / spread).astype(np.float64)


def weighted(given: dict[str, np.ndarray], weights: dict[str, float]) -> np.ndarray:
    return reduce(add, (weight * given[cue] for cue, weight in weights.items()))


def threshold(rate: float, people: int) -> float:
    """The distance within which `rate` of strangers come to the nearest of so many people."""
    normal = max(normal_surprise(rate, people), _LEAST_SURPRISE)
    return math.exp(-SPREAD * np.polyval(constants()["tail"], normal))


def normal_surprise(rate: float, people: int) -> float:
    """What that would take if each comparison were normal, and independent of the others."""
    from statistics import NormalDist

    return -NormalDist().inv_cdf(max(-math.expm1(math.log1p(-rate) / people), 1e-300))


def ramp(values: np.ndarray, low: float, high: float) -> np.ndarray:
    """0 up to `low`, and 1 from `high` on."""
    return np.clip((values - low) / (high - low), 0, 1)


@cache
def constants() -> dict:
    with open(CONSTANTS_FILE, encoding="utf-8") as file:
        return json.load(file)
