import numpy as np
import pytest

from eigenfaces.evaluation import metrics
from eigenfaces.evaluation.trials import OUTCOME

INF = np.inf
PERSONS = np.arange(7)


@pytest.fixture
def outcomes():
    """Four known faces and three strangers. The last of each comes from a fold on another scale."""
    out = np.zeros(7, OUTCOME).view(np.recarray)
    out.photo = PERSONS
    out.stranger = [0, 0, 0, 0, 1, 1, 1]
    out.rank = [1, 2, INF, 1, INF, INF, INF]
    out.genuine = [0.5, 0.9, INF, 12, INF, INF, INF]
    out.impostor = [2, 0.8, 3, 20, 0.7, INF, 15]
    out.limit = [1, 1, 1, 10, 1, 1, 10]
    out.named = [1, 1, 0, 0, 1, 0, 0]
    return out


def test_rates(outcomes):
    rates = metrics.headline_rates(outcomes, PERSONS)
    assert {name: (rate.count, rate.photos) for name, rate in rates.items()} == {
        "rank1": (2, 4),
        "rank5": (3, 4),
        "known_accepted": (1, 4),
        "misnamed": (1, 4),
        "false_accept": (1, 3),
    }


def test_cumulative_match(outcomes):
    assert metrics.cumulative_match(outcomes, PERSONS, 3)[0].tolist() == [0.5, 0.75, 0.75]


def test_the_open_set_curve_puts_folds_on_one_scale(outcomes):
    strangers, known = metrics.open_set_curve(outcomes)
    assert strangers.tolist() == [0, 1 / 3, 2 / 3]
    assert known.tolist() == [0.25, 0.5, 0.5]
