"""Write a table as CSV that a spreadsheet opens without running any of it."""

import csv
import io
import re
from typing import BinaryIO

from eigenfaces.system.files import FilePath, atomic_write, check_output
from eigenfaces.tables.reading import Table

_FORMULA = re.compile(r"(?![-+]?\d+(?:\.\d+)?\Z)\s*[-=+@＝＋－＠]")
_JUDGED_BYTES = 2**20


class _Dialect(csv.unix_dialect):
    quoting = csv.QUOTE_NONNUMERIC


def check_table_path(path: FilePath, source: FilePath) -> None:
    check_output(path, "a table that eigenfaces wrote", _is_ours, [source])


def _is_ours(file: BinaryIO) -> bool:
    """CSV has no room for a mark, so ours is known by its form: it is written again unchanged."""
    again = io.StringIO()
    try:
        text = b"".join(file.readlines(_JUDGED_BYTES)).decode("utf-8-sig")
        rows = list(csv.reader(io.StringIO(text, newline=""), _Dialect))
    except ValueError, csv.Error:
        return False
    csv.writer(again, _Dialect).writerows(rows)
    return again.getvalue() == text and any(float in map(type, row) for row in rows)


def write_table(table: Table, path: FilePath) -> None:
    """The labels, then the numbers in full precision, under a header if the columns have names."""
    header = [as_text(name) for name in (*(name for name, _ in table.labels), *table.names)]
    labels = [[as_text(cell) for cell in cells] for _, cells in table.labels]
    # Excel takes a file without a byte-order mark for a local code page.
    plain = all("".join(cells).isascii() for cells in (header, *labels))
    with atomic_write(path) as file:
        text = io.TextIOWrapper(file, "utf-8" if plain else "utf-8-sig", newline="")
        writer = csv.writer(text, _Dialect)
        if any(header):
            writer.writerow(header)
        for at, numbers in enumerate(table.values):
            writer.writerow([*(cells[at] for cells in labels), *numbers.tolist()])
        text.detach()


def as_text(cell: str) -> str:
    """The cell in a form that a spreadsheet does not take for a formula."""
    return "'" + cell if _FORMULA.match(cell) else cell
