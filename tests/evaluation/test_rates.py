import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest

from eigenfaces.evaluation.rates import rate_of
from eigenfaces.evaluation.records import percent


@pytest.mark.parametrize("count", [0, 1, 17, 40])
def test_with_one_photo_a_person_the_interval_is_wilsons(count):
    rate = rate_of(np.arange(40) < count, np.arange(40))
    expected = binomtest(count, 40).proportion_ci(method="wilson")
    assert (rate.low, rate.high) == pytest.approx(expected, abs=1e-4)


def test_mistakes_of_few_people_widen_the_interval():
    persons, photos = np.divmod(np.arange(200), 10)
    bunched, spread = rate_of(persons > 1, persons), rate_of(photos > 0, persons)
    assert bunched.value == spread.value == 0.9
    assert bunched.high - bunched.low > 2 * (spread.high - spread.low)


@pytest.mark.parametrize("share", [0.5, 0.9, 0.99])
@pytest.mark.parametrize("correlation", [0.01, 0.2, 0.6])
def test_the_interval_covers_the_truth_when_people_differ(share, correlation):
    random, persons = np.random.default_rng(0), np.repeat(np.arange(40), 10)
    spread = 1 / correlation - 1
    rates = [
        rate_of(random.random(400) < chances[persons], persons)
        for chances in random.beta(share * spread, (1 - share) * spread, (400, 40))
    ]
    assert np.mean([rate.low <= share <= rate.high for rate in rates]) >= 0.91


@given(st.lists(st.tuples(st.booleans(), st.integers(0, 5)), min_size=1))
def test_the_interval_holds_the_rate(photos):
    rate = rate_of(*map(np.array, zip(*photos, strict=True)))
    assert 0 <= rate.low <= rate.value <= rate.high <= 1
    assert rate.low < rate.high


def test_a_rare_mistake_is_not_rounded_away():
    assert list(map(percent, (0, 1e-5, 1 - 1e-5, 1))) == ["0.0%", "0.1%", "99.9%", "100.0%"]
