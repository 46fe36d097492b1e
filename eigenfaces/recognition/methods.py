"""The methods differ in two things: the vector of a crop, and the matcher."""

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING, TypeAlias, Union

import numpy as np

from eigenfaces.images.features import LENGTH, gabor_features
from eigenfaces.parallel import Progress, in_batches, no_progress
from eigenfaces.recognition.matching import Matcher
from eigenfaces.recognition.pixels import PixelMatcher
from eigenfaces.recognition.robust import RobustMatcher
from eigenfaces.recognition.settings import Settings

if TYPE_CHECKING:
    from eigenfaces.recognition.stored_rows import StoredRows

Vectors: TypeAlias = Union[np.ndarray, "StoredRows"]

MOST_IN_MEMORY = 12_000  # feature vectors


def matcher_class(method: str) -> type[Matcher]:
    return RobustMatcher if method == "robust" else PixelMatcher


def vector_length(settings: Settings) -> int:
    return LENGTH if settings.method == "robust" else math.prod(settings.size or ())


def probe_vectors(crops: np.ndarray, method: str) -> np.ndarray:
    """The vectors (m, d) of a few crops (m, height, width). Each depends on its own crop alone."""
    return gabor_features(crops) if method == "robust" else crops.reshape(len(crops), -1)


def vectors_of(crops: np.ndarray, method: str, progress: Progress = no_progress) -> Vectors:
    """The same for any number of crops: on all cores, and on disk if they are many."""
    if method != "robust":
        return probe_vectors(crops, method)

    def blocks() -> Iterator[np.ndarray]:
        done = 0
        for block in in_batches(gabor_features, crops, 64):
            progress("Describing faces", done := done + len(block), len(crops))
            yield block

    if len(crops) <= MOST_IN_MEMORY:
        return np.vstack([np.empty((0, LENGTH), np.float16), *blocks()])
    from eigenfaces.recognition.stored_rows import StoredRows

    return StoredRows(blocks(), LENGTH)
