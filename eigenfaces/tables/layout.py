"""Tell a table's title, header and label columns from its numbers, by its first rows."""

import re
from collections.abc import Sequence
from itertools import pairwise
from statistics import median_high, mode
from typing import NamedTuple

from eigenfaces.tables.numbers import is_missing, is_quantity
from eigenfaces.tables.rows import LineError, Row

# Columns with these names identify or classify a row, even where they hold numbers.
_LABEL_NAMES = {"#", "id", "index", "label", "class", "target", "date", "unnamed: 0"}
_SAY_WHICH = "Give --header or --no-header"
_YEAR = re.compile(r"(?:18|19|20|21)\d\d")


class Layout(NamedTuple):
    start: int  # how many rows stand above the numbers
    header: Row | None
    names: list[str]  # of every column; "" if it has none
    numeric: list[int]
    labels: list[int]
    empty: list[int]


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
    top = None if header is False else _header_position(rows, start, width, bool(header))
    if top is not None:
        start = top + 1
    if start == len(rows):
        raise LineError(rows[-1].line, "a header with no numbers below it")
    body = [row.cells for row in rows[start:]]
    names = [] if top is None else rows[top].cells
    if names and len(names) == width - 1 and any(cells[-1] for cells in body):
        names = ["", *names]
    names = (names + [""] * width)[:width]

    chosen = {_column(name, names, rows[start].line) for name in labels}
    numeric, text, empty = [], [], []
    for column, name in enumerate(names):
        cells = [cells[column] for cells in body if column < len(cells) and cells[column]]
        row_names = column == 0 and top is not None and not name and bool(cells)
        if column in chosen or row_names or (name.casefold() in _LABEL_NAMES and width > 1):
            text.append(column)
        elif _holds_numbers(cells):
            numeric.append(column)
        elif cells or name:
            text.append(column)
        else:
            empty.append(column)
    if not numeric:
        raise LineError(rows[start].line, "every column is a label; none is left for numbers")
    if top is None:
        _check_titles(rows[:start], width, spaced, bool(text))
        if header is None and _may_be_numbered_header(body, numeric, bool(text), spaced):
            raise LineError(rows[start].line, "column names or data? " + _SAY_WHICH)
    return Layout(start, None if top is None else rows[top], names, numeric, text, empty)


def _holds_numbers(cells: list[str]) -> bool:
    """One number is enough, so that a mistyped column is reported and never set aside."""
    return any(map(is_quantity, cells)) or (bool(cells) and all(map(is_missing, cells)))


def _header_position(rows: list[Row], start: int, width: int, promised: bool) -> int | None:
    """The nearest row above the numbers that names the columns, or the first row of numbers."""
    first, below = rows[start].cells, rows[start + 1 :]
    filled = sum(map(bool, first))
    for at in range(start - 1, -1, -1):
        cells = rows[at].cells
        named = sum(bool(cell) and not is_missing(cell) for cell in cells)
        if named < max(filled - 1, min(filled, 2)) or any(cells[width:]):
            continue
        if not promised and any(map(is_quantity, cells)):
            continue
        if len(cells) >= width or not any(first[len(cells) :]):
            return at
        # One name short: R and pandas give the column of row names no heading.
        if len(cells) == width - 1:
            if promised or not is_quantity(first[0]):
                return at
            if first[0] in ("0", "1") and _step([row.cells[0] for row in rows[start:]]) == 1:
                raise LineError(rows[at].line, "a title or column names? " + _SAY_WHICH)
    corner = not first[0] and all(first[1:]) and len(below) > 0 and all(r.cells[0] for r in below)
    # A data frame's export leaves the corner empty, and numbers its unnamed columns from 0.
    numbered = first[1:] == [str(column) for column in range(width - 1)]
    return start if promised or (corner and numbered) else None


def _check_titles(rows: list[Row], width: int, spaced: bool, labelled: bool) -> None:
    """Without a header below them, rows that may be damaged data are not skipped."""
    for line, cells in rows:
        filled = list(filter(None, cells))
        if re.fullmatch(r"\W*\d(?:[\W\d]|[eE](?=[-+]?\d))*", " ".join(filled)):
            raise LineError(line, "not separated like the rows below it, or not as long")
        if any(is_quantity(cell) or is_missing(cell) for cell in filled):
            if not spaced or labelled or len(cells) == width or is_missing(filled[0]):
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
    if not rest:
        return False
    if len(first) > 1 and _are_years(first):
        return not _are_years(rest[0])
    if not 0 < _step(first) != _step(rest[0]):
        return False
    if labelled:
        return len(first) > 2
    # A data frame's export numbers its unnamed columns from 0.
    unlike_matrix = any("." in cell for cell in rest[0]) or 2 < len(first) != len(body)
    return not spaced and first[:2] == ["0", "1"] and unlike_matrix


def _are_years(cells: list[str]) -> bool:
    return all(_YEAR.fullmatch(cell) for cell in cells)


def _step(cells: list[str]) -> int:
    """The constant difference between whole numbers, or 0 if there is none."""
    if not all(cell.isdecimal() and len(cell) < 10 for cell in cells):
        return 0
    steps = {int(right) - int(left) for left, right in pairwise(cells)}
    return steps.pop() if len(steps) == 1 else 0


def _column(name: str, names: list[str], line: int) -> int:
    if name in names:
        return names.index(name)
    if name.isdecimal() and 1 <= int(name) <= len(names):
        return int(name) - 1
    raise LineError(line, f"no column {name!r}; give --label a name or a number up to {len(names)}")
