"""Records about people as CSV: private, and with no cell that a spreadsheet would run."""

import codecs
import csv
import io
import os
from collections.abc import Iterable, Sequence
from typing import BinaryIO

from eigenfaces.errors import InputError
from eigenfaces.system.files import FilePath, atomic_write, check_output, read_text
from eigenfaces.tables.writing import as_text


def check_records_path(
    path: FilePath, header: Sequence[str], inputs: Iterable[FilePath], *earlier: Sequence[str]
) -> None:
    """Records replace only others, which are known by their header or an `earlier` form of it."""

    def has_header(file: BinaryIO) -> bool:
        line = file.readline(4096).removeprefix(codecs.BOM_UTF8)
        return line.rstrip(b"\r\n") in [",".join(each).encode() for each in (header, *earlier)]

    check_output(path, "a table that this command wrote", has_header, inputs)


def read_records(path: FilePath, columns: int) -> list[list[str]]:
    """The rows below the header, each with at least so many cells. No file has none."""
    if not os.path.isfile(path):
        return []
    reader = csv.reader(io.StringIO(read_text(path)), strict=True)
    try:
        return [row + [""] * (columns - len(row)) for row in reader if row][1:]
    except csv.Error as error:
        raise InputError(
            f"{path}, line {reader.line_num}: {error}; mend it, or choose another name"
        ) from error


def write_records(path: FilePath, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """None is an empty cell."""
    write_cells(path, map(cells_of, (header, *rows)))


def cells_of(record: Sequence[object]) -> list[str]:
    """As they are written, and read back."""
    cells = (as_text(each) if isinstance(each, str) else each for each in record)
    texts = ("" if cell is None else str(cell) for cell in cells)
    return [text.encode(errors="backslashreplace").decode() for text in texts]


def write_cells(path: FilePath, rows: Iterable[Sequence[str]]) -> None:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    content = text.getvalue()
    # Excel takes a file without a byte-order mark for a local code page.
    with atomic_write(path, private=True) as file:
        file.write(content.encode("utf-8" if content.isascii() else "utf-8-sig"))
