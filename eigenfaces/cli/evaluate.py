"""Measure how well recognition works on your people, on photos kept out of training.

With SOURCE alone, this cross-validates, and holds people out as strangers.
With --test, it trains on all of SOURCE, as `train` does, and tests on those.

example:
  eigenfaces evaluate faces/ --report report.html
  eigenfaces evaluate monday/ --test friday/ --strangers visitors/ --json
"""

import argparse

from eigenfaces.cli.components import bounded
from eigenfaces.cli.output import print_json, print_line, print_table, remark
from eigenfaces.cli.progress import progress_bars
from eigenfaces.cli.skipped import add_skipped_option, remark_on_skipped
from eigenfaces.cli.training import (
    SOURCE_HELP,
    add_naming_options,
    add_training_options,
    training_settings,
)
from eigenfaces.evaluation.records import percent
from eigenfaces.evaluation.run import evaluate
from eigenfaces.records import CURVES, Curves


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("sources", nargs="+", metavar="SOURCE", help=SOURCE_HELP)
    parser.add_argument("--test", metavar="SOURCE", help="other photos of the same people")
    parser.add_argument(
        "--strangers", metavar="SOURCE", help="photos of other people; they need no labels"
    )
    parser.add_argument(
        "--report", metavar="HTML", help="write curves, the three methods and the mistakes here"
    )
    parser.add_argument("--curves", action="store_true", help="also print the curves as numbers")
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    parser.add_argument(
        "--seed",
        type=bounded(int, lambda seed: seed >= 0, "a whole number of 0 or more"),
        default=0,
        metavar="N",
        help="deal the folds of cross-validation in another way (default: 0)",
    )
    add_training_options(parser)
    add_naming_options(parser)
    add_skipped_option(parser)


def run(options: argparse.Namespace) -> int:
    chosen = ("test", "strangers", "report", "curves", "seed", "name", "names_from")
    keywords = {name: getattr(options, name) for name in chosen} | training_settings(options)
    with progress_bars() as progress:
        evaluation = evaluate(options.sources, progress=progress, **keywords)
    remark_on_skipped(evaluation.skipped, options.list_skipped)
    if options.json:
        print_json(evaluation.to_json())
    else:
        print_line(evaluation.summary)
        header = "", "rate", "95% interval", "photos", "in which"
        print_table(evaluation.table(), header, right=(1, 2, 3))
        _print_curves(evaluation.curves or {})
    for note in evaluation.notes:
        remark(note)
    if options.report:
        remark(f"Wrote {options.report}")
    return 0


def _print_curves(curves: Curves) -> None:
    for name, points in curves.items():
        title, *header = CURVES[name]
        print()
        print_line(title + ": not measured" * (not points))
        if points:
            rows = [(x if isinstance(x, int) else percent(x), percent(y)) for x, y in points]
            print_table(rows, header, right=(0, 1))
