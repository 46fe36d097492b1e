"""The library's `evaluate`."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from numbers import Integral
from typing import Any

from eigenfaces.errors import InputError
from eigenfaces.evaluation.curves import curves_of
from eigenfaces.evaluation.findings import summarise
from eigenfaces.evaluation.plan import gather_strangers, make_plan
from eigenfaces.evaluation.records import Evaluation
from eigenfaces.evaluation.trials import run_trials
from eigenfaces.methods import METHODS
from eigenfaces.settings import Settings
from eigenfaces.sources.gathering import Source, gather
from eigenfaces.system.files import FilePath
from eigenfaces.system.parallel import Progress, no_progress
lazy from eigenfaces.evaluation.report import check_report_path, write_report


def evaluate(
    source: Source,
    labels: Iterable[object] | None = None,
    *,
    test: Source | None = None,
    test_labels: Iterable[object] | None = None,
    strangers: Source | None = None,
    report: FilePath | None = None,
    curves: bool = False,
    seed: int = 0,
    name: str | None = None,
    names_from: str = "auto",
    progress: Progress = no_progress,
    **settings: Any,
) -> Evaluation:
    """Measure recognition with `train`'s settings, on photos that the model has not seen.

    Without `test`, this cross-validates `source`. `test` is given as `source` is: a folder, a
    list, or images with `test_labels`. `strangers` need no labels. `report` names an HTML file.
    `curves` asks for the report's curves as numbers.
    """
    if names_from == "tags" and settings.get("detect") is None:
        settings["detect"] = True
    methods = [Settings(**settings)]
    if not isinstance(seed, Integral) or seed < 0:
        raise InputError(f"seed must be a whole number of 0 or more, not {seed!r}")
    if test is None and test_labels is not None:
        raise InputError("test_labels were given without test; give the images too")
    if report is not None:
        check_report_path(report)
        # A size or a choice of k that suits one method would be unfair to another.
        shared = {key: settings[key] for key in ("detect", "false_accept") if key in settings}
        methods += [Settings(other, **shared) for other in METHODS if other != methods[0].method]

    labelled = partial(gather, name=name, names_from=names_from)
    training = labelled(source, labels)
    enrolled = sorted({photo.name for photo in training[0]})
    plan = make_plan(
        training,
        None if test is None else labelled(test, test_labels, enrolled=enrolled),
        None if strangers is None else gather_strangers(strangers, names_from, enrolled),
        methods[0],
        seed,
        progress,
    )
    trials = run_trials(plan, methods, curves or report is not None, progress)
    evaluation = summarise(plan, trials[0], int(seed))
    if curves:
        evaluation = replace(evaluation, curves=curves_of(plan, trials[0]))
    if report is not None:
        progress("Writing the report", 0, 0)
        sources = {"source": source, "test": test, "strangers": strangers}
        write_report(report, sources, evaluation, plan, trials)
    return evaluation
