"""Records about people as CSV: private, and with no cell that a spreadsheet would run."""

import codecs
import csv
import io
from collections.abc import Iterable, Sequence
from typing import BinaryIO

from eigenfaces.system.files import FilePath, atomic_write, check_output
from eigenfaces.tables.writing import as_text


def check_records_path(path: FilePath, header: Sequence[str], inputs: Iterable[FilePath]) -> None:
    """Records replace only earlier ones, which are known by their header."""

    def has_header(file: BinaryIO) -> bool:
        line = file.readline(4096).removeprefix(codecs.BOM_UTF8)
        return line.rstrip(b"\r\n") == ",".join(header).encode()

    check_output(path, "a table that this command wrote", has_header, inputs)


def write_records(path: FilePath, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """None is an empty cell."""
    text = io.StringIO()
    csv.writer(text).writerows(
        [as_text(cell) if isinstance(cell, str) else cell for cell in row]
        for row in (header, *rows)
    )
    content = text.getvalue()
    # Excel takes a file without a byte-order mark for a local code page.
    encoding = "utf-8" if content.isascii() else "utf-8-sig"
    with atomic_write(path, private=True) as file:
        file.write(content.encode(encoding, "backslashreplace"))
