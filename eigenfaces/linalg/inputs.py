"""Check what callers pass in, and scale it to where squares neither overflow nor underflow."""

import math
from numbers import Integral

import numpy as np
lazy from numpy.typing import ArrayLike

from eigenfaces.errors import InputError

EPSILON = float(np.finfo(np.float64).eps)


def real_array(values: ArrayLike, name: str, ndim: int) -> np.ndarray:
    """Return `values` as finite float64 numbers with `ndim` axes."""
    try:
        array = np.asarray(values)
        if array.dtype.kind != "c":
            array = array.astype(np.float64, copy=False)
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(f"{name} must be a dense array of real numbers: {error}") from None
    if array.dtype.kind == "c":
        raise InputError(f"{name} is complex; only real numbers are supported")
    if array.ndim != ndim:
        raise InputError(f"{name} must be {ndim}-dimensional, but has shape {array.shape}")
    if not np.isfinite(array).all():
        index = np.argwhere(~np.isfinite(array))[0].tolist()
        entry = "NaN" if np.isnan(array[*index]) else "infinity"
        raise InputError(f"{name} holds {entry} at index {index}; every entry must be finite")
    return array


def symmetric_matrix(a: ArrayLike) -> np.ndarray:
    """Return `a` (n, n) in float64, with any asymmetry that rounding explains averaged away."""
    matrix = real_array(a, "the matrix", 2)
    if matrix.shape[0] != matrix.shape[1]:
        raise InputError(f"the matrix must be square, but has shape {matrix.shape}; try svd")
    if np.array_equal(matrix, matrix.T):
        return matrix
    skew = matrix / 2 - matrix.T / 2
    rounding = 1e-6 if np.asarray(a).dtype == np.float32 else 1e-12
    i, j = np.unravel_index(np.argmax(skew), skew.shape)
    if skew[i, j] > rounding * np.abs(matrix).max():
        raise InputError(
            f"the matrix is not symmetric: entry [{i}, {j}] is {matrix[i, j]} but entry "
            f"[{j}, {i}] is {matrix[j, i]}; correct it, or use svd"
        )
    return matrix - skew


def tridiagonal_matrix(
    diagonal: ArrayLike, off_diagonal: ArrayLike
) -> tuple[np.ndarray, np.ndarray]:
    """Return the diagonal (n,) and the off-diagonal (n − 1,) in float64."""
    main, off = (
        real_array(diagonal, "the diagonal", 1),
        real_array(off_diagonal, "the off-diagonal", 1),
    )
    expected = max(len(main) - 1, 0)
    if len(off) != expected:
        raise InputError(
            f"a diagonal of {len(main)} entries needs an off-diagonal of {expected}, not {len(off)}"
        )
    return main, off


def check_count(k: int, most: int) -> None:
    """Refuse a number of vectors that the matrix does not have."""
    if not isinstance(k, Integral) or not 0 <= k <= most:
        raise InputError(f"k must be a whole number from 0 to {most} for this matrix, not {k!r}")


def binary_exponent(*arrays: np.ndarray) -> int:
    """The power of two just above every entry. Scaling by a power of two rounds nothing."""
    largest = max(max(array.max(initial=0), -array.min(initial=0)) for array in arrays)
    return math.frexp(largest)[1]


def scaled(array: np.ndarray, exponent: int) -> np.ndarray:
    """Return array · 2^exponent as a new array."""
    half = exponent // 2  # 2^exponent itself may be out of range
    try:
        with np.errstate(over="raise", under="ignore"):
            result = array * 2.0**half
            result *= 2.0 ** (exponent - half)
    except FloatingPointError:
        raise InputError("the result is too large for floating point; rescale the input") from None
    return result
