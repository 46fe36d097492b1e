"""Which of a model's photos come again among newly cut crops, and what was decided about them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from eigenfaces.faces.duplicates import digest, duplicates_in, miniatures
from eigenfaces.faces.framing import Framing
from eigenfaces.training.state import State


class Repeats:
    """Of `crops` (m, height, width) in the model's framing."""

    def __init__(self, state: State, crops: np.ndarray) -> None:
        self._state, self._crops = state, crops
        self._digests = list(map(digest, crops))
        self._rows = defaultdict(list)
        for row, content in enumerate(state.gallery.digests if len(state.gallery) else ()):
            self._rows[content].append(row)
        # For each crop, the gallery's rows that equal it.
        self.equal: Sequence[list[int]] = [self._rows.get(content, []) for content in self._digests]

    @cached_property
    def alike(self) -> Sequence[list[int]]:
        """`equal`, and the rows that are the same photo, cut by another release or saved again."""
        gallery, found = self._state.gallery, [list(rows) for rows in self.equal]
        unmet = np.setdiff1d(np.arange(len(gallery)), [row for rows in found for row in rows])
        new = [at for at, rows in enumerate(found) if not rows]
        if len(unmet) and new:
            for old, at in _paired(gallery.crops[unmet], self._crops[new], self._state.framing):
                found[new[at]] = self._rows[gallery.digests[unmet[old]]]
        return found

    @property
    def same(self) -> Sequence[list[int]]:
        """The strictest of the two that can find the model's photos at all."""
        return self.equal if self._state.cuts_as_before else self.alike

    def may_be_removed(self, at: int, name: str) -> bool:
        """Only its digest is left of a removed photo. If that cannot come again, any may be it.

        One picture may have been removed under one `name`, and kept under another.
        """
        state, rows = self._state, self.same[at]
        if any(state.gallery.names[row] == name for row in rows):
            return False
        is_unverifiable = bool(state.decisions.removed) and not (rows or state.cuts_as_before)
        return is_unverifiable or self._digests[at] in state.decisions.removed


def _paired(old: np.ndarray, new: np.ndarray, framing: Framing) -> Iterator[tuple[int, int]]:
    """Rows of two sets of crops that are duplicates. A new one stands for one old, not a burst."""
    small = miniatures(np.vstack([old, new]), framing)
    olds, news = set(range(len(old))), set(range(len(old), len(small)))
    while olds and news:
        found = duplicates_in(small, [(np.array(sorted(olds)), np.array(sorted(news)))])
        olds = set(found)
        for row in sorted(found, key=lambda row: found[row].difference):
            if (match := found[row].original) in news:
                olds.remove(row)
                news.remove(match)
                yield row, match - len(old)
