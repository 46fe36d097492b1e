"""Write a table as CSV that a spreadsheet opens without running any of it."""

import csv
import io
import re
from typing import BinaryIO

from eigenfaces.decoding.formats import format_of
from eigenfaces.system.files import FilePath, atomic_write, check_output
from eigenfaces.tables.reading import Table

_FORMULA = re.compile(r"(?![-+]?\d+(?:\.\d+)?\Z)\s*[-=+@＝＋－＠]")


def check_table_path(path: FilePath, source: FilePath) -> None:
    """CSV has no room for a mark of ours, so a table may replace any text but its `source`."""
    check_output(path, "a table", _is_text, [source])


def _is_text(file: BinaryIO) -> bool:
    head = file.read(1024)
    return b"\0" not in head and not format_of(head)


def write_table(table: Table, path: FilePath) -> None:
    """The labels, then the numbers in full precision, under a header if the columns have names."""
    header = [as_text(name) for name in (*(name for name, _ in table.labels), *table.names)]
    labels = [[as_text(cell) for cell in cells] for _, cells in table.labels]
    # Excel takes a file without a byte-order mark for a local code page.
    plain = all("".join(cells).isascii() for cells in (header, *labels))
    with atomic_write(path) as file:
        text = io.TextIOWrapper(file, "utf-8" if plain else "utf-8-sig", newline="")
        writer = csv.writer(text, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
        if any(header):
            writer.writerow(header)
        for at, numbers in enumerate(table.values):
            writer.writerow([*(cells[at] for cells in labels), *numbers.tolist()])
        text.detach()


def as_text(cell: str) -> str:
    """The cell in a form that a spreadsheet does not take for a formula."""
    return "'" + cell if _FORMULA.match(cell) else cell
