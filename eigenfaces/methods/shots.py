"""Edited copies of a photo, and the frames of a burst, are one shot: they tell no more than one."""

from collections.abc import Callable

import numpy as np

_ROWS_AT_ONCE = 256


def number_shots(
    vectors: np.ndarray, labels: np.ndarray, copies: Callable[[np.ndarray, np.ndarray], np.ndarray]
) -> np.ndarray:
    """(n,) which of its person's shots each photo is, from 0. The labels (n,) are sorted, and
    `copies` tells (m, n) which of some vectors (m, d) are all but equal to others (n, d)."""
    shots = np.zeros(len(vectors), np.intp)
    _, starts, counts = np.unique(labels, return_index=True, return_counts=True)
    for first, count in zip(starts[counts > 1], counts[counts > 1], strict=True):
        own, leaders = vectors[first : first + count], np.arange(count)
        for start in range(0, count, _ROWS_AT_ONCE):
            end = start + _ROWS_AT_ONCE
            earlier = np.tril(copies(own[start:end], own[:end]), start - 1)
            for photo, copy in zip(*np.nonzero(earlier), strict=True):
                low, high = sorted((leaders[start + photo], leaders[copy]))
                if low != high:
                    leaders[leaders == high] = low
        shots[first : first + count] = np.unique(leaders, return_inverse=True)[1]
    return shots
