"""PCA of any table, as a scikit-learn transformer."""

import warnings
from typing import Any, Self

import numpy as np
lazy from numpy.typing import ArrayLike
lazy from sklearn.utils import Tags, TargetTags, TransformerTags

from eigenfaces.errors import InputError
from eigenfaces.estimators.base import Estimator
from eigenfaces.linalg.inputs import EPSILON, real_array
from eigenfaces.pca.principal import principal_components


class RankWarning(UserWarning):
    """More components were asked for than the table has."""


class PCA(Estimator):
    """Principal components of a table (n, d) with one sample a row, in float64.

    Keeps `n_components`, or the fewest that hold a fraction of the `variance`, or those with a
    variance of at least `min_eigenvalue`, or else all; never more than the numerical rank.
    `scale` gives each feature unit variance first, and `whiten` gives each score unit variance.
    Variances divide by n − 1. `route` is "gram", "svd", or "auto": the first where it is accurate.

    `fit` sets `components_` (k, d); `mean_` and `scale_` (d,); `explained_variance_`,
    `explained_variance_ratio_` and `singular_values_` (k,); and `n_components_`, which is k.
    """

    def __init__(
        self,
        n_components: int | None = None,
        variance: float | None = None,
        *,
        min_eigenvalue: float | None = None,
        center: bool = True,
        scale: bool = False,
        whiten: bool = False,
        route: str = "auto",
    ) -> None:
        self.n_components = n_components
        self.variance = variance
        self.min_eigenvalue = min_eigenvalue
        self.center = center
        self.scale = scale
        self.whiten = whiten
        self.route = route

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        """Find the components of X (n, d). `y` is ignored."""
        self._fit(X)
        return self

    def fit_transform(self, X: ArrayLike, y: object = None) -> np.ndarray:
        """Fit X (n, d), and return its scores (n, k)."""
        return self._fit(X) / self._score_unit

    def transform(self, X: ArrayLike) -> np.ndarray:
        """The scores (m, k) of rows (m, d)."""
        self._check_fitted()
        rows = _table(X, self.n_features_in_)
        names, fitted_names = _column_names(X), getattr(self, "feature_names_in_", None)
        if names and fitted_names is not None and names != list(fitted_names):
            raise InputError("X has other columns than at fit, or in another order; align them")
        return (rows - self.mean_) @ (self.components_ / self.scale_).T / self._score_unit

    def inverse_transform(self, X: ArrayLike) -> np.ndarray:
        """The rows (m, d), in the units of the table, that scores (m, k) stand for."""
        self._check_fitted()
        scores = _table(X, self.n_components_) * self._score_unit
        return scores @ (self.components_ * self.scale_) + self.mean_

    def get_feature_names_out(self, input_features: object = None) -> np.ndarray:
        """Names (k,) for the columns of scores, the same as scikit-learn's."""
        self._check_fitted()
        return np.array([f"pca{i}" for i in range(self.n_components_)], dtype=object)

    def _fit(self, X: ArrayLike) -> np.ndarray:
        rows = _table(X)
        n, d = rows.shape
        if n < (2 if self.center or self.scale else 1) or d == 0:
            raise InputError(
                f"X has {n} sample(s) and {d} feature(s) (shape={rows.shape}) while a minimum of "
                "1 is required, and of 2 samples to centre or scale"
            )
        origin, scale = np.zeros(d), np.ones(d)
        if self.scale:
            # Dividing a large common offset would round away the differences between the rows.
            origin, scale = (rows[0] if self.center else origin), _deviations(rows)
            rows = (rows - origin) / scale
        found = principal_components(
            rows,
            components=self.n_components,
            variance=self.variance,
            min_eigenvalue=self.min_eigenvalue,
            center=self.center,
            route=self.route,
        )
        self.n_features_in_, self.n_samples_ = d, n
        self.n_components_ = len(found.variances)
        self.mean_, self.scale_ = origin + found.mean * scale, scale
        self.components_ = found.components
        self.explained_variance_ = found.variances
        self.explained_variance_ratio_ = found.variances / found.total_variance
        self.singular_values_ = np.sqrt(found.variances * max(n - 1, 1))
        self._score_unit = np.sqrt(found.variances) if self.whiten else 1.0
        vars(self).pop("feature_names_in_", None)
        if names := _column_names(X):
            self.feature_names_in_ = np.array(names, dtype=object)
        if self.n_components_ < (self.n_components or 0):
            warnings.warn(
                f"kept {self.n_components_} components, not {self.n_components}: "
                "that is the numerical rank of the table",
                RankWarning,
                stacklevel=3,
            )
        return found.scores

    def __sklearn_tags__(self) -> Any:
        return Tags(None, TargetTags(required=False), transformer_tags=TransformerTags())


def _table(X: ArrayLike, width: int | None = None) -> np.ndarray:
    """X as finite float64 rows. Some words in the errors are those that scikit-learn expects."""
    if hasattr(X, "tocsr"):
        raise InputError("centring would make a sparse X dense; use eigenfaces.linalg.svd(X, k)")
    if np.ma.is_masked(X):
        raise InputError("X has masked entries; fill them in, or leave out their rows")
    if getattr(X, "ndim", 2) != 2:
        raise InputError(f"X has shape {np.shape(X)}. Reshape your data to one sample a row")
    rows = real_array(X, "X", 2)
    if width is not None and rows.shape[1] != width:
        raise InputError(
            f"X has {rows.shape[1]} features, but PCA is expecting {width} features as input"
        )
    return rows


def _column_names(X: object) -> list[str]:
    """Those of a data frame, if it has names."""
    names = list(getattr(X, "columns", ()))
    return names if all(isinstance(name, str) for name in names) else []


def _deviations(rows: np.ndarray) -> np.ndarray:
    """Each column's standard deviation (d,), or 1 where only rounding tells its entries apart."""
    offsets = rows - rows[0]
    half_width = np.abs(offsets).max(axis=0)
    varies = half_width > 4 * EPSILON * np.abs(rows[0])
    offsets /= np.where(varies, half_width, 1)  # so that the squares stay in range
    return np.where(varies, half_width * offsets.std(axis=0, ddof=1), 1)
