"""The SVD, the pseudoinverse and the low-rank fit, against their defining properties."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from scipy import sparse

from eigenfaces import InputError
from eigenfaces.linalg import low_rank, pinv, svd

ULP = np.finfo(float).eps


def close(a, b, slack):
    return a.shape == b.shape and np.abs(a - b).max(initial=0) <= slack


def with_singular_values(values, m, n):
    random = np.random.default_rng(m * n)
    u, v = (np.linalg.qr(random.standard_normal((size, len(values))))[0] for size in (m, n))
    return (u * values) @ v.T


def assert_leading_triplets(x, factors, k, slack):
    u, s, vt = factors
    scale = np.abs(x).max(initial=0) or 1
    x, s = x / scale, s / scale
    expected = np.linalg.svd(x, compute_uv=False)
    assert close(u.T @ u, np.eye(k), slack)
    assert close(vt @ vt.T, np.eye(k), slack)
    assert np.all(s >= 0) and np.all(s[:-1] >= s[1:])
    slack *= expected.max(initial=0)
    assert close(s, expected[:k], slack)
    assert close(x @ vt.T, u * s, slack)
    assert close(x.T @ u, vt.T * s, slack)


@pytest.mark.parametrize("shape", [(1, 1), (7, 1), (2, 9), (33, 33), (50, 40), (40, 150)])
@pytest.mark.parametrize("scale", [1, 1e300, 1e-290])
def test_svd_is_backward_stable(shape, scale):
    n = min(shape)
    deficient = np.arange(n, 0, -1) * (np.arange(n) < n // 2)
    for values in (np.zeros(n), np.ones(n), np.logspace(0, -20, n), deficient, np.arange(n) + 1):
        x = with_singular_values(values, *shape) * scale
        assert_leading_triplets(x, svd(x), n, 10 * max(shape) * ULP)
        assert_leading_triplets(x, svd(x, n // 3), n // 3, 10 * max(shape) * ULP)


shapes = array_shapes(min_dims=2, max_dims=2, min_side=0, max_side=8)
wild = st.floats(-1e100, 1e100).filter(lambda v: v == 0 or abs(v) > 1e-100)
small_integers = st.integers(-3, 3).map(float)


@given(arrays(float, shapes, elements=wild | small_integers))
def test_svd_of_any_matrix(x):
    before = x.copy()
    assert_leading_triplets(x, svd(x), min(x.shape), 50 * max(x.shape) * ULP)
    assert np.array_equal(x, before)


def test_lauchli_keeps_what_squaring_loses():
    x = np.vstack([np.ones(3), 1e-9 * np.eye(3)])
    for matrix in (x, x.T):
        assert np.allclose(svd(matrix)[1], [3**0.5, 1e-9, 1e-9], rtol=1e-6, atol=0)
    assert np.allclose(svd(sparse.csr_array(x), 3)[1], [3**0.5, 1e-9, 1e-9], rtol=1e-5, atol=0)


@given(arrays(float, shapes, elements=small_integers))
def test_pinv_meets_the_four_penrose_conditions(x):
    p = pinv(x)
    assert close(x @ p @ x, x, 1e-9)
    assert close(p @ x @ p, p, 1e-9)
    assert close(x @ p, (x @ p).T, 1e-9)
    assert close(p @ x, (p @ x).T, 1e-9)


def test_pinv_cuts_at_rtol():
    x = np.diag([2, 1e-8, 1e-17])
    assert np.allclose(pinv(x), np.diag([0.5, 1e8, 0]))
    assert np.allclose(pinv(x, rtol=1e-6), np.diag([0.5, 0, 0]))


@pytest.mark.parametrize("k", [0, 1, 5, 12])
def test_low_rank_has_the_eckart_young_error(k):
    values = np.append(np.linspace(9, 1, 12), 0)
    x = with_singular_values(values[:12], 12, 30)
    fit = low_rank(x, k)
    assert np.linalg.matrix_rank(fit) == k
    assert np.linalg.norm(x - fit, 2) == pytest.approx(values[k], abs=1e-12)
    assert np.linalg.norm(x - fit) == pytest.approx(np.linalg.norm(values[k:]), abs=1e-12)


SPARSE = {
    "tall": lambda: sparse.random(500, 300, 0.02, "coo", random_state=0),
    "wide counts": lambda: (sparse.random(60, 400, 0.05, "csc", random_state=1) * 9).astype(int),
    "zero": lambda: sparse.csr_array((40, 300)),
    "identity": lambda: sparse.identity(300),
    "rank two": lambda: sparse.csr_array(([3.0, 1.0], ([0, 5], [2, 7])), shape=(200, 220)),
    "many equal": lambda: sparse.diags(np.r_[np.full(25, 2.0), np.linspace(1, 0, 375)]),
}


@pytest.mark.parametrize("name", SPARSE)
def test_sparse_svd(name):
    x = SPARSE[name]()
    assert_leading_triplets(x.toarray(), svd(x, 20), 20, 1e-11)


def test_a_sparse_matrix_too_large_to_make_dense():
    x = sparse.diags(1 / np.arange(1.0, 3001)).tocsr()
    x.resize(100_000, 3000)
    x.toarray = x.todense = None
    assert np.allclose(svd(x, 2)[1], [1, 0.5], rtol=1e-12)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: svd([[1, np.nan]]), "NaN"),
        (lambda: svd(np.eye(2), 3), "from 0 to 2"),
        (lambda: svd(sparse.identity(3)), r"svd\(x, k\)"),
        (lambda: svd(sparse.identity(3) * np.inf, 1), "infinity"),
        (lambda: pinv(np.eye(2), rtol=-1), "rtol"),
        (lambda: low_rank([1, 2], 1), "2-dimensional"),
    ],
)
def test_bad_input_names_the_cause(call, message):
    with pytest.raises(InputError, match=message):
        call()
