"""Centroid linkage for many faces, without the n × n matrix of their scores.

The score of two faces is a dot product, less that of their circumstances. It is linear in each
face, so a cluster needs nothing but its mean: the average score of two clusters is their means'.
"""

import heapq
from collections.abc import Iterator, Sequence

import numpy as np

from eigenfaces.system.parallel import Progress, no_progress

# Two clusters must agree with each other by this share of how they agree within. It parts people
# who share a camera, whose own photos agree closely. Chosen on scripts/measure/albums.py's albums.
AGREEMENT_SHARE = 0.34
_ONE_SHOT = 0.8  # a score that copies and the frames of a burst pass, and that counts them as one
_PARTNERS = 8  # that each cluster proposes in one pass
_ROWS_AT_ONCE = 512

Pair = tuple[float, int, int]  # −score, so that the best sorts first, and two clusters


class _Clusters:
    """Each is kept in the row of one of its faces."""

    def __init__(self, identities: np.ndarray, circumstances: np.ndarray, photos: Sequence[int]):
        self.identities, self.circumstances = identities, circumstances
        self.lengths = np.ones(len(identities), np.float32)  # of the mean identities
        self.shots = [1] * len(identities)  # how many faces are in those means
        self.home = list(range(len(identities)))  # each face's cluster
        self.faces = {face: [face] for face in self.home}
        self.photos = {face: {photo} for face, photo in enumerate(photos)}

    def average(self, a: int, b: int) -> float:
        identity = self.identities[a] @ self.identities[b]
        return float(identity - self.circumstances[a] @ self.circumstances[b])

    def score(self, a: int, b: int) -> float:
        """As a cosine. A mean is shorter for the noise that it has lost, so it counts for more."""
        return self.average(a, b) / float(self.lengths[a] * self.lengths[b])

    def agreement(self, a: int, b: int) -> float:
        """The mean cosine within these two clusters, pooled. 0 if each has but one shot."""
        m, n = self.shots[a], self.shots[b]
        return float(m * self.lengths[a] ** 2 + n * self.lengths[b] ** 2 - 2) / max(m + n - 2, 1)

    def may_merge(self, a: int, b: int) -> bool:
        agree = self.average(a, b) > AGREEMENT_SHARE * self.agreement(a, b)
        return agree and self.photos[a].isdisjoint(self.photos[b])

    def merge(self, a: int, b: int) -> int:
        a, b = (a, b) if len(self.faces[a]) >= len(self.faces[b]) else (b, a)
        if self.shots[a] + self.shots[b] > 2 or self.score(a, b) < _ONE_SHOT:
            self.shots[a] += self.shots[b]
            for means in self.identities, self.circumstances:
                means[a] += self.shots[b] / self.shots[a] * (means[b] - means[a])
            self.lengths[a] = np.linalg.norm(self.identities[a])
        for face in self.faces[b]:
            self.home[face] = a
        self.faces[a] += self.faces.pop(b)
        self.photos[a] |= self.photos.pop(b)
        return a


def link(
    identities: np.ndarray,
    circumstances: np.ndarray,
    photos: Sequence[int],
    threshold: float,
    progress: Progress = no_progress,
) -> list[list[int]]:
    """Clusters of n faces, as lists of rows.

    The best pair is merged while its score is over the threshold, unless the two share a photo.
    The unit `identities` (n, d) and the `circumstances` (n, c) are overwritten.
    """
    clusters = _Clusters(identities, circumstances, photos)
    changed = list(clusters.faces)
    while changed:
        pairs = sorted(_near_pairs(clusters, changed, threshold, progress))
        changed = _merge_best_first(clusters, pairs, threshold)
    return [sorted(faces) for faces in clusters.faces.values()]


def _near_pairs(
    clusters: _Clusters, changed: list[int], threshold: float, progress: Progress
) -> Iterator[Pair]:
    """Each cluster with its best few partners among the `changed` ones. No pair is scored twice."""
    rows = changed + sorted(clusters.faces.keys() - set(changed))
    columns = slice(None) if len(changed) == len(clusters.home) else changed  # spares a copy
    identities, circumstances = clusters.identities[columns], clusters.circumstances[columns]
    for start in range(0, len(rows), _ROWS_AT_ONCE):
        progress("Grouping", start, len(rows))
        some, end = rows[start : start + _ROWS_AT_ONCE], start + _ROWS_AT_ONCE
        block = clusters.identities[some] @ identities[:end].T
        block -= clusters.circumstances[some] @ circumstances[:end].T
        block /= clusters.lengths[changed[:end]]
        block /= clusters.lengths[some, None]
        for at, scores in enumerate(block, start):
            near = np.flatnonzero(scores[:at] > threshold)
            if len(near) > _PARTNERS:
                near = near[np.argpartition(-scores[near], _PARTNERS)[:_PARTNERS]]
            for other, score in zip(near.tolist(), scores[near].tolist(), strict=True):
                yield -score, rows[at], changed[other]


def _merge_best_first(clusters: _Clusters, queue: list[Pair], threshold: float) -> list[int]:
    """The clusters that grew. A pair is scored again in its turn, as either may have grown."""
    grown, queued = set(), set()
    while queue:
        _, a, b = heapq.heappop(queue)
        a, b = sorted((clusters.home[a], clusters.home[b]))
        if a == b or (score := clusters.score(a, b)) <= threshold:
            continue
        if queue and score < -queue[0][0]:
            if (pair := (-score, a, b)) not in queued:
                queued.add(pair)
                heapq.heappush(queue, pair)
        elif clusters.may_merge(a, b):
            grown.add(clusters.merge(a, b))
    return sorted(grown.intersection(clusters.faces))
