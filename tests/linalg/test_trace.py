from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from eigenfaces.linalg import qr_steps
from eigenfaces.linalg.householder import reduce_to_tridiagonal
from eigenfaces.linalg.spectrum import Spectrum
from eigenfaces.linalg.trace import first_stages, stages_throughout, trace_solver


def symmetric(n, seed=0):
    a = np.random.default_rng(seed).normal(size=(n, n))
    return a + a.T


@given(st.integers(1, 70), st.sampled_from([np.float32, np.float64]), st.sampled_from([1e-9, 1e9]))
def test_a_trace_ends_in_the_solvers_own_bits(n, dtype, scale):
    a = (scale * symmetric(n)).astype(dtype)
    values = trace_solver(a, range(n)).values
    assert np.array_equal(np.sort(values)[::-1], Spectrum(a).values)


@pytest.mark.parametrize("n", [2, 5, 70])
def test_each_stage_is_the_matrix_after_so_many_reflections(n):
    a = symmetric(n)
    stages = trace_solver(a, range(n - 1)).stages
    reflectors, _, _ = reduce_to_tridiagonal(a.copy())
    for done in range(n - 1):
        assert_allclose(stages[done], a, atol=1e-12)
        assert not np.tril(stages[done], -2)[:, :done].any()
        reflection = np.eye(n) - np.outer(reflectors[done], reflectors[done])
        a = reflection @ a @ reflection


def test_deflations_follow_the_last_entry_of_each_step():
    trace = trace_solver(symmetric(12))
    steps = [trace.off_diagonal, *(off for _, off in qr_steps(trace.diagonal, trace.off_diagonal))]
    assert trace.steps == len(steps) - 1
    for each in trace.deflations:
        entries = [off[each.row - 1] for off in steps[each.start :][: len(each.sizes)]]
        assert_allclose(each.sizes, np.abs(entries) / trace.scale)
        assert each.sizes[-1] <= trace.negligible < min(each.sizes[:-1])
    assert all(a.row > b.row for a, b in pairwise(trace.deflations))


def test_the_stages_shown_run_from_none_to_the_last_that_is_needed():
    assert stages_throughout(1) == stages_throughout(2) == first_stages(2) == [0]
    assert stages_throughout(5) == first_stages(5) == [0, 1, 2, 3]
    assert stages_throughout(102) == [0, 20, 40, 60, 80, 100]
