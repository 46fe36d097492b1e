"""The report's curves as numbers."""

import numpy as np

from eigenfaces.evaluation import metrics
from eigenfaces.evaluation.plan import Plan
from eigenfaces.evaluation.trials import Trial
from eigenfaces.records import Curves


def curves_of(plan: Plan, trial: Trial) -> Curves:
    """Those that `records.CURVES` describes. One that the photos cannot measure has no points."""
    outcomes = trial.outcomes
    curves: Curves = {"rank1_by_components": [], "cumulative_match": [], "open_set": []}
    if outcomes.stranger.all():
        return curves
    if trial.enrolled > 1:
        shares = metrics.cumulative_match(outcomes, plan.persons, trial.enrolled)[0]
        curves["cumulative_match"] = _points(np.arange(len(shares)) + 1, shares)
        if trial.right_by_k:
            curves["rank1_by_components"] = _points(*metrics.accuracy_by_k(trial))
    if outcomes.stranger.any():
        curves["open_set"] = _points(*metrics.open_set_curve(outcomes))
    return curves


def _points(x: np.ndarray, y: np.ndarray) -> list[tuple[float, float]]:
    return list(zip(x.tolist(), y.tolist(), strict=True))
