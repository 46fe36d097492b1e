"""Numerical problems, each with our call, the peers' calls, and a check of their results."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import scipy.linalg
import scipy.sparse
import scipy.sparse.linalg
from benchmarks.peers.command import COMPONENTS, read_list
from benchmarks.peers.pixels import read_rows
from benchmarks.warm import Call
from PIL import Image

import eigenfaces
from eigenfaces import linalg
from eigenfaces.pca import compression

OURS = "eigenfaces"

Sized = Callable[[int], int]  # gives a dimension, or a tenth of it for a quick check


class Problem(NamedTuple):
    work: str
    calls: dict[str, Callable[[], Any]]
    judge: Callable[[Any], str]


def eigh(sized: Sized) -> Problem:
    a = _symmetric(sized(1200))
    calls = {
        OURS: lambda: linalg.eigh(a),
        "LAPACK `ev`": lambda: scipy.linalg.eigh(a, driver="ev"),
        "LAPACK `evr`": lambda: scipy.linalg.eigh(a, driver="evr"),
        "NumPy (`evd`)": lambda: np.linalg.eigh(a),
    }
    return Problem(f"`eigh`, order {len(a):,}", calls, partial(_eigen_residual, a))


def svd(sized: Sized) -> Problem:
    x = _normal(sized(2000), sized(500))
    calls = {OURS: lambda: linalg.svd(x), "NumPy": lambda: np.linalg.svd(x, full_matrices=False)}
    return Problem(f"`svd`, {_shape(x)}", calls, lambda usv: f"{_error(_product(*usv), x):.0e}")


def sparse_svd(sized: Sized) -> Problem:
    from sklearn.utils.extmath import randomized_svd

    # Word counts: 100 words a document, drawn with Zipf's law.
    documents, words, k = sized(20_000), sized(5000), sized(50)
    odds = 1 / np.arange(1, words + 1)
    drawn = np.random.default_rng(0).choice(words, 100 * documents, p=odds / odds.sum())
    places = np.arange(len(drawn)) // 100, drawn
    x = scipy.sparse.csr_array((np.ones(len(drawn)), places), (documents, words))
    calls = {
        OURS: lambda: linalg.svd(x, k),
        "SciPy `svds`": lambda: scipy.sparse.linalg.svds(x, k, random_state=0),
        "`randomized_svd`": lambda: randomized_svd(x, k, random_state=0),
    }

    def judge(usv: tuple) -> str:
        u, s, vt = usv
        return f"{max(_error(x @ vt.T, u * s), _error(x.T @ u, vt.T * s)):.0e}"

    return Problem(f"sparse `svd`, {k} of {_shape(x)}", calls, judge)


def pca(x: np.ndarray, k: int) -> Problem:
    from sklearn.decomposition import PCA

    calls = {
        OURS: lambda: eigenfaces.PCA(k).fit_transform(x),
        "scikit-learn": lambda: PCA(k, random_state=0).fit_transform(x),
    }
    return Problem(
        f"`PCA`, {k} of {_shape(x)}",
        calls,
        lambda scores: f"keeps {scores.var(axis=0).sum() / x.var(axis=0).sum():.2%}",
    )


def tall_pca(sized: Sized) -> Problem:
    columns = sized(500)
    return pca(_normal(sized(20_000), columns) / np.sqrt(np.arange(1, columns + 1)), sized(50))


def face_pca(sized: Sized, photos: str) -> Problem:
    return pca(read_rows(read_list(photos)[0]).astype(np.float64), sized(COMPONENTS))


def compress(sized: Sized) -> Problem:
    from sklearn.datasets import load_sample_image
    from sklearn.decomposition import PCA

    size, k = (sized(1920), sized(1280)), sized(50)
    pixels = np.asarray(Image.fromarray(load_sample_image("china.jpg")).resize(size))

    def rebuilt(approximate: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
        levels = approximate(pixels.reshape(len(pixels), -1).astype(np.float32))
        return np.rint(levels).clip(0, 255).astype(np.uint8).reshape(pixels.shape)

    def by_pca(rows: np.ndarray) -> np.ndarray:
        model = PCA(k, random_state=0)
        return model.inverse_transform(model.fit_transform(rows))

    def judge(result: np.ndarray) -> str:
        return f"PSNR {10 * np.log10(255**2 / np.square(result - pixels.astype(float)).mean()):.2f}"

    calls = {
        OURS: lambda: compression.compress(pixels, components=k).pixels,
        "scikit-learn": lambda: rebuilt(by_pca),
    }
    return Problem(f"compress a {size[0]}×{size[1]} photo to {k} components", calls, judge)


NEED_FACES: dict[str, Callable] = {"pca-faces": face_pca}
PROBLEMS: dict[str, Callable] = {
    "eigh": eigh,
    "svd": svd,
    "sparse-svd": sparse_svd,
    "compress": compress,
    "pca-tall": tall_pca,
    **NEED_FACES,
}


def pose(name: str, quick: bool, photos: str) -> Problem:
    inputs = [photos] if name in NEED_FACES else []
    return PROBLEMS[name](lambda full: full // 10 if quick else full, *inputs)


def warm_call(name: str, quick: bool, photos: str, tool: str) -> Call:
    problem = pose(name, quick, photos)
    return Call(problem.calls[tool], problem.judge)


def _normal(rows: int, columns: int) -> np.ndarray:
    return np.random.default_rng(0).normal(size=(rows, columns))


def _symmetric(order: int) -> np.ndarray:
    x = _normal(order, order)
    return x + x.T


def _product(u: np.ndarray, s: np.ndarray, vt: np.ndarray) -> np.ndarray:
    return (u * s) @ vt


def _error(found: np.ndarray, exact: np.ndarray) -> float:
    return float(np.linalg.norm(found - exact) / np.linalg.norm(exact))


def _eigen_residual(a: np.ndarray, pairs: tuple[np.ndarray, np.ndarray]) -> str:
    values, vectors = pairs
    return f"{_error(vectors * values, a @ vectors):.0e}"


def _shape(x: Any) -> str:
    return f"{x.shape[0]:,}×{x.shape[1]:,}"
