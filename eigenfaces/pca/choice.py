"""The choice of k: a count, a share of the variance or a least eigenvalue."""

from dataclasses import dataclass
from numbers import Integral

import numpy as np

from eigenfaces.errors import InputError


def check_selectors(
    components: int | None, variance: float | None, min_eigenvalue: float | None
) -> None:
    if sum(selector is not None for selector in (components, variance, min_eigenvalue)) > 1:
        raise InputError("give only one of components, variance and min_eigenvalue")
    if components is not None and not (isinstance(components, Integral) and components >= 1):
        raise InputError(
            f"components must be a whole number from 1 up, not {components}; "
            "for a fraction, use variance"
        )
    if variance is not None and not 0 < variance <= 1:
        raise InputError(f"variance must be a fraction in (0, 1], such as 0.95, not {variance}")
    if min_eigenvalue is not None and not min_eigenvalue >= 0:
        raise InputError(f"min_eigenvalue must be 0 or more, not {min_eigenvalue}")


@dataclass(frozen=True)
class Choice:
    """The rule for k, in terms of the eigenvalues of XXᵀ."""

    most: int
    energy: float | None  # the sum to reach
    floor: float | None  # the least to keep

    def count(self, values: np.ndarray, noise: float = -np.inf) -> int:
        """How many of the leading `values` to keep. Those up to `noise` lie beyond the rank."""
        values = values[: self.most]
        values = values[values > noise]
        if self.energy is not None:
            # A sum that misses only by rounding has reached it.
            reached = np.searchsorted(np.cumsum(values.clip(0)), self.energy * (1 - 1e-14))
            return min(int(reached) + 1, len(values))
        return len(values) if self.floor is None else int(np.sum(values >= self.floor))
