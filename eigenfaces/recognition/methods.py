"""The methods differ in two things: the vector of a crop, and the matcher."""

from typing import TYPE_CHECKING

import numpy as np

from eigenfaces.parallel import Progress, no_progress

if TYPE_CHECKING:
    from eigenfaces.recognition.pixels import PixelMatcher
    from eigenfaces.recognition.robust import RobustMatcher


def matcher_class(method: str) -> "type[PixelMatcher] | type[RobustMatcher]":
    if method == "robust":
        from eigenfaces.recognition.robust import RobustMatcher

        return RobustMatcher
    from eigenfaces.recognition.pixels import PixelMatcher

    return PixelMatcher


def vectors_of(crops: np.ndarray, method: str, progress: Progress = no_progress) -> np.ndarray:
    """The vectors (n, d) of crops (n, height, width). Each depends on its own crop alone."""
    if method != "robust":
        return crops.reshape(len(crops), -1)
    from eigenfaces.images.features import gabor_features

    return np.concatenate(
        [gabor_features(crops[i : i + 8]) for i in range(0, len(crops), 8)]
    ).astype(np.float16)
