"""From the outcome of each photo to rates and curves."""

from dataclasses import replace

import numpy as np

from eigenfaces.evaluation.rates import Rate, rate_of
from eigenfaces.evaluation.trials import DEEPEST_RANK, Trial


def headline_rates(outcomes: np.recarray, persons: np.ndarray) -> dict[str, Rate | None]:
    """The rates that `records.MEASURES` describes. `persons` (n,) is the plan's."""
    right, known = outcomes.rank == 1, ~outcomes.stranger
    shares = {
        "rank1": (right, known),
        "rank5": (outcomes.rank <= 5, known),
        "known_accepted": (outcomes.named & right, known),
        "misnamed": (outcomes.named & ~right, known),
        "false_accept": (outcomes.named, outcomes.stranger),
    }
    rates = {
        name: rate_of(hits[among], persons[outcomes.photo[among]])
        for name, (hits, among) in shares.items()
    }
    # Fewer mistakes can widen an interval, but what bounds a lower rank bounds this one too.
    if (first := rates["rank1"]) and (fifth := rates["rank5"]):
        rates["rank5"] = replace(fifth, low=max(first.low, fifth.low))
    return rates


def cumulative_match(outcomes: np.recarray, persons: np.ndarray, enrolled: int) -> np.ndarray:
    """(3, ranks) the share of known faces found by rank 1, 2, ..., and its interval's ends."""
    known = outcomes[~outcomes.stranger]
    ranks = range(1, min(enrolled, DEEPEST_RANK) + 1)
    rates = (rate_of(known["rank"] <= rank, persons[known["photo"]]) for rank in ranks)
    return np.maximum.accumulate([(rate.value, rate.low, rate.high) for rate in rates if rate]).T


def on_one_scale(outcomes: np.recarray) -> tuple[np.ndarray, np.ndarray, float]:
    """Genuine and impostor distances (m,) and the median threshold, with each fold's distances
    scaled so that its own threshold falls there."""
    limit = float(np.median(outcomes.limit))
    scale = np.ones(len(outcomes))
    np.divide(limit, outcomes.limit, out=scale, where=(outcomes.limit > 0) & (limit > 0))
    return outcomes.genuine * scale, outcomes.impostor * scale, limit


def open_set_curve(outcomes: np.recarray) -> tuple[np.ndarray, np.ndarray]:
    """The shares of strangers named, and of known faces named correctly, as the threshold grows
    past one stranger after another."""
    genuine, impostor, _ = on_one_scale(outcomes)
    strangers = np.sort(impostor[outcomes.stranger])
    right = np.sort(genuine[outcomes.rank == 1])
    limits = np.unique(np.append(strangers, np.inf))
    known = np.sum(~outcomes.stranger)
    return strangers.searchsorted(limits) / len(strangers), right.searchsorted(limits) / known


def accuracy_by_k(trial: Trial) -> tuple[np.ndarray, np.ndarray]:
    """Counts of components, and rank-1 with each. A fold that has fewer uses all that it has."""
    folds = trial.right_by_k
    fullest = max(folds, key=max)
    ks = sorted(fullest)
    right = [sum(fold.get(k, fold[max(fold)]) for fold in folds) for k in ks]
    return np.array(ks), np.array(right) / np.sum(~trial.outcomes.stranger)
