"""Set the thresholds, and estimate the accuracy, on photos held out of the fit."""

from typing import NamedTuple

import numpy as np

from eigenfaces.recognition.gallery import Gallery
from eigenfaces.recognition.methods import matcher_class
from eigenfaces.recognition.records import Estimate, Suspect
from eigenfaces.recognition.settings import Settings


class Calibration(NamedTuple):
    threshold: float
    verify_threshold: float
    estimate: Estimate
    suspects: list[Suspect]


def calibrate(
    matcher, gallery: Gallery, vectors: np.ndarray, settings: Settings, progress
) -> Calibration:
    labels = gallery.labels
    held = labels % 3 == 2
    if len(gallery.people) < 3:
        t = (
            1.0
            if settings.method == "robust"
            else float(vectors.std()) * vectors.shape[1] ** 0.5 * 0.6
        )
        return Calibration(t, t, Estimate(), [])
    fold = matcher_class(settings.method).fit(vectors[~held], labels[~held], settings)
    r = fold.rank(vectors[held], 1).remoteness
    t = float(np.quantile(np.minimum(r, 1e6), settings.false_accept))
    return Calibration(t, t, Estimate(None, None, float(np.mean(r < t)), 0, len(r), False), [])
