"""Eigenvalues and eigenvectors of a symmetric matrix.

example:
  eigenfaces math eig matrix.txt --steps --plot steps.png
"""

import argparse
from typing import Any

import numpy as np

from eigenfaces.cli.math.display import MOST_COLUMNS, print_matrix, print_values
from eigenfaces.cli.math.files import add_table_arguments, naming, table_from
from eigenfaces.cli.output import print_json, print_table, remark
from eigenfaces.errors import InputError
from eigenfaces.linalg import qr_steps, top_eigh, tridiagonalize
from eigenfaces.linalg.inputs import symmetric_matrix
from eigenfaces.tables.reading import Table
lazy from eigenfaces.cli.figures import check_figure_path
lazy from eigenfaces.plots.canvas import save
lazy from eigenfaces.plots.solver import draw_convergence

MAX_STEPS_ORDER = 500


def configure(parser: argparse.ArgumentParser) -> None:
    add_table_arguments(parser)
    parser.add_argument(
        "--steps", action="store_true", help="also show the Householder reduction and each QR step"
    )
    parser.add_argument("--plot", metavar="PNG", help="draw the reduction and the convergence")


def run(options: argparse.Namespace) -> None:
    if options.plot:
        check_figure_path(options.plot, [options.file])
    matrix = _symmetric(table_from(options), options.file)
    with naming(options.file):
        stages = _stages(matrix) if options.steps else {}
        values, vectors = top_eigh(matrix, len(matrix))
    if options.plot:
        _plot(matrix, options.plot)
    if options.json:
        print_json({"values": values.tolist(), "vectors": vectors.tolist(), **stages})
        return
    print_values("Eigenvalues, largest first", values)
    print_matrix("Eigenvectors, in columns of the same order", vectors)
    if stages:
        _print_stages(stages)


def _plot(matrix: np.ndarray, path: str) -> None:
    save(draw_convergence(matrix), path, private=False)
    remark(f"Wrote {path}")


def _symmetric(table: Table, path: str) -> np.ndarray:
    """The solver's own check, with rows and columns counted as a reader of the file would."""
    a = table.values
    if a.shape[0] != a.shape[1]:
        raise InputError(
            f"{path}: the matrix is {len(a)} × {a.shape[1]}, not square; correct it, or use svd"
        )
    try:
        return symmetric_matrix(a)
    except InputError:
        i, j = divmod(int(np.abs(a / 2 - a.T / 2).argmax()), len(a))
        place = f"{path}, line {table.lines[i]}" if table.lines else path
        raise InputError(
            f"{place}: the matrix is not symmetric: row {i + 1}, column {j + 1} is {a[i, j]!s} but "
            f"row {j + 1}, column {i + 1} is {a[j, i]!s}; correct it, or use svd"
        ) from None


def _stages(matrix: np.ndarray) -> dict[str, Any]:
    if len(matrix) > MAX_STEPS_ORDER:
        raise InputError(
            f"order {len(matrix):,} is past the limit of {MAX_STEPS_ORDER} for --steps"
        )
    q, diagonal, off_diagonal = tridiagonalize(matrix)
    tridiagonals = [
        {"diagonal": main.tolist(), "off_diagonal": off.tolist()}
        for main, off in [(diagonal, off_diagonal), *qr_steps(diagonal, off_diagonal)]
    ]
    return {"q": q.tolist(), **tridiagonals[0], "steps": tridiagonals[1:]}


def _print_stages(stages: dict[str, Any]) -> None:
    print_matrix("Householder Q, with A = Q T Q' and T tridiagonal", np.array(stages["q"]))
    print_matrix("Diagonal of T", np.array([stages["diagonal"]]))
    if not stages["off_diagonal"]:
        return
    print_matrix("Off-diagonal of T", np.array([stages["off_diagonal"]]))
    sizes = np.abs([stage["off_diagonal"] for stage in (stages, *stages["steps"])])
    each = range(sizes.shape[1] if sizes.shape[1] <= MOST_COLUMNS else 0)
    print("Size of the off-diagonal after each QR step")
    print_table(
        [
            (step, *(f"{size:.1e}" for size in (*row[each], np.hypot.reduce(row))))
            for step, row in enumerate(sizes)
        ],
        ("step", *(f"e{i + 1}" for i in each), "norm"),
        right=range(len(each) + 2),
    )
