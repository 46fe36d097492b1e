"""How alike two faces are: the one score of `identify`, `verify`, `group` and `watch`.

A cosine in face space means little by itself. Strangers come nearer to a common kind of face than
to a rare one, and nearer when they share its camera, its age or its glasses. So the spread of
strangers' cosines is predicted for each comparison, as a weighted sum of such terms, and the
z-score is the cosine over that spread. scripts/learn/score.py fits every constant.
"""

import json
import math
import os
from functools import cache, reduce
from operator import add
from typing import NamedTuple
lazy from statistics import NormalDist

import numpy as np

from eigenfaces.methods.robust.face_space import TRAITS, Faces, built_in

CONSTANTS_FILE = os.path.join(os.path.dirname(__file__), "score.json")
UNIT = 0.1  # of the logarithm of a distance, for each step of the z-score; a free choice
_LEAST_Z = 1.28  # one comparison in ten: a laxer threshold would name noise

Terms = dict[str, np.ndarray]  # each broadcasts to (m, N)


class People(NamedTuple):
    """N templates to compare with."""

    faces: Faces
    photos: np.ndarray  # (N,) how many each was made from, without duplicates
    within: np.ndarray  # (N,) the mean cosine among those; 0 for one photo
    between: float  # the mean cosine among the people; nearer 0 where they are too few to tell
    undiscounted: np.ndarray  # (N,) the share of what they have in common that adaptation leaves

    @classmethod
    def alone(cls, faces: Faces) -> People:
        """Each photo as a gallery of its own."""
        ones = np.ones(len(faces.identity), np.float32)
        return cls(faces, ones, 0 * ones, 0.0, ones)


def z_scores(probes: Faces, people: People, enrolled: int) -> np.ndarray:
    """(m, N) about 0 for a stranger. Each of the people is one of so many `enrolled` together."""
    cosines = probes.identity @ people.faces.identity.T
    fitted = constants()
    given = terms(cues(probes, people, cosines, enrolled), fitted["ranges"], people, enrolled)
    spread = reduce(add, (weight * given[name] for name, weight in fitted["weights"].items()))
    return likeness(cosines) / spread


def likeness(cosines: np.ndarray) -> np.ndarray:
    """About the cosine where that is small, and without bound as it nears 1."""
    return -np.log(np.maximum(1 - cosines, 1e-6))


def cues(probes: Faces, people: People, cosines: np.ndarray, enrolled: int) -> Terms:
    """What tells that a stranger would come nearer than usual."""
    known = people.faces
    to_others = (cosines.sum(axis=1, keepdims=True) - cosines) if enrolled > 1 else 0
    shared = np.minimum(probes.traits[:, None], known.traits)
    return {
        "typicality": probes.typicality[:, None] * known.typicality,
        "within": people.within[None],
        "between": np.atleast_2d(people.between + to_others / (enrolled + 2)),
        "camera": probes.signature @ known.signature.T,
        "condition": probes.condition @ known.condition.T,
        "unseen": probes.unseen[:, None] * known.unseen,
        "unaligned": probes.unaligned[:, None],
        **{trait: shared[..., at] for at, trait in enumerate(TRAITS)},
    }


def terms(given: Terms, ranges: dict[str, list[float]], people: People, enrolled: int) -> Terms:
    """The cues within their `ranges`, which begin where chance ends, and as they count here."""
    scaled = given | {
        name: np.clip(given[name], low, high) - low for name, (low, high) in ranges.items()
    }
    for name in "within", "between", "camera", "unseen":
        scaled[name] = scaled[name] * people.undiscounted
    # A mean of several photos loses their noise, so what they all show is a larger part of it.
    gain = (people.within + (1 - people.within) / people.photos) ** -0.5
    # One photo cannot show what it owes to its camera, though the other people may.
    single = (people.photos == 1).astype(np.float32)[None]
    return (
        scaled
        | {trait: scaled[trait] * gain for trait in TRAITS}
        | {
            "within": scaled["within"] / enrolled,  # more people show their camera by "between"
            "few": (1 - single) / enrolled**2,
            "single and few": single / enrolled,
            "single": single,
            "child and few": scaled["child"] * gain / enrolled,
            "camera and few": scaled["camera"] / enrolled,
        }
    )


def pair_scores(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """(m, n) z-scores between embeddings (m, length) and (n, length), with no gallery."""
    space = built_in()
    return z_scores(space.faces(first), People.alone(space.faces(second)), 1)


def pair_distances(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return distances(pair_scores(first, second))


def distances(scores: np.ndarray) -> np.ndarray:
    """0 for the same picture, and about 1 for a typical stranger."""
    return np.exp(-UNIT * scores.astype(np.float64))


def threshold(rate: float, people: int) -> float:
    """The distance within which `rate` of strangers come to the nearest of so many people."""
    return math.exp(-UNIT * max(least_score(rate, people), _LEAST_Z))


def least_score(rate: float, people: int) -> float:
    """The z-score that takes, if each comparison is normal and independent of the others."""
    return -NormalDist().inv_cdf(max(-math.expm1(math.log1p(-rate) / people), 1e-300))


@cache
def constants() -> dict:
    with open(CONSTANTS_FILE, encoding="utf-8") as file:
        return json.load(file)
