"""Read a matrix or a table. What could be read as different numbers is refused, with its line."""

import re
from array import array
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice

import numpy as np

from eigenfaces.decoding.formats import format_of, head_of, other_kind
from eigenfaces.errors import InputError
from eigenfaces.linalg.inputs import real_array
from eigenfaces.system.files import FilePath, cause_of, read_text
from eigenfaces.tables.cells import SPACES
from eigenfaces.tables.layout import Layout, find_layout
from eigenfaces.tables.numbers import marks_that_fit, plain_numbers, to_number
from eigenfaces.tables.rows import LineError, Row, Sheet

MAX_ORDER = 5000
MAX_ENTRIES = MAX_ORDER**2
MAX_COLUMNS = 1_000_000
MAX_TEXT_BYTES = 2**29

_SAMPLE_ROWS, _SAMPLE_CELLS = 200, 20_000
_TOO_LARGE = (
    f"past the limit of {MAX_ENTRIES:,} entries (order {MAX_ORDER:,}) or {MAX_COLUMNS:,} columns; "
    "call the library from Python"
)
_ROUNDED_SUM = 5e-3  # how far, relatively, a sum may be from that of its rounded terms
_TOTALS = re.compile(r"(?:(?:grand )?totals?|sum|mean|average):?", re.IGNORECASE)


@dataclass(frozen=True)
class Table:
    values: np.ndarray  # (n, d), finite
    names: list[str]  # of the d columns; "" where there is none
    labels: list[tuple[str, list[str]]] = field(default_factory=list)  # (heading, n cells)
    lines: Sequence[int] = ()  # where each row stands in a text file
    remarks: list[str] = field(default_factory=list)  # what was not read as numbers


def read_table(
    path: FilePath,
    *,
    header: bool | None = None,
    decimal: str | None = None,
    labels: Sequence[str] = (),
) -> Table:
    """The numbers of a text, CSV or .npy file, apart from its header and its columns of text.

    `header` and the `decimal` mark, "." or ",", are found from the file unless given. `labels`
    are further columns to keep as text, by heading or by number from 1.
    """
    try:
        start = head_of(path)
    except OSError as error:
        raise InputError(f"{path}: {cause_of(error)}") from error
    if start.startswith(b"\x93NUMPY"):
        if header or labels:
            raise InputError(f"{path}: a .npy file has no header and no labels; drop the option")
        return _from_npy(path)
    # Netpbm's mark is too short to go by: "P1 2 3" is a labelled row.
    if kind := other_kind(start) or (format_of(start) not in (None, "netpbm") and "an image"):
        raise InputError(f"{path}: {kind}, not a matrix; save the numbers as CSV or .npy")
    try:
        sheet = Sheet(read_text(path, max_bytes=MAX_TEXT_BYTES), decimal)
        return _from_text(sheet, header, decimal, labels)
    except LineError as error:
        raise InputError(f"{path}, {error}") from None


def _from_npy(path: FilePath) -> Table:
    try:
        stored = np.load(path, mmap_mode="r", allow_pickle=False)
    except Exception as error:  # NumPy's header parser lets many kinds through
        raise InputError(
            f"{path}: damaged, cut short or not numbers; save it again with numpy.save"
        ) from error
    if stored.dtype.kind not in "buifc" or stored.ndim not in (1, 2) or stored.size == 0:
        raise InputError(f"{path}: holds {stored.dtype} of shape {stored.shape}, not a matrix")
    stored = stored.reshape(len(stored), -1)
    if stored.size > MAX_ENTRIES or stored.shape[1] > MAX_COLUMNS:
        raise InputError(f"{path}: {_TOO_LARGE}")
    values = real_array(np.array(stored), f"{path}: the matrix", 2)
    # The solver allows single precision its own rounding when it checks for symmetry.
    values = values.astype(np.float32) if stored.dtype == np.float32 else values
    return Table(values, [""] * stored.shape[1])


def _from_text(
    sheet: Sheet, header: bool | None, decimal: str | None, label_names: Sequence[str]
) -> Table:
    sample = _sample(sheet)
    spaced = sheet.separator == SPACES
    layout = find_layout(sample, spaced=spaced, header=header, labels=label_names)
    past_limit = layout.start + MAX_ENTRIES // len(layout.numeric)
    for line, _ in islice(sheet.lines(), past_limit, None):
        raise LineError(line, _TOO_LARGE)
    # Where spaces or tabs separate, 1 234 may be two numbers.
    groups_unclear = decimal is None and sheet.separator.isspace()
    decimal = decimal or _decimal_mark(_body(sheet, layout), layout, sheet.separator)

    values, lines = array("d"), array("q")
    labels: list[list[str]] = [[] for _ in layout.labels]
    group_mark = "," if decimal == "." else "."
    grouped: list[str] = []
    for row in _body(sheet, layout):
        written = [row.cells[column] for column in layout.numeric]
        numbers = plain_numbers(written, decimal)
        if not numbers and not grouped and group_mark in "".join(written):
            grouped = [f"{group_mark!r} sets thousands apart, first on line {row.line}"]
        values.extend(numbers or _numbers(row, layout, decimal, spaced, groups_unclear))
        lines.append(row.line)
        for cells, column in zip(labels, layout.labels, strict=True):
            cells.append(row.cells[column])
    if not lines:
        raise LineError(sample[-1].line, "a header with no numbers below it")
    matrix = np.frombuffer(values).reshape(len(lines), -1)
    return Table(
        matrix,
        [layout.names[column] for column in layout.numeric],
        [(layout.names[at], cells) for at, cells in zip(layout.labels, labels, strict=True)],
        lines,
        _remarks(sample, layout) + grouped + _check_last_row(matrix, labels, lines[-1]),
    )


