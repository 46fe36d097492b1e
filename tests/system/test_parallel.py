import pytest
from hypothesis import given
from hypothesis import strategies as st

from eigenfaces.system.parallel import in_batches


@given(st.integers(0, 200), st.integers(1, 40))
def test_results_come_in_order_from_batches_no_larger_than_asked(count, size):
    batches = list(in_batches(list, range(count), size))
    assert [item for batch in batches for item in batch] == list(range(count))
    assert all(1 <= len(batch) <= size for batch in batches)


def test_an_error_in_a_batch_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        list(in_batches(lambda batch: [1 / item for item in batch], range(-500, 500), 4))
