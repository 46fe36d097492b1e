"""Implicitly shifted QR iteration on a symmetric tridiagonal matrix (Golub and Van Loan, 8.3.5)."""

from collections.abc import Callable, Iterator
from math import copysign, sqrt
from numbers import Integral
from typing import Any

import numpy as np

from eigenfaces.errors import ConvergenceError, InputError
from eigenfaces.linalg.compiling import compiled, worth_compiling
from eigenfaces.linalg.inputs import EPSILON

STEPS_PER_VALUE = 30  # LAPACK's limit; fewer than two are usual
COLUMNS_IN_CACHE = 64

Floats = Any  # an array in compiled code, and a list, which is quicker to index, when interpreted
_STEP_TYPES = "(float64[::1], float64[::1], int64, int64, float64, float64[::1])"
_REPLAY_TYPES = "(int64[:, ::1], float64[::1], float64[:, ::1], boolean)"


def qr_step(
    diagonal: Floats, off: Floats, first: int, last: int, negligible: float, log: Floats
) -> int:
    """One QR step, in place, on rows first to last, which no negligible entry splits.

    Returns the first row of the lowest unsplit block that it leaves. Unless `log` is empty, it
    gets the cosine and sine of the rotation of rows i and i + 1 at 2i and 2i + 1.
    """
    # Wilkinson's shift: the eigenvalue of the last 2×2 block that is nearer to its last entry.
    half_gap = (diagonal[last - 1] - diagonal[last]) / 2
    square = off[last - 1] * off[last - 1]
    root = copysign(sqrt(half_gap * half_gap + square), half_gap)
    shift = diagonal[last] - square / (half_gap + root)

    # The first rotation is that of the QR factorisation of T − shift·I. It makes a bulge
    # outside the three diagonals, which each later rotation moves one row down.
    x = diagonal[first] - shift
    cosine, sine, moved = 1.0, 1.0, 0.0
    top, logging = first, len(log) > 0
    for i in range(first, last):
        bulge = sine * off[i]
        coupling = cosine * off[i]
        length = sqrt(x * x + bulge * bulge)
        if i > first:
            off[i - 1] = length
            if length <= negligible:
                top = i
        if length > 1e-150:
            cosine, sine = x / length, bulge / length
        else:  # the squares underflowed, and there is nothing to rotate away
            cosine, sine = 1.0, 0.0
        upper = diagonal[i] - moved
        mixed = (diagonal[i + 1] - upper) * sine + 2.0 * cosine * coupling
        moved = sine * mixed  # what passes from row i + 1 to row i: the trace stays the same
        diagonal[i] = upper + moved
        x = cosine * mixed - coupling
        if logging:
            log[2 * i], log[2 * i + 1] = cosine, sine
    diagonal[last] -= moved
    off[last - 1] = x
    return top


class QrIteration:
    """One run of QR steps on a copy of a matrix whose largest entry is about 1.

    Iterating makes the steps, and yields the first and last row of each.
    """

    def __init__(
        self,
        diagonal: np.ndarray,
        off_diagonal: np.ndarray,
        tolerance: float | None = None,
        max_iterations: int | None = None,
        *,
        logging: bool = False,
    ) -> None:
        n = len(diagonal)
        if tolerance is not None and not 0 <= tolerance < 1:
            raise InputError(f"tolerance must be at least 0 and below 1, not {tolerance}")
        self.limit = STEPS_PER_VALUE * n if max_iterations is None else max_iterations
        if not isinstance(self.limit, Integral) or self.limit < 0:
            raise InputError(f"max_iterations must be a whole number from 0 up, not {self.limit}")
        largest = max(np.abs(diagonal).max(initial=0), np.abs(off_diagonal).max(initial=0))
        # Relative to the whole matrix, so that deflation does not depend on scale.
        self.negligible: float = max(tolerance or 0, EPSILON / 2) * float(largest)
        fast = worth_compiling(n * n)
        self._step: Callable = compiled(qr_step, _STEP_TYPES) if fast else qr_step
        copy: Any = np.array if fast else np.ndarray.tolist
        self.diagonal: Floats = copy(diagonal)
        self.off_diagonal: Floats = copy(off_diagonal)
        self.log: Floats = copy(np.zeros(2 * n if logging else 0))

    def __iter__(self) -> Iterator[tuple[int, int]]:
        off, steps = self.off_diagonal, 0
        first = len(self.diagonal)
        for last in range(len(self.diagonal) - 1, 0, -1):
            while abs(off[last - 1]) > self.negligible:
                if first >= last:
                    first = last - 1
                    while first > 0 and abs(off[first - 1]) > self.negligible:
                        first -= 1
                if steps == self.limit:
                    raise ConvergenceError(
                        f"QR iteration reached its limit of {steps} steps with {last + 1} "
                        "eigenvalues still to find; raise max_iterations or the tolerance"
                    )
                top = self._step(self.diagonal, off, first, last, self.negligible, self.log)
                steps += 1
                yield first, last
                first = top

    def values(self) -> np.ndarray:
        """Make all the steps, and return the eigenvalues (n,) in no order."""
        for _ in self:
            pass
        return np.array(self.diagonal)

    def vectors(self, positions: np.ndarray) -> np.ndarray:
        """Make all the steps, logging, and return the eigenvectors (n, k) of values[positions].

        Replaying the rotations backwards on k unit vectors costs k/n of what it costs to
        multiply them all up.
        """
        blocks, logs = [], [np.zeros(0)]
        for first, last in self:
            blocks.append((first, last))
            logs.append(np.array(self.log[2 * first : 2 * last]))
        log, spans = np.concatenate(logs), np.array(blocks, np.int64).reshape(-1, 2)
        fast = worth_compiling(len(log) * len(positions))
        replay = compiled(_replay, _REPLAY_TYPES) if fast else _replay
        width = COLUMNS_IN_CACHE if fast else max(len(positions), 1)
        rows = np.arange(len(self.diagonal))[:, None]
        vectors = np.empty((len(rows), len(positions)))
        for start in range(0, len(positions), width):
            columns = slice(start, start + width)
            panel = (rows == positions[columns]).astype(np.float64)
            replay(spans, log, panel, fast)
            vectors[:, columns] = panel
        return vectors


def _replay(spans: np.ndarray, log: np.ndarray, vectors: np.ndarray, by_entry: bool) -> None:
    """Apply the logged rotations of each step's span of rows to `vectors`, the last one first.

    Compiled code is quickest `by_entry`, and the interpreter by whole rows.
    """
    position = len(log)
    for step in range(len(spans) - 1, -1, -1):
        for i in range(spans[step, 1] - 1, spans[step, 0] - 1, -1):
            position -= 2
            cosine, sine = log[position], log[position + 1]
            upper, lower = vectors[i], vectors[i + 1]
            if by_entry:
                for j in range(len(upper)):
                    x, y = upper[j], lower[j]
                    upper[j], lower[j] = cosine * x - sine * y, sine * x + cosine * y
            else:
                upper[:], lower[:] = cosine * upper - sine * lower, sine * upper + cosine * lower
