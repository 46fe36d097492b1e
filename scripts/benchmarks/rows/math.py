"""Linear algebra and PCA from Python, in float64, on seeded matrices or on ORL."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import scipy
from sklearn.decomposition import PCA
from sklearn.utils.extmath import randomized_svd

import eigenfaces
from eigenfaces import linalg
from scripts.benchmarks.bench import Bench
from scripts.benchmarks.peers.plain import read_rows
from scripts.benchmarks.report import compared
from scripts.benchmarks.timing import call


def eigh(bench: Bench) -> Iterator[str]:
    x = _normal(bench, 1200, 1200)
    a = x + x.T
    calls = {
        "eigenfaces": lambda: linalg.eigh(a),
        "LAPACK `ev`": lambda: scipy.linalg.eigh(a, driver="ev"),
        "LAPACK `evr`": lambda: scipy.linalg.eigh(a, driver="evr"),
        "NumPy (`evd`)": lambda: np.linalg.eigh(a),
    }

    def residual(pairs: tuple) -> str:
        values, vectors = pairs
        return f"{_error(vectors * values, a @ vectors):.0e}"

    yield _timed(bench, f"`eigh`, order {len(a):,}", calls, residual)


def svd(bench: Bench) -> Iterator[str]:
    x = _normal(bench, 2000, 500)
    calls = {
        "eigenfaces": lambda: linalg.svd(x),
        "NumPy": lambda: np.linalg.svd(x, full_matrices=False),
    }
    yield _timed(bench, f"`svd`, {_shape(x)}", calls, lambda usv: _svd_residual(x, *usv))


def sparse_svd(bench: Bench) -> Iterator[str]:
    """Of word counts: 100 words a document, drawn with Zipf's law."""
    documents, words, k = (2000, 500, 5) if bench.quick else (20_000, 5000, 50)
    odds = 1 / np.arange(1, words + 1)
    drawn = np.random.default_rng(0).choice(words, 100 * documents, p=odds / odds.sum())
    places = np.arange(len(drawn)) // 100, drawn
    x = scipy.sparse.csr_array((np.ones(len(drawn)), places), (documents, words))
    calls = {
        "eigenfaces": lambda: linalg.svd(x, k),
        "SciPy `svds`": lambda: scipy.sparse.linalg.svds(x, k, random_state=0),
        "`randomized_svd`": lambda: randomized_svd(x, k, random_state=0),
    }
    job = f"sparse `svd`, {k} of {_shape(x)}"
    yield _timed(bench, job, calls, lambda usv: _svd_residual(x, *usv))


def tall_pca(bench: Bench) -> Iterator[str]:
    x = _normal(bench, 20_000, 500)
    yield _pca(bench, x / np.sqrt(1 + np.arange(x.shape[1])), 5 if bench.quick else 50)


def face_pca(bench: Bench) -> Iterator[str]:
    x = read_rows(bench.data_set("orl").paths).astype(np.float64)
    yield _pca(bench, x, 10 if bench.quick else 100)


def _pca(bench: Bench, x: np.ndarray, k: int) -> str:
    calls = {
        "eigenfaces": lambda: eigenfaces.PCA(k).fit_transform(x),
        "scikit-learn": lambda: PCA(k, random_state=0).fit_transform(x),
    }

    def variance_kept(scores: np.ndarray) -> str:
        return f"keeps {scores.var(axis=0).sum() / x.var(axis=0).sum():.2%}"

    return _timed(bench, f"`PCA`, {k} of {_shape(x)}", calls, variance_kept)


def _timed(bench: Bench, job: str, calls: dict, judge: Callable[[Any], str]) -> str:
    results = {name: judge(work()) for name, work in calls.items()}
    runs = {name: call(work, bench.repeats) for name, work in calls.items()}
    return compared(f"Python: {job}", runs, results)


def _normal(bench: Bench, *shape: int) -> np.ndarray:
    return np.random.default_rng(0).normal(size=np.array(shape) // (10 if bench.quick else 1))


def _svd_residual(x: Any, u: np.ndarray, s: np.ndarray, vt: np.ndarray) -> str:
    return f"{max(_error(x @ vt.T, u * s), _error(x.T @ u, vt.T * s)):.0e}"


def _error(found: np.ndarray, exact: np.ndarray) -> float:
    return float(np.linalg.norm(found - exact) / np.linalg.norm(exact))


def _shape(x: Any) -> str:
    return f"{x.shape[0]:,}×{x.shape[1]:,}"


ROWS = {
    "eigh": eigh,
    "svd": svd,
    "sparse-svd": sparse_svd,
    "pca-tall": tall_pca,
    "pca-faces": face_pca,
}
