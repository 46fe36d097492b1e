"""Run a scalar loop interpreted while that is quicker than loading Numba, and compiled after.

Both ways do the same arithmetic in the same order, so they give the same bits.
"""

from collections.abc import Callable
from functools import cache

# Importing Numba and loading a cached kernel takes as long as interpreting this many rotations.
BREAK_EVEN = 1_000_000

_rotations_so_far = 0


def worth_compiling(rotations: int) -> bool:
    """Count a job of so many scalar rotations. Many small jobs add up to a large one."""
    global _rotations_so_far
    _rotations_so_far += rotations
    return _rotations_so_far > BREAK_EVEN


@cache
def compiled(kernel: Callable) -> Callable:
    """The machine-code version of `kernel`, kept on disk where Numba finds a place for it."""
    import numba

    try:
        return numba.njit(kernel, cache=True, nogil=True, error_model="numpy")
    except RuntimeError:  # neither the package folder nor the user's cache can be written
        return numba.njit(kernel, nogil=True, error_model="numpy")
