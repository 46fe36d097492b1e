"""What the user decided about a model's photos, which nothing but the user may undo."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Self

from eigenfaces.training.gallery import Gallery, PhotoKey


@dataclass(frozen=True)
class Decisions:
    confirmed: frozenset[PhotoKey] = frozenset()  # rightly labelled, however they look
    renamed: frozenset[PhotoKey] = frozenset()  # under another name than they came with
    removed: frozenset[bytes] = frozenset()  # digests of crops, which tell no face and no name

    def after_confirming(self, photos: Iterable[PhotoKey]) -> Self:
        return replace(self, confirmed=self.confirmed.union(photos))

    def after_adding(self, digests: Iterable[bytes]) -> Self:
        return replace(self, removed=self.removed.difference(digests))

    def after_removing(self, gallery: Gallery, rows: Iterable[int]) -> Self:
        gone = {gallery.keys[row]: gallery.digests[row] for row in rows}
        return replace(
            self,
            confirmed=self.confirmed.difference(gone),
            renamed=self.renamed.difference(gone),
            removed=self.removed.union(gone.values()),
        )

    def after_renaming(self, moves: Mapping[PhotoKey, PhotoKey], whole_person: bool) -> Self:
        """`moves` gives each photo's new key. One that moves alone is no longer confirmed."""
        following = [moves[key] for key in self.confirmed & moves.keys() if whole_person]
        return replace(
            self,
            confirmed=self.confirmed.difference(moves).union(following),
            renamed=self.renamed.difference(moves).union(moves.values()),
        )
