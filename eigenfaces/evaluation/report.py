"""The HTML report: one file that needs no other, and no script."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from matplotlib.figure import Figure

from eigenfaces.evaluation import metrics
from eigenfaces.evaluation.findings import (
    NO_KNOWN_FACES,
    ONE_PERSON,
    mistakes_by_kind,
    why_no_strangers,
)
from eigenfaces.evaluation.plan import Plan
from eigenfaces.evaluation.records import MEASURES, MISTAKES, Evaluation, percent
from eigenfaces.evaluation.trials import DEEPEST_RANK, Trial
from eigenfaces.plots import evaluation as plots
from eigenfaces.plots.canvas import to_bytes
from eigenfaces.plots.pages import (
    check_page_path,
    embedded,
    embedded_face,
    render,
    source_name,
    write_page,
)
from eigenfaces.recognition.wording import distance_text
from eigenfaces.sources.gathering import Source
from eigenfaces.system.files import FilePath

MOST_LISTED = 200  # mistakes of each kind, and skipped files
MOST_CONFUSED = 10


class Panel(NamedTuple):
    """A figure, or the reason why there is none."""

    image: str = ""
    reason: str = ""


def check_report_path(path: FilePath) -> None:
    check_page_path(path, "a report", "evaluate")


def write_report(
    path: FilePath,
    sources: dict[str, Source | None],
    evaluation: Evaluation,
    plan: Plan,
    trials: Sequence[Trial],
) -> None:
    """Write the report on the first trial. `sources` are `evaluate`'s, by their keywords."""
    names = {role: each is not None and source_name(each) for role, each in sources.items()}
    contents = _contents(evaluation, plan, trials) | {"sources": names}
    page = render("evaluation/report.html", contents, percent=percent, digits=distance_text)
    write_page(path, page)


def _contents(evaluation: Evaluation, plan: Plan, trials: Sequence[Trial]) -> dict[str, Any]:
    trial = trials[0]
    crops, outcomes = plan.crops.pixels, trial.outcomes
    no_known = NO_KNOWN_FACES if outcomes.stranger.all() else ""
    no_ranks = no_known or (ONE_PERSON if trial.enrolled < 2 else "")
    no_strangers = "" if outcomes.stranger.any() else why_no_strangers(plan)
    return {
        "evaluation": evaluation,
        "plan": plan,
        "trial": trial,
        "measures": MEASURES,
        "kinds": MISTAKES,
        "most_listed": MOST_LISTED,
        "deepest_rank": DEEPEST_RANK,
        "no_ranks": no_ranks,
        # With one person there is nobody to hold out, whatever was planned.
        "held_out": plan.held_out and not no_strangers,
        "panels": _panels(evaluation, plan, trial, no_ranks, no_known or no_strangers),
        "methods": [
            (each, None if each.error else metrics.headline_rates(each.outcomes, plan.persons))
            for each in trials
        ],
        "confused": _confused_pairs(plan, outcomes),
        "mistakes": mistakes_by_kind(outcomes),
        # Only the methods that match pixels take a photo's distance from face space into account.
        "lowered": not np.allclose(outcomes.threshold, outcomes.limit),
        "faceless_strangers": _faceless_strangers(outcomes),
        "size": crops.shape[:0:-1],
        "face": cache(lambda row: embedded_face(crops[row])),
    }


def _panels(
    evaluation: Evaluation, plan: Plan, trial: Trial, no_ranks: str, no_open_set: str
) -> dict[str, Panel]:
    outcomes = trial.outcomes
    genuine, impostor, limit = metrics.on_one_scale(outcomes)
    known = ~outcomes.stranger
    groups = [d[d < np.inf] for d in (genuine[known], impostor[known], impostor[~known])]
    few_distances = sum(map(len, groups)) < 4
    one_k = all(len(counts) < 2 for counts in trial.right_by_k)
    return {
        "cmc": _panel(
            no_ranks,
            lambda: plots.cmc(*metrics.cumulative_match(outcomes, plan.persons, trial.enrolled)),
        ),
        "open_set": _panel(
            no_open_set, lambda: plots.open_set(*metrics.open_set_curve(outcomes), evaluation)
        ),
        "distances": _panel(
            "fewer than four distances were measured; add more photos" * few_distances,
            lambda: plots.distances(groups, limit),
        ),
        "components": _panel(
            no_ranks or "the model has only one component" * one_k,
            lambda: plots.accuracy_by_k(*metrics.accuracy_by_k(trial)),
        ),
    }


def _panel(reason: str, draw: Callable[[], Figure]) -> Panel:
    return Panel(reason=reason) if reason else Panel(embedded(to_bytes(draw(), "svg"), "svg+xml"))


def _faceless_strangers(outcomes: np.recarray) -> np.ndarray:
    """Those that are not listed already, as photos of known people."""
    known = outcomes.photo[~outcomes.stranger]
    return outcomes[~outcomes.has_face & ~np.isin(outcomes.photo, known)]


def _confused_pairs(plan: Plan, outcomes: np.recarray) -> list[np.ndarray]:
    """For the pairs of people most often taken for each other, those outcomes, nearest first."""
    mistaken = outcomes.has_face & (outcomes.rank > 1) & (outcomes.nearest >= 0)
    wrong = outcomes[np.where(outcomes.stranger, outcomes.named, mistaken)]
    wrong = wrong[np.argsort(wrong["distance"], kind="stable")]
    pairs = defaultdict(list)
    for index, (photo, nearest) in enumerate(zip(wrong["photo"], wrong["nearest"], strict=True)):
        if plan.names[photo]:
            pairs[frozenset((plan.names[photo], plan.names[nearest]))].append(index)
    return [wrong[rows] for rows in sorted(pairs.values(), key=len, reverse=True)[:MOST_CONFUSED]]
