"""What a method consists of."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import chain

import numpy as np

from eigenfaces.faces.duplicates import digest
from eigenfaces.faces.framing import FACE_HALF_WIDTH, FACE_SIZE, Framing
from eigenfaces.methods.matching import Matcher
from eigenfaces.system.parallel import Progress, in_batches, no_progress

_CROPS_AT_ONCE = 64

Described = dict[bytes, np.ndarray]  # the embeddings of some crops, by their digests


@dataclass(frozen=True)
class Method:
    name: str
    features: Callable[[np.ndarray, Framing], np.ndarray] | None  # None for the pixels themselves
    matcher: type[Matcher]
    components: Callable[[int], int]  # the most that PCA keeps by default, of so many photos
    detect: bool  # whether it looks for the face by default
    scale: str  # how to read its distances
    space_note: str  # how the eigenfaces of the pixels relate to the space that it matches in
    size: tuple[int, int] = FACE_SIZE  # of its crops, unless the user or whole frames decide
    half_width: float = FACE_HALF_WIDTH
    space_id: Callable[[], str | None] = lambda: None  # of the built-in space that it works in

    def vectors(self, crops: np.ndarray, framing: Framing) -> np.ndarray:
        """The vectors (m, d) of a few crops (m, height, width). Each depends on its crop alone."""
        return self.features(crops, framing) if self.features else crops.reshape(len(crops), -1)

    def all_vectors(
        self,
        crops: np.ndarray,
        framing: Framing,
        progress: Progress = no_progress,
        described: Described | None = None,
    ) -> np.ndarray:
        """The same for any number of crops, on all cores. Some may be `described` already."""
        if not self.features:
            return self.vectors(crops, framing)
        vectors = [described.get(digest(crop)) if described else None for crop in crops]
        missing = [row for row, vector in enumerate(vectors) if vector is None]
        blocks = in_batches(
            lambda rows: self.vectors(crops[rows], framing), missing, _CROPS_AT_ONCE, pure=True
        )
        new = zip(missing, chain.from_iterable(blocks), strict=True)
        for done, (row, vector) in enumerate(new):
            vectors[row] = vector
            progress("Describing faces", done + 1, len(missing))
        return np.array(vectors)
