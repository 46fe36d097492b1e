"""Tell a table's title, header and label columns from its numbers, by its first rows."""

import re
from collections.abc import Sequence
from itertools import pairwise
from statistics import median_high, mode
from typing import NamedTuple

from eigenfaces.tables.numbers import is_missing, is_quantity
from eigenfaces.tables.rows import LineError, Row

# Columns with these names identify or classify a row, even where they hold numbers.
_LABEL_NAMES = {"#", "id", "index", "label", "class", "target", "unnamed: 0"}
_YEARS = range(1800, 2200)


class Layout(NamedTuple):
    start: int  # how many rows stand above the numbers
    header: Row | None
    names: list[str]  # of every column; "" if it has none
    numeric: list[int]
    labels: list[int]


def find_layout(
    rows: list[Row], *, spaced: bool, header: bool | None, labels: Sequence[str]
) -> Layout:
    """`header` says whether there is one, and `labels` names columns to set aside."""
    counts = [sum(map(is_quantity, row.cells)) for row in rows]
    if not any(counts):
        line, cells = rows[-1]
        raise LineError(line, f"no numbers up to here, only text or NaN such as {cells[0][:40]!r}")
    usual = median_high(filter(None, counts))
    width = mode(len(r.cells) for r, n in zip(rows, counts, strict=True) if 2 * n > usual)
    start = next(
        at
        for at, (row, count) in enumerate(zip(rows, counts, strict=True))
        if (2 * count > usual and (len(row.cells) == width or 2 * count > len(row.cells)))
        or all(map(is_missing, row.cells))
    )
    top = None if header is False else _header_position(rows, start, width, spaced, bool(header))
    if top is not None:
        start = top + 1
    if start == len(rows):
        raise LineError(rows[-1].line, "a header with no numbers below it")
    body = [row.cells for row in rows[start:]]
    names = [] if top is None else rows[top].cells
    if names and len(names) == width - 1 and any(cells[-1] for cells in body):
        names = ["", *names]  # R gives the column of row names no heading
    names = (names + [""] * width)[:width]

    chosen = {_column(name, names, rows[start].line) for name in labels}
    numeric, text = [], []
    for column, name in enumerate(names):
        cells = [cells[column] for cells in body if column < len(cells) and cells[column]]
        row_names = column == 0 and top is not None and not name and bool(cells)
        if column in chosen or row_names or (name.casefold() in _LABEL_NAMES and width > 1):
            text.append(column)
        elif _holds_numbers(cells):
            numeric.append(column)
        elif cells or name:
            text.append(column)
    if not numeric:
        raise LineError(rows[start].line, "every column is a label; none is left for numbers")
    if top is None:
        _check_titles(rows[:start], width, spaced, bool(text))
        if header is None and _may_be_numbered_header(body, numeric, bool(text), spaced):
            raise LineError(rows[start].line, "column names or data? Give --header or --no-header")
    return Layout(start, None if top is None else rows[top], names, numeric, text)


def _holds_numbers(cells: list[str]) -> bool:
    """One number is enough, so that a mistyped column is reported and never set aside."""
    return any(map(is_quantity, cells)) or (bool(cells) and all(map(is_missing, cells)))


def _header_position(
    rows: list[Row], start: int, width: int, spaced: bool, promised: bool
) -> int | None:
    """The nearest row above the numbers that names the columns, or the first row of numbers."""
    filled = sum(map(bool, rows[start].cells))
    for at in range(start - 1, -1, -1):
        cells = rows[at].cells
        names = [cell for cell in cells if cell and not is_missing(cell)]
        fits = len(cells) <= width or not any(cells[width:])
        enough = len(names) >= max(filled - 1, min(filled, 2))
        if spaced and len(cells) < width:  # a title, unless the first column holds row names
            enough = len(cells) == width - 1 and not is_quantity(rows[start].cells[0])
        elif len(cells) < width - 1 or (len(cells) < width and is_quantity(rows[start].cells[0])):
            enough = enough and not rows[start].cells[-1]
        if fits and enough and (promised or not any(map(is_quantity, cells))):
            return at
    first, below = rows[start].cells, rows[start + 1 :]
    corner = not first[0] and all(first[1:]) and len(below) > 0 and all(r.cells[0] for r in below)
    # A data frame's export leaves the corner empty, and numbers its unnamed columns from 0.
    numbered = first[1:] == [str(column) for column in range(width - 1)]
    return start if promised or (corner and numbered) else None


def _check_titles(rows: list[Row], width: int, spaced: bool, labelled: bool) -> None:
    """Without a header below them, rows that may be damaged data are not skipped."""
    for line, cells in rows:
        filled = list(filter(None, cells))
        if any(is_quantity(cell) or is_missing(cell) for cell in filled):
            words = sum(bool(re.search(r"[^\W\d]", cell)) for cell in filled)
            if not spaced or labelled or len(cells) == width or not words:
                raise LineError(
                    line,
                    "part text or NaN, part numbers; correct it if it is data, give --header if "
                    "it names the columns, or start it with '# ' if it is a title",
                )
        elif not spaced and len(filled) > 1 and len(cells) != width:
            raise LineError(
                line,
                f"{len(cells)} names for {width} columns; if it is a title, start it with '# '",
            )


def _may_be_numbered_header(
    body: list[list[str]], numeric: list[int], labelled: bool, spaced: bool
) -> bool:
    """Whether the first row alone counts up, as years, wavelengths or column numbers do."""
    first, *rest = ([cells[at] for at in numeric if at < len(cells)] for cells in body)
    if not rest or not _counts_up(first) or _counts_up(rest[0]):
        return False
    if int(first[0]) in _YEARS and int(first[-1]) in _YEARS:
        return True
    measured = not spaced and any("." in cell for cell in rest[0])
    return len(first) > 2 and (labelled or (measured and first[:2] == ["0", "1"]))


def _counts_up(cells: list[str]) -> bool:
    if not all(cell.isdecimal() and len(cell) < 10 for cell in cells):
        return False
    steps = {int(right) - int(left) for left, right in pairwise(cells)}
    return len(steps) == 1 and steps.pop() > 0


def _column(name: str, names: list[str], line: int) -> int:
    if name in names:
        return names.index(name)
    if name.isdecimal() and 1 <= int(name) <= len(names):
        return int(name) - 1
    raise LineError(line, f"no column {name!r}; give --label a name or a number up to {len(names)}")
