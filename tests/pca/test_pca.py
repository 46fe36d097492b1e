"""PCA by each route, held and streamed, against the SVD of the centred table."""

import tracemalloc
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from PIL import Image

from eigenfaces import InputError
from eigenfaces.pca import centred, lanczos
from eigenfaces.pca import principal as pca
from eigenfaces.pca.principal import principal_components


def table(n, d, values=None):
    """Rows with mean 5 whose centred singular values are `values`."""
    random = np.random.default_rng(n + d)
    values = 100 / np.arange(1, min(n - 1, d) + 1) if values is None else np.array(values)
    u, v = (random.standard_normal((size, len(values))) for size in (n, d))
    return 5 + (np.linalg.qr(u - u.mean(axis=0))[0] * values) @ np.linalg.qr(v)[0].T


def assert_is_pca(found, rows, k, slack):
    x = rows - rows.mean(axis=0)
    _, s, vt = np.linalg.svd(x, full_matrices=False)
    vt = vt[:k] * np.sign(vt[range(k), np.abs(vt[:k]).argmax(axis=1)])[:, None]
    assert found.components.shape == vt.shape
    assert np.allclose(found.components, vt, rtol=0, atol=slack)
    assert np.allclose(found.mean, rows.mean(axis=0), rtol=slack, atol=0)
    assert np.allclose(found.variances, s[:k] ** 2 / (len(x) - 1), rtol=slack, atol=0)
    assert found.total_variance == pytest.approx(x.var(axis=0, ddof=1).sum(), rel=slack)
    assert np.allclose(found.scores, x @ found.components.T, rtol=0, atol=slack * s[0] / 100)


class Stream:
    """Rows that can be read only by slices."""

    def __init__(self, rows):
        self.shape, self.read = rows.shape, rows.__getitem__

    def __getitem__(self, span):
        assert isinstance(span, slice)
        return self.read(span).copy()


@pytest.fixture(params=["held", "streamed"])
def source(request, monkeypatch):
    if request.param == "held":
        return np.asarray
    monkeypatch.setattr(centred, "HELD_BYTES", 0)
    monkeypatch.setattr(centred, "BLOCK_BYTES", 5000)
    return Stream


def iterate_from(order, monkeypatch):
    """Move the order at which block iteration starts. Returns the list of its k's."""
    for dtype, precision in lanczos.PRECISIONS.items():
        monkeypatch.setitem(lanczos.PRECISIONS, dtype, replace(precision, least_order=order))
    calls, iterate = [], lanczos.krylov_eigh
    monkeypatch.setattr(
        lanczos, "krylov_eigh", lambda *a, **kw: calls.append(a[2]) or iterate(*a, **kw)
    )
    return calls


@pytest.mark.parametrize("shape", [(20, 90), (90, 30), (30, 30)])
@pytest.mark.parametrize("route", pca.ROUTES)
@pytest.mark.parametrize(("dtype", "slack"), [(np.float64, 1e-10), (np.float32, 1e-3)])
def test_every_route_gives_the_same_components(source, shape, route, dtype, slack):
    rows = table(*shape)
    found = principal_components(source(rows), route=route, dtype=dtype)
    assert_is_pca(found, rows, min(shape[0] - 1, shape[1]), slack)
    assert found.components.dtype == found.scores.dtype == found.mean.dtype == dtype
    assert not found.lanczos


@pytest.mark.parametrize("shape", [(250, 300), (300, 250)])
@pytest.mark.parametrize("k", [3, 10])  # the matrix is applied for 3, and formed for 10
def test_block_iteration_gives_the_same_components(source, monkeypatch, shape, k):
    calls, rows = iterate_from(0, monkeypatch), table(*shape)
    found = principal_components(source(rows), components=k)
    assert_is_pca(found, rows, k, 1e-9)
    assert found.lanczos
    assert calls == [k]


def test_block_iteration_asks_for_more_until_the_variance_is_reached(monkeypatch):
    rows = table(250, 300)
    k = len(principal_components(rows, variance=0.95).variances)
    monkeypatch.setattr(lanczos, "FIRST_GUESS", 5)
    calls = iterate_from(0, monkeypatch)
    assert_is_pca(principal_components(rows, variance=0.95), rows, k, 1e-9)
    assert calls == [5, 15]


def test_block_iteration_finds_the_neighbours_of_the_dense_solver(shared, monkeypatch):
    paths = sorted((shared / "data" / "lfw").glob("*/*.jpg"))[:2000]
    pixels = np.array([np.ravel(Image.open(path).convert("L").reduce(6)) for path in paths])
    gallery, probes = pixels[:1200], pixels[1200:]

    def neighbours():
        space = principal_components(gallery, components=100, dtype=np.float32)
        points = (probes - space.mean) @ space.components.T
        return np.argmin((space.scores**2).sum(axis=1) - 2 * points @ space.scores.T, axis=1)

    calls = iterate_from(0, monkeypatch)
    iterated = neighbours()
    iterate_from(10**9, monkeypatch)
    assert np.mean(iterated == neighbours()) >= 0.99
    assert calls == [100]