def _check_last_row(matrix: np.ndarray, labels: list[list[str]], line: int) -> list[str]:
    """Refuse a row of totals. One with only its numbers to tell by gets a remark, since a
    singular matrix may end in the sum of its other rows."""
    if labels and _TOTALS.fullmatch(last := labels[0][-1]) and labels[0].count(last) == 1:
        raise LineError(line, f"the row {last!r} sums up the others; delete or rename it")
    with np.errstate(all="ignore"):
        is_sum = np.allclose(matrix[:-1].sum(axis=0), matrix[-1], rtol=_ROUNDED_SUM, atol=0)
    if len(matrix) < 3 or not matrix[-1].any() or not is_sum:
        return []
    if any(all(cells[:-1]) and not cells[-1] for cells in labels):
        raise LineError(line, "this row is the sum of the others; delete it, or give it a label")
    return [f"line {line} is the sum of the rows above it, and is read as data; delete a total"]


def _sample(sheet: Sheet) -> list[Row]:
    rows: list[Row] = []
    for row in islice(sheet, _SAMPLE_ROWS):
        if len(row.cells) > MAX_COLUMNS:
            raise LineError(row.line, _TOO_LARGE)
        rows.append(row)
        if len(rows) >= 5 and len(rows) * len(row.cells) > _SAMPLE_CELLS:
            break
    if not rows:
        raise LineError(1, "the file is empty, or holds only comments")
    return rows


def _body(sheet: Sheet, layout: Layout) -> Iterator[Row]:
    """The rows of numbers, each with a cell for every column."""
    width = len(layout.names)
    unused = layout.empty
    for line, cells in islice(sheet, layout.start, None):
        if layout.header and cells == layout.header.cells and not marks_that_fit(cells[-1]):
            continue  # two files were joined
        # Spaces cannot show which cell is left out, so only there must a row be complete.
        least = width if sheet.separator == SPACES else layout.numeric[-1] + 1
        if len(cells) < least or any(cells[width:]) or any(any(cells[c : c + 1]) for c in unused):
            raise LineError(
                line,
                f"{sum(map(bool, cells))} cells where other rows have {width - len(unused)}; "
                "correct the row, or start it with '# ' if it is a note",
            )
        yield Row(line, cells + [""] * (width - len(cells)))


def _decimal_mark(rows: Iterable[Row], layout: Layout, separator: str) -> str:
    """The mark of the first number that can be read in only one way."""
    unclear = None
    # Only semicolons hint at the countries where 1.234 is more than a thousand.
    doubtful = re.compile("[.,]" if separator == ";" else ",")
    for line, cells in rows:
        numbers = [cells[column] for column in layout.numeric]
        if not re.search("[.,]", "".join(numbers)):
            continue
        for cell in numbers:
            marks = marks_that_fit(cell)
            if len(marks) == 1:
                return marks[0]
            if marks and not unclear and doubtful.search(cell):
                unclear = LineError(
                    line,
                    f"does {cell!r} have decimals or thousands? Give --decimal point or "
                    "--decimal comma",
                )
    if unclear:
        raise unclear
    return "."


def _numbers(
    row: Row, layout: Layout, decimal: str, fractions: bool, groups_unclear: bool
) -> Iterator[float]:
    for column in layout.numeric:
        cell = row.cells[column]
        try:
            yield to_number(cell, decimal, fractions=fractions)
            if groups_unclear and len(cell.split()) > 1:
                raise ValueError("may be one number or several; if it is one, give --decimal")
        except ValueError as error:
            place = _column_name(layout, column)
            raise LineError(row.line, f"{cell[:40]!r} in column {place} {error}") from None


def _column_name(layout: Layout, column: int) -> str:
    name = layout.names[column][:40]
    return f"{column + 1} ({name})" if name else str(column + 1)


def _remarks(sample: list[Row], layout: Layout) -> list[str]:
    remarks = [
        f"line {row.line} {'names the columns' if row is layout.header else 'is a title, skipped'}"
        for row in sample[: layout.start]
    ]
    if layout.labels:
        columns = ", ".join(_column_name(layout, column) for column in layout.labels)
        remarks.append(f"read as labels, not as numbers: column {columns}")
    if layout.empty:
        remarks.append(f"empty, skipped: column {', '.join(str(at + 1) for at in layout.empty)}")
    return remarks
