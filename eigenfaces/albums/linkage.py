"""Agglomerative clustering of many faces, without the n × n matrix of their scores.

The average cosine between two clusters is the product of their means, so only those are kept. Only
the clusters that are nearest by it get a score, and each lists the few that it might join.
"""

import heapq
from collections.abc import Callable, Collection, Sequence

import numpy as np

from eigenfaces.system.parallel import Progress, no_progress

# By how much (n,) a cluster would join each of n others, from its mean vector (length,) and size,
# and theirs (n, length) and (n,). Two may merge if that is over 0.
Margins = Callable[[np.ndarray, int, np.ndarray, np.ndarray], np.ndarray]

_PARTNERS = 12  # that each cluster keeps
_ROWS_AT_ONCE = 256
# Two clusters that meet in more of their photos than this are two people. Meeting once is no sign,
# since a collage or a mirror shows one person twice.
_MOST_SHARED = 0.25


class _Clusters:
    """Each is kept in the row of one of its faces."""

    def __init__(
        self, vectors: np.ndarray, photos: Sequence[Collection[int]], margins: Margins
    ) -> None:
        self.means, self.margins = vectors, margins
        self.faces = {row: [row] for row in range(len(vectors))}
        self.photos = {row: set(own) for row, own in enumerate(photos)}
        self.home = list(self.faces)  # each face's cluster
        self.partners: dict[int, set[int]] = {row: set() for row in self.faces}
        self.queue: list[tuple[float, int, int, int]] = []  # −score, two clusters, their size

    def size(self, a: int, b: int) -> int:
        return len(self.faces[a]) + len(self.faces[b])

    def may_merge(self, a: int, b: int) -> bool:
        shared = len(self.photos[a] & self.photos[b])
        return shared <= max(1, _MOST_SHARED * min(len(self.photos[a]), len(self.photos[b])))

    def offer(self, a: int, others: np.ndarray) -> None:
        """Queue the best few of the pairs that `a` makes with the others."""
        sizes = np.array([len(self.faces[each]) for each in others.tolist()])
        scores = self.margins(self.means[a], len(self.faces[a]), self.means[others], sizes)
        for at in np.argsort(-scores)[: min(np.sum(scores > 0), _PARTNERS)].tolist():
            if self.may_merge(a, b := int(others[at])):
                self.partners[a].add(b)
                self.partners[b].add(a)
                heapq.heappush(self.queue, (-float(scores[at]), a, b, self.size(a, b)))

    def merge(self, a: int, b: int) -> tuple[int, np.ndarray]:
        """The cluster that is left, and those that either might have joined."""
        a, b = (a, b) if len(self.faces[a]) >= len(self.faces[b]) else (b, a)
        self.means[a] += len(self.faces[b]) / self.size(a, b) * (self.means[b] - self.means[a])
        for face in self.faces[b]:
            self.home[face] = a
        self.faces[a] += self.faces.pop(b)
        self.photos[a] |= self.photos.pop(b)
        partners = {self.home[each] for each in self.partners[a] | self.partners.pop(b)} - {a}
        self.partners[a] = set()
        return a, np.array(sorted(partners), int)


def link(
    vectors: np.ndarray,
    dimensions: int,
    photos: Sequence[Collection[int]],
    margins: Margins,
    progress: Progress = no_progress,
) -> list[list[int]]:
    """Clusters of n faces, as lists of rows. The pair with the best margin merges first.

    The `vectors` (n, length) begin with unit ones of so many `dimensions`, and are overwritten.
    Each face has the numbers of the `photos` that show it.
    """
    clusters = _Clusters(vectors, photos, margins)
    changed = set(clusters.faces)
    while changed:
        _offer_nearest(clusters, sorted(changed), dimensions, progress)
        changed = set()
        while clusters.queue:
            _, a, b, size = heapq.heappop(clusters.queue)
            if a in clusters.faces and b in clusters.faces and clusters.size(a, b) == size:
                a, others = clusters.merge(a, b)
                changed.add(a)
                if len(others):
                    clusters.offer(a, others)
        changed.intersection_update(clusters.faces)
    return [sorted(faces) for faces in clusters.faces.values()]


def _offer_nearest(
    clusters: _Clusters,
    changed: list[int],
    dimensions: int,
    progress: Progress,
) -> None:
    rows, means = np.array(sorted(clusters.faces)), clusters.means
    everyone = means[:, :dimensions] if len(rows) == len(means) else means[rows, :dimensions]
    lengths, count = np.sqrt(np.vecdot(everyone, everyone)), min(_PARTNERS, len(rows) - 1)
    for start in range(0, len(changed) if count else 0, _ROWS_AT_ONCE):
        progress("Grouping", start, len(changed))
        some = changed[start : start + _ROWS_AT_ONCE]
        cosines = means[some, :dimensions] @ everyone.T / np.maximum(lengths, 1e-20)
        cosines[np.arange(len(some)), rows.searchsorted(some)] = -np.inf
        for a, others in zip(
            some, rows[np.argpartition(-cosines, count - 1)[:, :count]], strict=True
        ):
            clusters.offer(a, others)
