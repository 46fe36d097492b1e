"""What a method consists of."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain
from typing import TYPE_CHECKING, TypeAlias, Union

import numpy as np

from eigenfaces.methods.matching import Matcher
from eigenfaces.system.parallel import Progress, in_batches, no_progress

if TYPE_CHECKING:
    from eigenfaces.methods.stored_rows import StoredRows

Vectors: TypeAlias = Union[np.ndarray, "StoredRows"]

MOST_IN_MEMORY = 12_000  # feature vectors


@dataclass(frozen=True)
class Method:
    name: str
    features: Callable[[np.ndarray], np.ndarray] | None  # of crops; None for their pixels
    matcher: type[Matcher]
    components: int  # the most that PCA keeps by default
    detect: bool  # whether it looks for the face by default
    scale: str  # how to read its distances
    space_note: str  # how the eigenfaces of the pixels relate to the space that it matches in

    def vectors(self, crops: np.ndarray) -> np.ndarray:
        """The vectors (m, d) of a few crops (m, height, width). Each depends on its crop alone."""
        return self.features(crops) if self.features else crops.reshape(len(crops), -1)

    def all_vectors(self, crops: np.ndarray, progress: Progress = no_progress) -> Vectors:
        """The same for any number of crops: on all cores, and on disk if they are many."""
        if not self.features:
            return self.vectors(crops)

        def blocks() -> Iterator[np.ndarray]:
            done = 0
            for block in in_batches(self.vectors, crops, 64):
                progress("Describing faces", done := done + len(block), len(crops))
                yield block

        if len(crops) <= MOST_IN_MEMORY:
            return np.vstack(list(blocks()))
        from eigenfaces.methods.stored_rows import StoredRows

        first = next(rest := blocks())
        return StoredRows(chain([first], rest), first.shape[1])
