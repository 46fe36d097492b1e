"""The solver's stages joined up: all eigenvalues first, then only the vectors that are wanted."""

from functools import partial

import numpy as np

from eigenfaces.linalg.householder import apply_reflectors, reduce_to_tridiagonal
from eigenfaces.linalg.inputs import binary_exponent, scaled
from eigenfaces.linalg.qr import QrIteration
from eigenfaces.linalg.twisted import twisted_vectors


class TridiagonalSpectrum:
    """The eigenvalues of a tridiagonal matrix, largest first, and its vectors on request."""

    def __init__(
        self,
        diagonal: np.ndarray,
        off_diagonal: np.ndarray,
        tolerance: float | None = None,
        max_iterations: int | None = None,
    ) -> None:
        exponent = binary_exponent(diagonal, off_diagonal)
        self._matrix = scaled(diagonal, -exponent), scaled(off_diagonal, -exponent)
        self._start_iteration = partial(QrIteration, *self._matrix, tolerance, max_iterations)
        iteration = self._start_iteration()
        values = iteration.values()
        self._negligible = iteration.negligible
        self._positions = np.argsort(values, kind="stable")[::-1]
        self._scaled_values = values[self._positions]
        self.values = scaled(self._scaled_values, exponent)

    def vectors(self, k: int) -> np.ndarray:
        """The eigenvectors (n, k) of the k largest values."""
        vectors = twisted_vectors(*self._matrix, self._scaled_values[:k], self._negligible)
        if vectors is None:  # QR's own rotations cost more, but no cluster troubles them
            vectors = self._start_iteration(logging=True).vectors(self._positions[:k])
        return vectors


class Spectrum:
    """The same for a symmetric matrix (n, n), in its own precision: float32 or float64."""

    def __init__(
        self, a: np.ndarray, tolerance: float | None = None, max_iterations: int | None = None
    ) -> None:
        exponent = binary_exponent(a)
        self._reflectors, diagonal, off_diagonal = reduce_to_tridiagonal(scaled(a, -exponent))
        self._tridiagonal = TridiagonalSpectrum(diagonal, off_diagonal, tolerance, max_iterations)
        self.values = scaled(self._tridiagonal.values, exponent)

    def vectors(self, k: int) -> np.ndarray:
        """The eigenvectors (n, k) of the k largest values."""
        return apply_reflectors(self._reflectors, self._tridiagonal.vectors(k))
