"""Turn OpenCV's eigenface model into one of ours, and ours into OpenCV's."""

import math
import re
from collections import Counter

import numpy as np

from eigenfaces.errors import InputError
from eigenfaces.methods.classic import CLASSIC, ClassicMatcher
from eigenfaces.pca.principal import Subspace
from eigenfaces.settings import Settings
from eigenfaces.sources.naming import tidy_name
from eigenfaces.storage.opencv.reading import read_recogniser
from eigenfaces.storage.opencv.recogniser import NO_THRESHOLD, Recogniser
from eigenfaces.storage.opencv.writing import write_recogniser
from eigenfaces.system.files import FilePath
from eigenfaces.training.gallery import Gallery
from eigenfaces.training.imported import imported_state
from eigenfaces.training.state import State


def read_opencv(
    path: FilePath, size: tuple[int, int], threshold: float | None, false_accept: float
) -> State:
    settings = Settings("classic", size, false_accept=false_accept)
    _check_threshold(threshold)
    saved = read_recogniser(path)
    if math.prod(size) != len(saved.mean):
        raise InputError(
            f"{path}: its images have {len(saved.mean):,} pixels, not {size[0]}x{size[1]}; give "
            f"their --size{_likely_sizes(len(saved.mean))}"
        )
    if threshold is None and 0 < saved.threshold < 1e30:  # beyond that, it means "none"
        threshold = saved.threshold

    names = _names_of(saved)
    order = sorted(range(len(names)), key=names.__getitem__)
    gallery = Gallery([names[row] for row in order], [f"sample {row}" for row in order], None)
    n, k = saved.projections.shape
    variances = np.maximum(saved.eigenvalues, 0) * n / max(n - 1, 1)
    space = Subspace(
        mean=saved.mean,
        components=np.ascontiguousarray(saved.eigenvectors.T),
        variances=variances,
        total_variance=float(variances.sum()) if k >= min(n - 1, len(saved.mean)) else 0.0,
        scores=saved.projections[order],
    )
    return imported_state(settings, gallery, space, threshold)


def write_opencv(state: State, path: FilePath, threshold: float | None) -> dict[int, str]:
    _check_threshold(threshold)
    matcher, method = state.matcher, state.settings.method
    if state.method is not CLASSIC:
        raise InputError(
            f"OpenCV's eigenfaces cannot hold a {method} model; train with --method classic"
        )
    if matcher is None or not len(matcher.space.variances):
        raise InputError("the model has no eigenfaces to export; add two different photos or more")

    space, n = matcher.space, len(state.gallery)
    label_of = _labels_of(state.gallery.people)
    recogniser = Recogniser(
        threshold=threshold or plain_threshold(state) or NO_THRESHOLD,
        mean=space.mean,
        eigenvalues=space.variances * (n - 1) / n,
        eigenvectors=space.components.T,
        projections=space.scores,
        labels=[label_of[name] for name in state.gallery.names],
        names={label: name for name, label in label_of.items()},
    )
    write_recogniser(recogniser, path)
    return recogniser.names


def plain_threshold(state: State) -> float | None:
    """The model's threshold if it bounds the distance alone, as OpenCV's does.

    One that we calibrated also counts the distance from face space, so in OpenCV it would let in
    far more strangers than it was set for.
    """
    matcher = state.matcher
    is_plain = isinstance(matcher, ClassicMatcher) and matcher.residuals is None
    return state.threshold if is_plain and state.threshold < math.inf else None


def _check_threshold(threshold: float | None) -> None:
    if threshold is not None and not 0 < threshold < math.inf:
        raise InputError(f"threshold must be a number above 0, not {threshold}")


def _names_of(saved: Recogniser) -> list[str]:
    """Each image's person: its label's text, or else its number. Two labels stay two people."""
    names = {label: tidy_name(saved.names.get(label, "")) or str(label) for label in saved.labels}
    while shared := {name for name, count in Counter(names.values()).items() if count > 1}:
        names |= {label: f"{name} ({label})" for label, name in names.items() if name in shared}
    return [names[label] for label in saved.labels]


def _likely_sizes(pixels: int) -> str:
    """A hint: the upright shapes nearest to a square that have this many pixels."""
    widths = range(math.isqrt(pixels), math.isqrt(pixels // 2), -1)
    shapes = [f"{width}x{pixels // width}" for width in widths if pixels % width == 0]
    return f", such as {' or '.join(shapes[:3])}" if shapes else ""


def _labels_of(people: tuple[str, ...]) -> dict[str, int]:
    """People who are all named by numbers keep them. Others are numbered from 0."""
    if all(re.fullmatch(r"0|-?[1-9][0-9]{0,9}", name) for name in people):
        numbers = {name: int(name) for name in people}
        # OpenCV answers -1 for "unknown".
        if all(abs(number) < 2**31 and number != -1 for number in numbers.values()):
            return numbers
    return {name: number for number, name in enumerate(people)}
