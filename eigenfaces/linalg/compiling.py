"""Run a scalar loop interpreted while that is quicker than loading Numba, and compiled after.

Both ways do the same arithmetic in the same order, so they give the same bits. Numba comes with
the extra `fast`; without it, everything is interpreted.
"""

from collections.abc import Callable
from functools import cache
from types import ModuleType

# Importing Numba and loading a cached kernel takes as long as interpreting this many rotations.
BREAK_EVEN = 1_000_000

_rotations_so_far = 0


def worth_compiling(rotations: int) -> bool:
    """Count a job of so many scalar rotations. Many small jobs add up to a large one."""
    global _rotations_so_far
    _rotations_so_far += rotations
    return _rotations_so_far > BREAK_EVEN and _numba() is not None


@cache
def compiled(kernel: Callable, signature: str) -> Callable:
    """The machine-code version of `kernel`, kept on disk if Numba's cache is in working order."""
    numba = _numba()
    assert numba is not None
    try:
        return numba.njit(signature, cache=True, nogil=True, error_model="numpy")(kernel)
    except Exception:  # an empty, damaged or unwritable cache raises errors of many classes
        return numba.njit(signature, nogil=True, error_model="numpy")(kernel)


@cache
def _numba() -> ModuleType | None:
    try:
        import numba
    except ImportError:  # also where NumPy is newer than this Numba allows
        return None
    return numba