@pytest.mark.parametrize(
    ("choice", "k"),
    [
        ({}, 4),
        ({"components": 2}, 2),
        ({"components": 99}, 4),
        ({"variance": 0.01}, 1),
        ({"variance": 25 / 30}, 2),
        ({"variance": 25.01 / 30}, 3),
        ({"variance": 1}, 4),
        ({"min_eigenvalue": 0.39}, 3),
        ({"min_eigenvalue": 0.41}, 2),
        ({"min_eigenvalue": 0}, 4),
        ({"min_eigenvalue": 9}, 0),
    ],
)
@pytest.mark.parametrize("route", pca.ROUTES)
def test_choice_of_k_never_passes_the_rank(choice, k, route):
    rows = table(11, 20, [4, 3, 2, 1])  # variances 1.6, 0.9, 0.4, 0.1
    assert_is_pca(principal_components(rows, route=route, **choice), rows, k, 1e-9)


def test_components_below_the_gram_resolution_come_from_the_svd():
    values = np.array([1e4, 1, 1e-5])
    rows = table(10, 30, values)
    assert len(principal_components(rows, route="gram").variances) == 2
    assert np.allclose(principal_components(rows).variances, values**2 / 9, rtol=1e-5, atol=0)


@pytest.mark.parametrize(("dtype", "decades"), [(np.float32, 2.7), (np.float64, 7)])
def test_small_components_stay_orthonormal_on_the_gram_route(dtype, decades):
    rows = table(80, 200, np.logspace(2, 2 - decades, 79))
    found = principal_components(rows, dtype=dtype, route="gram")
    overlap = found.components @ found.components.T
    assert np.abs(overlap - np.eye(79)).max() <= pca.SKEW[np.dtype(dtype)]


@given(arrays(np.uint8, array_shapes(min_dims=2, max_dims=2, max_side=9)), st.booleans())
def test_all_components_rebuild_any_table(rows, center):
    found = principal_components(rows, center=center)
    k = len(found.variances)
    assert k <= min(len(rows) - center, rows.shape[1])
    assert np.allclose(found.mean + found.scores @ found.components, rows, rtol=0, atol=1e-8)
    assert np.allclose(found.components @ found.components.T, np.eye(k), rtol=0, atol=1e-12)
    assert found.variances.sum() == pytest.approx(found.total_variance)


def test_a_large_offset_costs_no_digits_and_constant_rows_have_no_components():
    rows = np.random.default_rng(0).integers(0, 9, (30, 4)).astype(float)
    assert_is_pca(replace(principal_components(rows + 1e15), mean=rows.mean(0)), rows, 4, 1e-10)
    for dtype in (np.float16, np.float32, np.float64):
        assert principal_components(np.full((7, 3), 0.1, dtype)).components.shape == (0, 3)


def test_streamed_rows_are_never_in_memory_whole(monkeypatch):
    monkeypatch.setattr(centred, "HELD_BYTES", 1 << 20)
    monkeypatch.setattr(centred, "BLOCK_BYTES", 1 << 18)
    rows = np.random.default_rng(0).random((40_000, 100), np.float32).astype(np.float16)
    principal_components(rows[:200], components=3, dtype=np.float32)
    tracemalloc.start()
    try:
        principal_components(Stream(rows), components=3, dtype=np.float32, route="gram")
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < rows.nbytes / 3


@pytest.mark.parametrize(
    ("rows", "options", "message"),
    [
        (np.eye(3), {"components": 1, "variance": 0.5}, "only one"),
        (np.eye(3), {"components": 0.9}, "for a fraction, use variance"),
        (np.eye(3), {"components": 0}, "from 1 up"),
        (np.eye(3), {"variance": 95}, r"\(0, 1\]"),
        (np.eye(3), {"variance": 0}, r"\(0, 1\]"),
        (np.eye(3), {"min_eigenvalue": np.nan}, "0 or more"),
        (np.eye(3), {"route": "lapack"}, "auto, gram, svd"),
        (np.eye(3), {"dtype": int}, "float32 or float64"),
        (np.ones(3), {}, "rows and columns"),
        (np.ones((0, 3)), {}, "rows and columns"),
        (np.eye(3) * 1j, {}, "real numbers"),
        (np.diag([1, np.nan]), {}, "NaN"),
        (np.diag([1, np.inf]), {}, "infinity"),
        (np.eye(3) * 1e200, {}, "too large"),
        (np.eye(3) * 1e-170, {}, "too small"),
    ],
)
def test_bad_input_names_the_cause(rows, options, message):
    with pytest.raises(InputError, match=message):
        principal_components(rows, **options)
