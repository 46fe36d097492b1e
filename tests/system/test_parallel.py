import os
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from eigenfaces import EigenfacesError
from eigenfaces.system import parallel
from eigenfaces.system.parallel import in_batches, one_blas_thread


@given(st.integers(0, 200), st.integers(1, 40))
def test_results_come_in_order_from_batches_no_larger_than_asked(count, size):
    batches = list(in_batches(list, range(count), size))
    assert [item for batch in batches for item in batch] == list(range(count))
    assert all(1 <= len(batch) <= size for batch in batches)


def test_an_error_in_a_batch_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        list(in_batches(lambda batch: [1 / item for item in batch], range(-500, 500), 4))


@pytest.fixture
def blas_threads():
    """Gives the highest limit of the BLAS libraries that we control, which starts at 2."""
    libraries = one_blas_thread._libraries.select(user_api="blas")
    if not len(libraries):
        pytest.skip("this BLAS has no limit to set")
    before = libraries.limit(limits=2)
    one_blas_thread._let_any_thread_change_it()
    yield lambda: max(library["num_threads"] for library in libraries.info())
    before.restore_original_limits()
    one_blas_thread._let_any_thread_change_it()


def test_the_blas_limit_never_depends_on_timing(blas_threads):
    for _ in range(20):
        seen = [
            {inner, blas_threads()} for inner in in_batches(lambda _: blas_threads(), "abcd", 1)
        ]
        assert seen in ([{1}] * 4, [{2}] * 4)  # the second on one core
        assert blas_threads() == 2


def test_another_thread_than_the_one_that_set_the_limit_can_lift_it(blas_threads):
    with ThreadPoolExecutor(1) as other:
        other.submit(one_blas_thread.__enter__).result()
        with one_blas_thread:
            other.submit(one_blas_thread.__exit__).result()
            assert blas_threads() == 1
        assert blas_threads() == 2


@pytest.fixture
def forking(monkeypatch):
    if sys.platform != "linux":
        pytest.skip("only Linux forks")
    monkeypatch.setattr(parallel, "_may_fork", True)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0, 1, 2})


def test_pure_work_runs_in_other_processes_and_comes_back_in_order(forking):
    def work(batch):
        return os.getpid(), batch

    pids, batches = zip(*parallel.in_batches(work, list(range(100)), 7, pure=True), strict=True)
    assert [item for batch in batches for item in batch] == list(range(100))
    assert len(set(pids)) == 4
    assert {pid for pid, _ in parallel.in_batches(work, list(range(100)), 7)} == {os.getpid()}


@pytest.mark.parametrize(
    ("fail", "error"), [(lambda: 1 / 0, ZeroDivisionError), (lambda: os._exit(1), EigenfacesError)]
)
def test_a_failing_worker_is_reported_and_none_is_left(forking, fail, error):
    def work(batch):
        return fail() if 50 in batch else os.getpid()

    pids = set()
    with pytest.raises(error):
        pids.update(parallel.in_batches(work, list(range(100)), 7, pure=True))
    assert [pid for pid in pids if os.path.exists(f"/proc/{pid}")] == [os.getpid()]
