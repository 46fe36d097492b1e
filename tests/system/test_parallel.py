from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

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
