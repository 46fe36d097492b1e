"""Whether the photos under one name plainly show two people."""

import numpy as np

from eigenfaces.methods.robust.score import pair_scores
from eigenfaces.training.folds import Deal

# Mean z-scores of pairs of photos, set with scripts/measure/labels.py.
_STRANGERS = 0.5  # at most, between two people
_SHARED = 0.15  # or this share of that within them, since one camera raises both
_ONE_PERSON = 1.5  # at least, within them
_FEWEST = 3  # photos of each: two are often one occasion
_MOST_PHOTOS = 24  # of a person, that are compared


def are_strangers(first: np.ndarray, second: np.ndarray) -> bool:
    """Whether two sets of embeddings, (m, length) and (n, length), are as unlike as strangers'."""
    return bool(pair_scores(first, second).mean() < _STRANGERS)


def mixed_people(embeddings: np.ndarray, dealt: Deal) -> list[int]:
    """A row of each person whose photos fall into two sets, alike within and not between."""
    _, firsts = np.unique([dealt.person, dealt.group], axis=1, return_index=True)
    firsts = firsts[(dealt.group[firsts] < _MOST_PHOTOS) & (dealt.groups[firsts] >= 2 * _FEWEST)]
    people = np.split(firsts, np.flatnonzero(np.diff(dealt.person[firsts])) + 1)
    return sorted(int(rows[0]) for rows in people if len(rows) and _is_mixed(embeddings[rows]))


def _is_mixed(embeddings: np.ndarray) -> bool:
    scores = pair_scores(embeddings, embeddings)
    scores = (scores + scores.T) / 2
    np.fill_diagonal(scores, np.nan)
    side = _two_clusters(scores)
    if min(side.sum(), (~side).sum()) < _FEWEST:
        return False
    same = side[:, None] == side
    within, between = np.nanmean(scores[same]), scores[~same].mean()
    return bool(within > _ONE_PERSON and between < max(_STRANGERS, _SHARED * within))


def _two_clusters(scores: np.ndarray) -> np.ndarray:
    """(n,) true for one of the last two clusters of average linkage."""
    scores, cluster = scores.copy(), np.arange(len(scores))
    for _ in range(len(scores) - 2):
        a, b = np.unravel_index(np.nanargmax(scores), scores.shape)
        sizes = [np.sum(cluster == each) for each in (a, b)]
        scores[a] = scores[:, a] = np.average(scores[[a, b]], axis=0, weights=sizes)
        scores[b] = scores[:, b] = np.nan
        cluster[cluster == b] = a
    return cluster == cluster[0]
