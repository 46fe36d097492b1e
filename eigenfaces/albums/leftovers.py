"""The second pass of grouping: recognise the faces that clustering left over.

The constants were chosen on the albums of scripts/measure/albums.py.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import islice

import numpy as np

from eigenfaces.methods.robust.matcher import ROBUST
from eigenfaces.training.verdicts import verdicts

_FEWEST_TO_ENROL, _MOST_TO_ENROL = 4, 20  # faces of a cluster
_FALSE_ACCEPT = 0.015


def with_leftovers(
    clusters: list[list[int]], embeddings: np.ndarray, photos: Sequence[list[int]]
) -> list[list[int]]:
    """Enrol the large clusters, and add to each the small ones that `identify` gives its name.

    A template leaves out what its person's photos vary in, so it knows more faces than pairs do.
    Clusters list rows of `embeddings` (n, length), and `photos` are those that show each row.
    """
    large = [members for members in clusters if len(members) >= _FEWEST_TO_ENROL]
    small = [members for members in clusters if len(members) < _FEWEST_TO_ENROL]
    if not large or not small:
        return clusters
    enrolled = [members[:: -(-len(members) // _MOST_TO_ENROL)] for members in large]
    labels = np.repeat(range(len(large)), list(map(len, enrolled)))
    choice_of_k = {"components": ROBUST.components(len(labels))}
    matcher = ROBUST.matcher.fit(embeddings[np.hstack(enrolled)], labels, choice_of_k)
    ranking = matcher.rank_rows(embeddings, np.hstack(small), 2)
    named = verdicts(ranking, matcher.prior_thresholds(_FALSE_ACCEPT)[0])[1]
    names = iter(np.where(named, labels[ranking.photos[:, 0]], -1).tolist())
    taken = [{photo for member in members for photo in photos[member]} for members in large]
    left = []
    for members in small:
        [(name, votes)] = Counter(islice(names, len(members))).most_common(1)
        shown_in = {photo for member in members for photo in photos[member]}
        if name >= 0 and 2 * votes > len(members) and taken[name].isdisjoint(shown_in):
            large[name] += members
            taken[name] |= shown_in
        else:
            left.append(members)
    return large + left
