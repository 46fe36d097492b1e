"""What a method consists of."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from eigenfaces.faces.framing import FACE_HALF_WIDTH, FACE_SIZE, Framing
from eigenfaces.methods.matching import Matcher
from eigenfaces.system.parallel import Progress, in_batches, no_progress

_CROPS_AT_ONCE = 64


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
        self, crops: np.ndarray, framing: Framing, progress: Progress = no_progress
    ) -> np.ndarray:
        """The same for any number of crops, on all cores."""
        if not self.features:
            return self.vectors(crops, framing)
        vectors, done = np.zeros((0, 0)), 0
        work = partial(self.vectors, framing=framing)
        for block in in_batches(work, crops, _CROPS_AT_ONCE, pure=True):
            if not done:
                vectors = np.empty((len(crops), block.shape[1]), block.dtype)
            vectors[done : done + len(block)] = block
            progress("Describing faces", done := done + len(block), len(crops))
        return vectors
