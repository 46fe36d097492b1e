"""Matrices in a terminal."""

from collections.abc import Sequence

import numpy as np

from eigenfaces.cli.output import print_table, remark

MOST_ROWS, MOST_COLUMNS = 40, 12
_GAP = "..."


def print_values(title: str, values: np.ndarray) -> None:
    """A numbered list of all of them, to ten digits."""
    print(title)
    print_table([(i, f"{value + 0:.10g}") for i, value in enumerate(values, 1)], right=(0, 1))
    print()


def print_matrix(
    title: str, matrix: np.ndarray, names: Sequence[str] = (), labels: Sequence[str] = ()
) -> None:
    """To six digits, with `names` above and `labels` beside it. A large one shows its corners."""
    rows, columns = _shown(len(matrix), MOST_ROWS), _shown(matrix.shape[1], MOST_COLUMNS)
    size = float(np.abs(matrix).max(initial=0))
    style = "z.6f" if 0.1 <= size < 1e4 or size == 0 else "z.5e"
    body = [
        [_GAP if i is None or j is None else format(matrix[i, j], style) for j in columns]
        for i in rows
    ]
    header = [_GAP if j is None else names[j] for j in columns] if names else []
    if labels:
        body = [[_GAP if i is None else labels[i], *row] for i, row in zip(rows, body, strict=True)]
        header = header and ["", *header]
    print(title)
    print_table(body, header, right=range(bool(labels), len(columns) + 1))
    print()
    if None in rows + columns:
        remark(f"that is part of {len(matrix):,} × {matrix.shape[1]:,}; --json prints it all")


def _shown(count: int, most: int) -> list[int | None]:
    """Positions, with None for those left out."""
    return [*range(count)] if count <= most else [*range(5), None, *range(count - 3, count)]
