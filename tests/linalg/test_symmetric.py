"""Each stage of the eigensolver, judged by the test ratios that LAPACK uses for its own."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.linalg import eigvalsh_tridiagonal

from eigenfaces import ConvergenceError, InputError
from eigenfaces.linalg import eigh, eigh_tridiagonal, qr_steps, spectrum, top_eigh, tridiagonalize

ULP = np.finfo(float).eps
THRESHOLD = 50
EXAMPLE = np.array(
    [[10, 1, 2, 3, 4], [1, 9, -1, 2, -3], [2, -1, 7, 3, -5], [3, 2, 3, 12, -1], [4, -3, -5, -1, 15]]
)


def norm(a):
    return np.abs(a).sum(axis=0).max(initial=0)


def dense(diagonal, off):
    return np.diag(diagonal) + (np.diag(off, 1) + np.diag(off, -1) if len(off) else 0)


def assert_factors(a, z, middle):
    """a = z middle zᵀ with z orthogonal. `middle` is a matrix, or the diagonal of one."""
    n, scale = len(a), np.abs(a).max(initial=0) or 1
    a, middle = a / scale, middle / scale
    z = np.where(np.abs(z) < 1e-100, 0, z)  # subnormal products are slow
    rebuilt = (z * middle if middle.ndim == 1 else z @ middle) @ z.T
    assert norm(a - rebuilt) <= THRESHOLD * norm(a) * n * ULP
    assert norm(np.eye(n) - z.T @ z) <= THRESHOLD * n * ULP


def with_spectrum(values, random):
    q = np.linalg.qr(random.standard_normal((len(values),) * 2))[0]
    a = (q * values) @ q.T
    return (a + a.T) / 2


def graded(n, random):
    grades = np.logspace(0, -40, n)
    return with_spectrum(random.standard_normal(n), random) * np.outer(grades, grades)


FAMILIES = {
    "zero": lambda n, r: np.zeros((n, n)),
    "identity": lambda n, r: np.eye(n),
    "ones": lambda n, r: np.ones((n, n)),
    "diagonal": lambda n, r: np.diag(r.standard_normal(n)),
    "random": lambda n, r: with_spectrum(r.standard_normal(n), r),
    "geometric": lambda n, r: with_spectrum(np.logspace(0, -16, n), r),
    "graded down": graded,
    "graded up": lambda n, r: graded(n, r)[::-1, ::-1],
    "clustered": lambda n, r: with_spectrum(1 + 1e-13 * np.arange(n), r),
    "close pairs": lambda n, r: with_spectrum(np.arange(n) // 2 + 1e-11 * r.random(n), r),
    "repeated": lambda n, r: with_spectrum(np.arange(n) % 3 - 1.0, r),
    "rank-deficient": lambda n, r: with_spectrum(r.random(n) * (np.arange(n) < n // 3), r),
    "near overflow": lambda n, r: with_spectrum(r.uniform(-1, 1, n), r) * 1e308,
    "near underflow": lambda n, r: with_spectrum(r.uniform(-1, 1, n), r) * 1e-305,
}


@pytest.mark.parametrize("family", FAMILIES)
def test_every_stage_on_seeded_families(family):
    for n in (0, 1, 2, 3, 10, 32, 33, 34, 130):
        a = FAMILIES[family](n, np.random.default_rng(n))
        q, diagonal, off = tridiagonalize(a)
        assert_factors(a, q, dense(diagonal, off))
        values, vectors = eigh_tridiagonal(diagonal, off)
        assert_factors(dense(diagonal, off), vectors, values)
        values, vectors = eigh(a)
        assert_factors(a, vectors, values)
        assert np.all(values[:-1] <= values[1:])


@st.composite
def symmetric_matrices(draw):
    n = draw(st.integers(1, 9))
    entries = st.floats(-1e290, 1e290).filter(lambda v: v == 0 or abs(v) > 1e-290)
    a = draw(arrays(float, (n, n), elements=entries | st.integers(-2, 2).map(float)))
    return np.triu(a) + np.triu(a, 1).T


@given(symmetric_matrices())
def test_any_symmetric_matrix_is_solved_and_left_unchanged(a):
    before = a.copy()
    values, vectors = eigh(a)
    assert_factors(a, vectors, values)
    assert np.array_equal(a, before)


@given(symmetric_matrices(), st.data())
def test_top_eigh_gives_the_largest_pairs(a, data):
    k = data.draw(st.integers(0, len(a)))
    values, vectors = top_eigh(a, k)
    scale, slack = np.abs(a).max() or 1, THRESHOLD * len(a) ** 2 * ULP
    a, values = a / scale, values / scale
    assert np.allclose(values, np.linalg.eigvalsh(a)[::-1][:k], rtol=0, atol=slack)
    assert norm(a @ vectors - vectors * values) <= slack
    assert norm(vectors.T @ vectors - np.eye(k)) <= slack


def collection(shared):
    """The name, diagonal and off-diagonal of each hard matrix."""
    paths = sorted((shared / "data" / "tridiagonal").glob("*.dat"))
    assert len(paths) == 88
    for path in paths:
        table = np.loadtxt(path, skiprows=1, usecols=(1, 2))
        yield path.stem, table[:, 0], table[:-1, 1]


def test_hard_tridiagonal_matrices(shared, request):
    """Those above order 600 get all values and 16 vectors, except in the fuzz profile."""
    everything = request.config.getoption("--hypothesis-profile") == "fuzz"
    for name, diagonal, off in collection(shared):
        n = len(diagonal)
        slack = THRESHOLD * n * ULP * (np.abs(diagonal).max() + 2 * np.abs(off).max())
        if n <= 600 or everything:
            values, vectors = eigh_tridiagonal(diagonal, off)
            assert_factors(dense(diagonal, off), vectors, values)
        else:
            solved = spectrum.TridiagonalSpectrum(diagonal, off)
            values, z = solved.values[::-1], solved.vectors(16)
            residual = (diagonal[:, None] - solved.values[:16]) * z
            residual[1:] += off[:, None] * z[:-1]
            residual[:-1] += off[:, None] * z[1:]
            assert norm(residual) <= slack, name
            assert norm(z.T @ z - np.eye(16)) <= THRESHOLD * n * ULP, name
        assert np.abs(values - eigvalsh_tridiagonal(diagonal, off)).max() <= slack, name


def test_both_ways_to_the_vectors_agree(monkeypatch):
    a = FAMILIES["random"](60, np.random.default_rng(0))
    solved = spectrum.TridiagonalSpectrum(*tridiagonalize(a)[1:])
    monkeypatch.setattr(solved, "_start_iteration", None)  # separated values need no rotations
    twisted = solved.vectors(60)
    monkeypatch.setattr(spectrum, "twisted_vectors", lambda *_: None)
    rotated = spectrum.TridiagonalSpectrum(*tridiagonalize(a)[1:]).vectors(60)
    assert np.allclose(np.abs(twisted.T @ rotated), np.eye(60), rtol=0, atol=1e-11)


def test_the_worked_example_matches_lapack_and_the_sign_rule():
    values, vectors = eigh(EXAMPLE.tolist())
    expected_values, expected = np.linalg.eigh(EXAMPLE)
    expected *= np.sign(expected[np.abs(expected).argmax(axis=0), range(5)])
    assert np.allclose(values, expected_values, rtol=1e-14, atol=0)
    assert np.allclose(vectors, expected, rtol=0, atol=1e-13)
    assert np.allclose(top_eigh(EXAMPLE, 2)[1], expected[:, :2:-1], rtol=0, atol=1e-13)


def test_the_first_of_equally_large_entries_is_positive():
    vectors = eigh([[2, 1], [1, 2]])[1]
    assert np.allclose(vectors * 2**0.5, [[1, 1], [-1, 1]])


def test_each_qr_step_keeps_the_spectrum_and_the_last_is_diagonal():
    steps = list(qr_steps(*tridiagonalize(EXAMPLE)[1:]))
    assert 4 <= len(steps) <= 15
    for step in steps:
        assert np.allclose(np.linalg.eigvalsh(dense(*step)), np.linalg.eigvalsh(EXAMPLE))
    assert np.abs(steps[-1][1]).max() < 1e-14


def test_the_iteration_limit_is_exact():
    needed = len(list(qr_steps(*tridiagonalize(EXAMPLE)[1:])))
    assert np.array_equal(eigh(EXAMPLE, max_iterations=needed)[0], eigh(EXAMPLE)[0])
    with pytest.raises(ConvergenceError, match="raise max_iterations"):
        eigh(EXAMPLE, max_iterations=needed - 1)


@pytest.mark.parametrize("tolerance", [1e-2, 1e-5, 1e-9])
def test_a_looser_tolerance_takes_fewer_steps_and_bounds_the_error(tolerance):
    a = FAMILIES["random"](50, np.random.default_rng(1))
    t = tridiagonalize(a)[1:]
    assert len(list(qr_steps(*t, tolerance=tolerance))) < len(list(qr_steps(*t)))
    values, vectors = eigh(a, tolerance=tolerance)
    assert norm(a @ vectors - vectors * values) <= 50 * tolerance * norm(a)
    assert norm(vectors.T @ vectors - np.eye(50)) <= THRESHOLD * 50 * ULP


def test_asymmetry_from_rounding_is_accepted():
    a = EXAMPLE + np.triu(np.full((5, 5), 1e-15), 1)
    assert np.allclose(eigh(a)[0], eigh(EXAMPLE)[0])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: eigh([[1, 2], [3, 4]]), r"not symmetric: entry \[1, 0\] is 3"),
        (lambda: eigh([[1e-200, 2e-200], [3e-200, 0]]), "not symmetric"),
        (lambda: eigh([[1, 2, 3]]), "must be square"),
        (lambda: eigh([1, 2]), "2-dimensional"),
        (lambda: eigh([[1, 2], [3]]), "real numbers"),
        (lambda: eigh([["a"]]), "real numbers"),
        (lambda: eigh([[1j]]), "complex"),
        (lambda: eigh([[1, 0], [0, np.nan]]), r"NaN at index \[1, 1\]"),
        (lambda: tridiagonalize([[np.inf]]), "infinity"),
        (lambda: eigh(np.full((3, 3), 1e308)), "too large"),
        (lambda: eigh_tridiagonal([1, 2], [1, 2]), "off-diagonal of 1, not 2"),
        (lambda: top_eigh(EXAMPLE, 6), "from 0 to 5"),
        (lambda: top_eigh(EXAMPLE, 1.5), "whole number"),
        (lambda: eigh(EXAMPLE, tolerance=np.nan), "tolerance"),
        (lambda: eigh(EXAMPLE, max_iterations=-1), "max_iterations"),
    ],
)
def test_bad_input_names_the_cause(call, message):
    with pytest.raises(InputError, match=message):
        call()
