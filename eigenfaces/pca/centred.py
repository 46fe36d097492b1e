"""A table minus its mean, read in blocks of rows so that it need never be in memory whole."""

from collections.abc import Iterator
from functools import reduce
from operator import iadd
from typing import Any, Protocol

import numpy as np

from eigenfaces.errors import InputError

HELD_BYTES = 256 << 20  # a table up to this size is centred once and kept
BLOCK_BYTES = 48 << 20


class Rows(Protocol):
    """An (n, d) array, or anything else that gives a slice of its rows as an array."""

    @property
    def shape(self) -> tuple[int, ...]: ...

    def __getitem__(self, rows: slice, /) -> Any: ...


def _spans(count: int, row_bytes: int) -> list[slice]:
    step = max(BLOCK_BYTES // row_bytes, 1)
    return [slice(start, min(start + step, count)) for start in range(0, count, step)]


class CentredRows:
    """The matrix X (n, d) of rows minus their mean, and the products with it that PCA needs."""

    def __init__(self, rows: Rows, dtype: np.dtype, center: bool) -> None:
        if len(rows.shape) != 2 or 0 in rows.shape:
            raise InputError(f"PCA needs a table with rows and columns, not shape {rows.shape}")
        first = np.asarray(rows[0:1])[0]
        if first.dtype.kind not in "buif":
            raise InputError(f"PCA needs real numbers, not {first.dtype}")
        self._rows, self.dtype = rows, dtype
        self.n, self.d = rows.shape
        self._spans = _spans(self.n, self.d * max(dtype.itemsize, first.itemsize))
        # Wide numbers are measured from the first row, so that a large common offset costs no
        # digits and a constant column becomes exactly zero. Narrow ones sum exactly as they are.
        self._origin = first.astype(np.float64) if center and first.itemsize > 4 else None
        self._offset = np.zeros(self.d)
        if center:
            for span in self._spans:
                self._offset += self._read(span).sum(axis=0, dtype=np.float64)
            self._offset /= self.n
        self.mean = self._offset if self._origin is None else self._origin + self._offset

        held = self.n * self.d * dtype.itemsize <= HELD_BYTES
        self._held = np.empty(rows.shape, dtype) if held else None
        self.sum_of_squares = 0.0
        for span in self._spans:
            block = self._centre(span, None if self._held is None else self._held[span])
            self.sum_of_squares += float(np.vecdot(block, block).sum(dtype=np.float64))
        limits = np.finfo(dtype)
        if not self.sum_of_squares < float(limits.max):
            raise InputError(
                f"the table holds NaN, infinity or numbers too large to square in {dtype}; "
                "remove or rescale them"
            )
        underflows = self.sum_of_squares < float(limits.tiny / limits.eps**2)
        if underflows and any(block.any() for _, block in self.blocks()):
            raise InputError(f"the table's numbers are too small to square in {dtype}; rescale it")

    def _read(self, span: slice) -> np.ndarray:
        block = np.asarray(self._rows[span])
        return block if self._origin is None else block - self._origin

    def _centre(self, span: slice, out: np.ndarray | None = None) -> np.ndarray:
        offset = self._offset.astype(self.dtype)
        return np.subtract(self._read(span), offset, out=out, dtype=self.dtype)

    def blocks(self) -> Iterator[tuple[slice, np.ndarray]]:
        """One pass over X: which rows, and those rows."""
        if self._held is not None:
            yield slice(0, self.n), self._held
        else:
            for span in self._spans:
                yield span, self._centre(span)

    def gram(self) -> np.ndarray:
        """X Xᵀ (n, n)."""
        gram = np.empty((self.n, self.n), self.dtype)
        for span, block in self.blocks():
            np.matmul(block, block.T, out=gram[span, span])
            for other in self._spans:
                if other.start < span.start:
                    gram[span, other] = block @ self._centre(other).T
                    gram[other, span] = gram[span, other].T
        return gram

    def scatter(self) -> np.ndarray:
        """XᵀX (d, d), in one pass, and in strips so that no second matrix of its size is made."""
        scatter = np.zeros((self.d, self.d), self.dtype)
        strips = _spans(self.d, self.d * self.dtype.itemsize)
        for _, block in self.blocks():
            for strip in strips:
                columns = block[:, strip]
                scatter[strip, strip] += columns.T @ columns
                scatter[strip, : strip.start] += columns.T @ block[:, : strip.start]
        for strip in strips:
            scatter[: strip.start, strip] = scatter[strip, : strip.start].T
        return scatter

    def combine(self, weights: np.ndarray) -> np.ndarray:
        """weights (k, n) @ X: weighted sums (k, d) of the rows."""
        return reduce(iadd, (weights[:, span] @ block for span, block in self.blocks()))

    def project(self, directions: np.ndarray) -> np.ndarray:
        """X @ directionsᵀ: the coordinates (n, k) of each row along directions (k, d)."""
        scores = np.empty((self.n, len(directions)), self.dtype)
        for span, block in self.blocks():
            np.matmul(block, directions.T, out=scores[span])
        return scores

    def times_gram(self, vectors: np.ndarray) -> np.ndarray:
        """vectors (k, n) @ X Xᵀ, without forming that matrix."""
        return self.project(self.combine(vectors)).T

    def times_scatter(self, vectors: np.ndarray) -> np.ndarray:
        """vectors (k, d) @ XᵀX, without forming that matrix, in one pass."""
        total = np.zeros_like(vectors)
        for _, block in self.blocks():
            total += (vectors @ block.T) @ block
        return total

    def condensed(self) -> np.ndarray:
        """A matrix (min(n, d), d) with X's singular values and right singular vectors."""
        pending: list[np.ndarray] = []
        for span, block in self.blocks():
            pending.append(block)
            if sum(map(len, pending)) > (self.d if span.stop == self.n else 2 * self.d):
                pending = [np.asarray(np.linalg.qr(np.vstack(pending), mode="r"))]
        return np.vstack(pending)
