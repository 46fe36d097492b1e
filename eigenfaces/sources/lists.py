"""Lists of photos: ``path;label`` as in OpenCV's tutorial, and what spreadsheets make of it."""

import os
import re
import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache, partial
from itertools import islice
from operator import itemgetter
from typing import NamedTuple

from eigenfaces.decoding.formats import MAX_IMAGES, check_count, has_image_extension
from eigenfaces.errors import InputError
from eigenfaces.sources.naming import tidy_name
from eigenfaces.system.files import read_text
from eigenfaces.tables.cells import SAMPLE_LINES, SPACES, WHOLE_LINE, find_separator, split

MAX_LIST_BYTES = 2**28

_SEPARATORS = (";", "\t", ",", "|", WHOLE_LINE, SPACES)  # in the order of trust
_MAX_LINE = 2**16
_MAX_COLUMNS = 16  # searched for the path
_LABEL_TITLES = ("label", "person", "name", "full name", "subject", "identity", "class", "id")
_NO_LABEL = ("NaN", "N/A", "n/a", "#N/A", "NULL")  # how tables write an empty cell


class NotAList(InputError):
    """Text in which no line names an image."""

    def __str__(self) -> str:
        return f"{self.args[0]}: neither an image nor a list of images with lines like path;label"


class Entry(NamedTuple):
    line: int
    path: str  # to open
    written: str  # as the list has it, with forward slashes
    label: str  # "" if there is none


class _Row(NamedTuple):
    line: int
    text: str
    cells: list[str]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


def read_list(path: str, *, labelled: bool) -> tuple[list[Entry], list[int]]:
    """The entries, and the numbers of the lines that were taken for a title or a footer.

    Labels are read only if ``labelled``.
    """
    text = read_text(path, max_bytes=MAX_LIST_BYTES)
    folder = os.path.dirname(path)
    likeness = cache(partial(_likeness, folder=folder))
    sample = [line for _, line in islice(_lines(text, path), SAMPLE_LINES)]
    separator = find_separator(sample, _SEPARATORS, likeness, _split)
    rows = _rows(text, separator, path)
    above: list[_Row] = []
    for first in islice(rows, SAMPLE_LINES):
        if any(worths := list(map(likeness, first.cells[:_MAX_COLUMNS]))):
            break
        above.append(first)
    else:
        raise NotAList(path)
    column, body = worths.index(max(worths)), [first, *islice(rows, MAX_IMAGES)]
    check_count(path, len(body))
    # The row above the first photo names the columns if it has as many, and no path of its own.
    headed = above and len(above[-1].cells) == len(first.cells)
    header = above.pop() if headed and not _is_like_a_path(above[-1].cell(column)) else None
    label_column = _label_column(header, first, column, path) if labelled else None
    entries, left_out = [], [row.line for row in above]
    for row in body:
        written = row.cell(column)
        if header and written == header.cell(column):
            continue  # two lists were joined
        if not written or "\n" in written or "\0" in written:
            raise InputError(f"{path}, line {row.line}: no path; write each line as path;label")
        located = _locate(written, folder)
        if not _is_like_a_path(written) and not os.path.exists(located):
            left_out.append(row.line)
            continue
        label = "" if label_column is None else _label(row, label_column, separator, path)
        entries.append(Entry(row.line, located, written.replace("\\", "/"), label))
    if not entries:
        raise NotAList(path)
    return entries, left_out


def _lines(text: str, path: str) -> Iterator[tuple[int, str]]:
    """The numbered lines that are neither blank nor comments."""
    for number, line in enumerate(map(itemgetter(1), re.finditer(r"(.*)\n?", text)), 1):
        if len(line) > _MAX_LINE:
            raise InputError(f"{path}, line {number}: past the limit of {_MAX_LINE:,} characters")
        line = line.lstrip("\ufeff").rstrip("\x1a")
        remark = line.lstrip().startswith("#") or line.startswith("sep=")
        # A folder may be called #1.
        if line.strip(" \t;,|") and (not remark or re.match(r"#[^\s#]*[./]\w", line)):
            yield number, line


def _rows(text: str, separator: str, path: str) -> Iterator[_Row]:
    """No cell spans lines."""
    for number, line in _lines(text, path):
        odd = separator not in (SPACES, WHOLE_LINE) and line.count('"') % 2
        if odd and any(cell.lstrip().startswith('"') for cell in line.split(separator)):
            raise InputError(f"{path}, line {number}: a quotation mark is not closed")
        if any(cells := _split(line, separator)):
            yield _Row(number, line, cells)


def _split(line: str, separator: str) -> list[str]:
    if separator != ";":
        line = line.rstrip(" ").removesuffix(";")  # it closes the line, as in "a.png 1;"
    if separator != SPACES:
        return split(line, separator)
    # Both the path and the name may hold spaces, so the cut is after the extension.
    found = re.match(r'\s*"?(.+?\.\w{3,4}|\S+?)"?\s+(.*)', line[:4096])
    return [cell.strip() for cell in (found.groups() if found else [line])]


def _likeness(cell: str, folder: str) -> float:
    """1 for a file that exists, a half for the name of an image that does not, otherwise 0."""
    if not cell or len(cell) > 4096:
        return 0
    return 1 if os.path.isfile(_locate(cell, folder)) else has_image_extension(cell) / 2


def _is_like_a_path(cell: str) -> bool:
    return re.search(r"/|[.\\]\S", cell) is not None


def _locate(written: str, folder: str) -> str:
    """Look beside the list, then in the working folder, under each spelling of the path."""
    beside = os.path.join(folder, written)
    if os.path.exists(beside):
        return beside
    slashed = os.path.expanduser(written.replace("\\", "/")) if "\0" not in written else written
    spellings = written, slashed, *(unicodedata.normalize(form, slashed) for form in ("NFC", "NFD"))
    candidates = (os.path.join(base, spelling) for base in (folder, "") for spelling in spellings)
    return next(filter(os.path.exists, dict.fromkeys(candidates)), os.path.join(folder, slashed))


def _title(cell: str) -> str:
    return " ".join(cell.replace("_", " ").casefold().split())


def _label_column(header: _Row | None, first: _Row, column: int, path: str) -> int:
    if header:
        titles = {_title(cell): at for at, cell in enumerate(header.cells) if at != column}
        titles.pop("", None)
        for title in _LABEL_TITLES:
            if title in titles and (title != "id" or len(titles) == 1):
                return titles[title]
        if len(titles) == 1:
            return next(iter(titles.values()))
        if titles:
            raise InputError(
                f"{path}, line {header.line}: which column names the person? Call it label"
            )
    before = [at for at in range(column) if first.cell(at)]
    if len(before) > 1 and not first.cell(column + 1):
        raise InputError(
            f"{path}, line {first.line}: which column names the person? Add a header that calls "
            "it label"
        )
    return before[0] if before and not first.cell(column + 1) else column + 1


def _label(row: _Row, column: int, separator: str, path: str) -> str:
    label, after = row.cell(column), row.cell(column + 1)
    if separator == "," and after and f",{label}, {after}" in row.text:
        raise InputError(
            f"{path}, line {row.line}: put the name {label}, {after} in quotation marks, because "
            "commas also separate the columns"
        )
    return _person(label)


@lru_cache(4096)
def _person(label: str) -> str:
    label = tidy_name(label)
    if whole_number := re.fullmatch(r"(\d+)(?:\.0)?", label):  # pandas may write 7 as 7.0
        return unicodedata.normalize("NFKC", whole_number[1])
    return "" if label in _NO_LABEL else label
