"""What commands print: tables and JSON to standard output, remarks to standard error."""

import json
import sys
import unicodedata
from collections.abc import Container, Iterable, Sequence

from eigenfaces.system.printable import printable


def display_width(text: str) -> int:
    """Terminal cells that ``text`` fills: two for a Chinese character, none for an accent."""
    if text.isascii():
        return len(text)
    return sum(
        2 if unicodedata.east_asian_width(character) in "WF" else 1
        for character in text
        if unicodedata.category(character) not in ("Mn", "Me", "Cf")
    )


def format_table(
    rows: Iterable[Sequence[object]], header: Sequence[str] = (), *, right: Container[int] = ()
) -> str:
    """Rows of one length as aligned columns. Those numbered in ``right`` are set flush right."""
    lines = [[printable(str(cell)) for cell in row] for row in (header, *rows) if row]
    widths = [max(map(display_width, column)) for column in zip(*lines, strict=True)]

    def padded(column: int, cell: str) -> str:
        padding = " " * (widths[column] - display_width(cell))
        return padding + cell if column in right else cell + padding

    return "\n".join(
        "  ".join(padded(column, cell) for column, cell in enumerate(line)).rstrip()
        for line in lines
    )


def print_table(
    rows: Iterable[Sequence[object]], header: Sequence[str] = (), *, right: Container[int] = ()
) -> None:
    """Print ``format_table`` of the same arguments."""
    print(format_table(rows, header, right=right))


def print_line(text: str) -> None:
    """Print one line of result that may hold names or paths."""
    print(printable(text))


def print_json(record: object) -> None:
    """Print one line of strict JSON. It is ASCII, so it survives any terminal and any pipe."""
    print(json.dumps(record, allow_nan=False))


def remark(text: str) -> None:
    """Print one line that is not a result."""
    print(printable(text), file=sys.stderr)
