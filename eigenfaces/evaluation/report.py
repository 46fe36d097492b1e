"""The HTML report: one file that needs no other, and no script."""

import base64
import io
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache
from importlib.resources import files
from pathlib import PurePath
from typing import Any, NamedTuple

import jinja2
import numpy as np
from matplotlib.figure import Figure
from PIL import Image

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
from eigenfaces.recognition.wording import distance_text
from eigenfaces.system.files import FilePath, atomic_write, check_output
from eigenfaces.system.printable import printable

MOST_LISTED = 200  # mistakes of each kind, and skipped files
MOST_CONFUSED = 10
FACE_BOUNDS = (112, 112)
_SIGNATURE = b'<meta name="generator" content="eigenfaces evaluate">'


class Panel(NamedTuple):
    """A figure, or the reason why there is none."""

    image: str = ""
    reason: str = ""


def check_report_path(path: FilePath) -> None:
    """A report replaces only an earlier report, so never a photo, a list or a model."""
    check_output(path, "a report", lambda file: _SIGNATURE in file.read(512))


def write_report(
    path: FilePath, evaluation: Evaluation, plan: Plan, trials: Sequence[Trial]
) -> None:
    """Write the report on the first trial, whole or not at all, for its owner's eyes only."""
    environment = jinja2.Environment(
        autoescape=True,
        finalize=lambda value: printable(value) if type(value) is str else value,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "percent": percent,
        "commas": "{:,}".format,
        "digits": distance_text,
        "short": lambda path: "/".join(PurePath(path).parts[-2:]),  # a report may be passed on
    }
    template = files(__package__).joinpath("report.html").read_text("utf-8")
    page = environment.from_string(template).render(_contents(evaluation, plan, trials))
    with atomic_write(path, private=True) as file:
        file.write(page.encode())


def _contents(evaluation: Evaluation, plan: Plan, trials: Sequence[Trial]) -> dict[str, Any]:
    trial = trials[0]
    assert trial.crops
    crops, outcomes = trial.crops.pixels, trial.outcomes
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
        "panels": _panels(evaluation, plan, trial, no_ranks, no_known or no_strangers),
        "methods": [
            (each, None if each.error else metrics.headline_rates(each.outcomes, plan.persons))
            for each in trials
        ],
        "confused": _confused_pairs(plan, outcomes),
        "mistakes": mistakes_by_kind(outcomes),
        "size": crops.shape[:0:-1],
        "face": cache(lambda row: _face(crops[row])),
    }


def _panels(
    evaluation: Evaluation, plan: Plan, trial: Trial, no_ranks: str, no_open_set: str
) -> dict[str, Panel]:
    outcomes, asked = trial.outcomes, trial.settings.false_accept
    genuine, impostor, limit = metrics.on_one_scale(outcomes)
    known = ~outcomes.stranger
    groups = [d[d < np.inf] for d in (genuine[known], impostor[known], impostor[~known])]
    few_distances = sum(map(len, groups)) < 4
    one_k = all(len(counts) < 2 for counts in trial.right_by_k)
    achieved = evaluation.false_accept or 0, evaluation.known_accepted or 0
    return {
        "cmc": _panel(
            no_ranks,
            lambda: plots.cmc(*metrics.cumulative_match(outcomes, plan.persons, trial.enrolled)),
        ),
        "open_set": _panel(
            no_open_set, lambda: plots.open_set(*metrics.open_set_curve(outcomes), achieved, asked)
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
    return Panel(reason=reason) if reason else Panel(_embed(to_bytes(draw(), "svg"), "svg+xml"))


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


def _face(crop: np.ndarray) -> str:
    picture, content = Image.fromarray(crop), io.BytesIO()
    picture.thumbnail(FACE_BOUNDS)
    picture.save(content, "JPEG", quality=80, optimize=True)
    return _embed(content.getvalue(), "jpeg")


def _embed(content: bytes, kind: str) -> str:
    return f"data:image/{kind};base64,{base64.b64encode(content).decode()}"
