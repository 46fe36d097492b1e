"""The face pipeline as a scikit-learn classifier."""

import math
import warnings
from collections.abc import Iterable
from typing import Any, Self

import numpy as np
lazy from numpy.typing import ArrayLike
lazy from sklearn.utils import ClassifierTags, InputTags, Tags, TargetTags

from eigenfaces.errors import InputError
from eigenfaces.estimators.base import Estimator
from eigenfaces.model import train
from eigenfaces.sources.names import person_key
from eigenfaces.sources.naming import clean_name


class FaceClassifier(Estimator):
    """Says who the most prominent face of each image is. The settings are those of `train`.

    X is an array (n, h, w) or RGB (n, h, w, 3), from 0 to 255 or in floats from 0 to 1; flat rows
    with their `image_shape`; or a list of paths, arrays or Pillow images of any sizes.

    It predicts the nearest person, even for a stranger, unless there is an `unknown` label to give
    to all but a match. `fit` sets `classes_`, and `model_`, the `Model`.
    """

    def __init__(
        self,
        method: str = "robust",
        *,
        image_shape: tuple[int, ...] | None = None,
        unknown: object = None,
        size: tuple[int, int] | None = None,
        detect: bool | None = None,
        false_accept: float = 0.01,
        components: int | None = None,
        variance: float | None = None,
        min_eigenvalue: float | None = None,
    ) -> None:
        self.method = method
        self.image_shape = image_shape
        self.unknown = unknown
        self.size = size
        self.detect = detect
        self.false_accept = false_accept
        self.components = components
        self.variance = variance
        self.min_eigenvalue = min_eigenvalue

    def fit(self, X: Iterable[Any], y: ArrayLike) -> Self:
        """Learn n images and their labels (n,), of any one type."""
        labels = _labels(y)
        classes = np.unique(labels)
        codes = {clean_name(str(label)): code for code, label in enumerate(classes)}
        if len(set(map(person_key, codes))) < len(classes):
            raise InputError(
                "two labels differ only in capitals, spaces or encoding; make them one"
            )
        settings = self.get_params()
        del settings["image_shape"], settings["unknown"]
        model = train(self._images(X), labels, **settings)
        if model.intake and (skipped := model.intake.skipped):
            warnings.warn(
                f"{len(skipped)} of {len(labels)} images were not learned, such as "
                + ": ".join(skipped[0]),
                stacklevel=2,
            )
        self.classes_, self.model_, self._codes = classes, model, codes
        return self

    def predict(self, X: Iterable[Any]) -> np.ndarray:
        """A label (n,) for each image, of the type that `fit` was given."""
        self._check_fitted()
        codes = []
        for at, (face, *_) in enumerate(self.model_.identify_many(self._images(X), top=1)):
            if face.verdict == "unreadable":
                raise InputError(f"X[{at}], {face.image}: {face.error}")
            named = self.unknown is None or face.verdict == "match"
            codes.append(self._codes[face.candidates[0].name] if named else -1)
        if self.unknown is None:
            return self.classes_[codes]
        # NumPy would turn numbers into text to put them in one array with a word.
        alike = isinstance(self.unknown, str) == (self.classes_.dtype.kind == "U")
        last = np.array([self.unknown], None if alike else object)
        return np.concatenate([self.classes_, last])[codes]

    def score(self, X: Iterable[Any], y: ArrayLike) -> float:
        """The share of images whose label is predicted."""
        predicted, labels = self.predict(X), _labels(y)
        if len(predicted) != len(labels):
            raise InputError(f"{len(predicted)} images and {len(labels)} labels; give one for each")
        return float(np.mean(predicted == labels))

    def _images(self, X: Iterable[Any]) -> list[Any]:
        if isinstance(X, str) or not isinstance(X, Iterable):
            raise InputError("X must hold images; for a folder, use eigenfaces.train")
        rows = np.asarray(X) if hasattr(X, "columns") else X  # a data frame iterates over its names
        return [self._shaped(np.asarray(row)) if _is_pixels(row) else row for row in rows]

    def _shaped(self, pixels: np.ndarray) -> np.ndarray:
        if pixels.ndim > 1:
            return pixels
        if self.image_shape is None or math.prod(self.image_shape) != pixels.size:
            raise InputError(
                f"flat rows of {pixels.size} values need an image_shape of that size, as "
                f"(height, width) or (height, width, 3), not {self.image_shape}"
            )
        return pixels.reshape(self.image_shape)

    def __sklearn_tags__(self) -> Any:
        return Tags(
            "classifier",
            TargetTags(required=True),
            classifier_tags=ClassifierTags(),
            input_tags=InputTags(three_d_array=True),
        )


def _is_pixels(row: object) -> bool:
    return isinstance(row, np.ndarray | list | tuple)


def _labels(y: ArrayLike) -> np.ndarray:
    labels = np.asarray(y)
    if labels.ndim != 1:
        raise InputError(f"y must hold one label for each image, not shape {labels.shape}")
    if any(label is None or label != label for label in labels):
        raise InputError("y has a missing label; name the person, or leave out the image")
    return labels
