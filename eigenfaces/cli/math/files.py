"""The file that a math tool reads."""

import argparse
from collections.abc import Iterator
from contextlib import contextmanager

from eigenfaces.cli.output import remark
from eigenfaces.errors import InputError
from eigenfaces.tables.numbers import MARK_NAMES
from eigenfaces.tables.reading import Table, read_table

_MARKS = {name: mark for mark, name in MARK_NAMES.items()}


def add_table_arguments(parser: argparse.ArgumentParser, metavar: str = "MATRIX_FILE") -> None:
    parser.add_argument("file", metavar=metavar, help="text, CSV or .npy")
    reading = parser.add_argument_group("reading the file")
    reading.add_argument(
        "--header",
        action=argparse.BooleanOptionalAction,
        help="whether the first row names the columns, where the file leaves it open",
    )
    reading.add_argument(
        "--decimal", choices=_MARKS, help="the decimal mark, where the file leaves it open"
    )
    reading.add_argument(
        "--label",
        action="append",
        default=[],
        metavar="COLUMN",
        help="keep this column, by name or number from 1, out of the numbers; may be repeated",
    )


def table_from(options: argparse.Namespace) -> Table:
    """Read the file, and say what in it was not taken for numbers."""
    table = read_table(
        options.file,
        header=options.header,
        decimal=_MARKS.get(options.decimal),
        labels=options.label,
    )
    if table.remarks:
        remark(f"{options.file}: {'; '.join(table.remarks)}")
    return table


@contextmanager
def naming(path: str) -> Iterator[None]:
    """Put the file's name before a complaint about the numbers in it."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
