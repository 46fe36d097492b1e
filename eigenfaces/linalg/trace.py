"""Record the solver at work, for figures and lessons."""

from collections.abc import Callable, Container
from dataclasses import dataclass

import numpy as np

from eigenfaces.linalg.householder import reduce_to_tridiagonal
from eigenfaces.linalg.inputs import binary_exponent, scaled
from eigenfaces.linalg.qr import QrIteration

STAGES_SHOWN = 6


@dataclass(frozen=True)
class Deflation:
    """The QR steps that split one eigenvalue off the end of the matrix."""

    row: int  # the last one of the block that the steps worked on
    start: int  # how many steps came before
    sizes: list[float]  # that row's off-diagonal entry over `scale`: at first, and after each step


@dataclass(frozen=True)
class Trace:
    stages: dict[int, np.ndarray]  # the matrix (n, n) after so many reflections
    diagonal: np.ndarray  # (n,) of T, which the reflections leave
    off_diagonal: np.ndarray  # (n − 1,)
    scale: float  # T's largest entry
    deflations: list[Deflation]  # in order; an eigenvalue that took no step has none
    negligible: float  # an off-diagonal entry up to this share of `scale` counts as zero
    values: np.ndarray  # (n,) the diagonal that the steps leave: the eigenvalues, in no order

    @property
    def steps(self) -> int:
        return sum(len(deflation.sizes) - 1 for deflation in self.deflations)


def trace_solver(a: np.ndarray, stages: Container[int] = ()) -> Trace:
    """Find the eigenvalues of the symmetric a (n, n) as `Spectrum` does, to the last bit, and keep
    the matrix after each count of reflections in `stages`."""
    exponent, kept = binary_exponent(a), {}

    def keep(reflections: int, matrix: Callable[[], np.ndarray]) -> None:
        if reflections in stages:
            kept[reflections] = scaled(matrix(), exponent)

    _, *reduced = reduce_to_tridiagonal(scaled(a, -exponent), keep)
    diagonal, off_diagonal = (scaled(part, exponent) for part in reduced)

    exponent = binary_exponent(diagonal, off_diagonal)
    run = QrIteration(scaled(diagonal, -exponent), scaled(off_diagonal, -exponent))
    scale = float(np.abs([*diagonal, *off_diagonal]).max())
    unit = float(np.ldexp(scale, -exponent)) or 1.0
    deflations: list[Deflation] = []
    before = run.off_diagonal.copy()
    for step, (_, last) in enumerate(run):
        if not deflations or deflations[-1].row != last:
            deflations.append(Deflation(last, step, [abs(before[last - 1]) / unit]))
        deflations[-1].sizes.append(abs(run.off_diagonal[last - 1]) / unit)
        before = run.off_diagonal.copy()
    values = scaled(np.array(run.diagonal), exponent)
    return Trace(kept, diagonal, off_diagonal, scale, deflations, run.negligible / unit, values)


def stages_throughout(n: int) -> list[int]:
    """Counts of reflections, spread evenly from none to the n − 2 that a matrix (n, n) needs."""
    return np.unique(np.linspace(0, max(n - 2, 0), STAGES_SHOWN).round()).astype(int).tolist()


def first_stages(n: int) -> list[int]:
    """The same from the start, one reflection at a time."""
    return list(range(min(max(n - 1, 1), STAGES_SHOWN)))
