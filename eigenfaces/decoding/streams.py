"""What callers pass for "images": one, a sequence, or a stream that may reuse its buffer."""

import os
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, islice
from typing import Any

import numpy as np

_PATHS_AT_ONCE = 4096


def runs(images: Any) -> Iterator[Sequence]:
    """The images in order, in runs that are safe to work on together.

    A stream's pictures come one at a time: the next may be long in coming, or overwrite the last.
    """
    if is_one_image(images):
        yield [images]
    elif isinstance(images, Sequence | np.ndarray):
        yield list(images)
    else:
        for are_paths, alike in groupby(images, lambda image: isinstance(image, str | os.PathLike)):
            while run := list(islice(alike, _PATHS_AT_ONCE if are_paths else 1)):
                yield [np.array(each) if isinstance(each, np.ndarray) else each for each in run]


def is_one_image(images: Any) -> bool:
    if isinstance(images, np.ndarray) and images.dtype.kind not in "OUS":
        return images.ndim == 2 or (images.ndim == 3 and images.shape[2] <= 4)
    return isinstance(images, str | bytes | os.PathLike) or not isinstance(images, Iterable)
