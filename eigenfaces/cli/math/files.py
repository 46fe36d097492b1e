"""The file that a math tool reads, and the guard on those that it writes."""

import argparse
import os
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager

from eigenfaces.cli.output import remark
from eigenfaces.errors import InputError
from eigenfaces.files import check_writable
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


def check_outputs(source: str, *outputs: str | None) -> None:
    """Refuse, before any work, to write over the input, a model or another output."""
    paths = [path for path in outputs if path is not None]
    if len(set(map(os.path.realpath, paths))) < len(paths):
        raise InputError(f"{paths[-1]}: is named for two outputs; give each its own file")
    for path in paths:
        check_writable(path)
        if not os.path.isfile(path):
            continue
        if os.path.exists(source) and os.path.samefile(path, source):
            raise InputError(f"{path}: is the input; write the result to another file")
        if zipfile.is_zipfile(path):
            raise InputError(f"{path}: is a model or an archive; write the result to another file")
