"""Write a table as CSV that a spreadsheet opens without running any of it."""

import csv
import io
import re

from eigenfaces.files import FilePath, atomic_write
from eigenfaces.tables.reading import Table

_FORMULA = re.compile(r"(?![-+]?\d+(?:\.\d+)?\Z)\s*[-=+@＝＋－＠]")


def write_table(table: Table, path: FilePath) -> None:
    """The labels, then the numbers in full precision, under a header if the columns have names."""
    header = [_as_text(name) for name in (*(name for name, _ in table.labels), *table.names)]
    labels = [[_as_text(cell) for cell in cells] for _, cells in table.labels]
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


def _as_text(cell: str) -> str:
    return "'" + cell if _FORMULA.match(cell) else cell
