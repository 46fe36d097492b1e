"""Lists of photos: ``path;label`` as in OpenCV's tutorial, and what spreadsheets make of it."""

import os
import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from operator import itemgetter
from typing import NamedTuple

from eigenfaces.decoding.formats import MAX_IMAGES, check_count, has_image_extension
from eigenfaces.errors import InputError
from eigenfaces.sources.naming import tidy_name
from eigenfaces.system.files import read_text

MAX_LIST_BYTES = 2**28

_WHOLE_LINE = ""
_SPACE = " "
_SEPARATORS = (";", "\t", ",", "|", _WHOLE_LINE, _SPACE)  # the first wins a tie
_SAMPLE_ROWS = 30
_MAX_LINE = 2**16
_MAX_COLUMNS = 16  # searched for the path
_PATH_TITLE = r"(?:path|file|filename|filepath|image|img|photo|picture)s?(?: ?\w+)?"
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
    cells: list[str]  # not yet trimmed

    def cell(self, column: int) -> str:
        return self.cells[column].strip() if column < len(self.cells) else ""


def read_list(path: str, *, labelled: bool) -> tuple[list[Entry], list[int]]:
    """The entries, and the numbers of the lines that were taken for a title or a footer.

    Labels are read only if ``labelled``.
    """
    text = read_text(path, max_bytes=MAX_LIST_BYTES)
    folder = os.path.dirname(path)
    separator, column = _layout(text, folder, path)
    rows = _rows(text, separator, path)
    above: list[_Row] = []
    body: list[_Row] = []
    for row in rows:
        if _likeness(row.cell(column), folder):
            body = [row, *islice(rows, MAX_IMAGES)]
            check_count(path, len(body))
            break
        above.append(row)
    else:
        raise NotAList(path)
    header = above.pop() if above and _is_header(above[-1], body[0], column) else None
    label_column = _label_column(header, body[0], column, path) if labelled else None
    entries, left_out = [], [row.line for row in above]
    for row in body:
        written = row.cell(column)
        if header and written == header.cell(column):
            continue  # two lists were joined
        if not written or "\n" in written or "\0" in written:
            raise InputError(f"{path}, line {row.line}: no path; write each line as path;label")
        located = _locate(written, folder)
        like_a_path = "/" in written or re.search(r"[.\\]\S", written)
        if not like_a_path and not os.path.exists(located):
            left_out.append(row.line)
            continue
        label = "" if label_column is None else _label(row, label_column, separator, path)
        entries.append(Entry(row.line, located, written.replace("\\", "/"), label))
    if not entries:
        raise NotAList(path)
    _check_spellings(entries, path)
    return entries, left_out


def _rows(text: str, separator: str, path: str) -> Iterator[_Row]:
    """The rows that are neither blank nor comments. No cell spans lines."""
    for number, line in enumerate(map(itemgetter(1), re.finditer(r"(.*)\n?", text)), 1):
        if len(line) > _MAX_LINE:
            raise InputError(f"{path}, line {number}: past the limit of {_MAX_LINE:,} characters")
        line = line.lstrip("\ufeff").rstrip("\x1a")
        remark = line.lstrip().startswith("#") or line.startswith("sep=")
        if remark and not re.match(r"#[^\s#]*[./]\w", line):  # a folder may be called #1
            continue
        if separator == _WHOLE_LINE:
            cells = [line.strip().strip('"')]
        elif separator == _SPACE:
            found = re.match(r'\s*"?(.+?\.\w{3,4}|\S+?)"?\s+(.*)', line[:4096])
            cells = list(found.groups()) if found else [line]
        elif '"' in line:
            import csv

            cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
            if line.count('"') % 2 and any(c.lstrip()[:1] == '"' for c in line.split(separator)):
                raise InputError(f"{path}, line {number}: a quotation mark is not closed")
        else:
            cells = line.split(separator)
        if any(map(str.strip, cells)):
            yield _Row(number, cells)


def _layout(text: str, folder: str, path: str) -> tuple[str, int]:
    """The separator and the column under which the first rows look most like paths of images."""
    scores = {}
    for separator in _SEPARATORS:
        rows = list(islice(_rows(text[: 2**18], separator, path), _SAMPLE_ROWS))
        columns = min(max((len(row.cells) for row in rows), default=0), _MAX_COLUMNS)
        if columns > 1 or separator == _WHOLE_LINE:
            for column in range(columns):
                scores[separator, column] = sum(_likeness(row.cell(column), folder) for row in rows)
                if scores[separator, column] == 2 * len(rows):
                    return separator, column  # every row names a file
    if not any(scores.values()):
        raise NotAList(path)
    return max(scores, key=scores.__getitem__)


def _likeness(cell: str, folder: str) -> int:
    """2 for a file that exists, 1 for the name of an image that does not, otherwise 0."""
    if not cell or len(cell) > 4096:
        return 0
    return 2 if os.path.isfile(_locate(cell, folder)) else int(has_image_extension(cell))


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


def _is_header(row: _Row, first: _Row, column: int) -> bool:
    if re.fullmatch(_PATH_TITLE, _title(row.cell(column))):
        return True
    filled = sum(bool(cell.strip()) for cell in row.cells)
    return filled > 1 and len(row.cells) == len(first.cells) and row.cell(column).isalpha()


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
    label, after = [*row.cells[column : column + 2], "", ""][:2]
    if separator == "," and after.strip() and after.startswith(" ") and not label.startswith(" "):
        raise InputError(
            f"{path}, line {row.line}: put the name {label},{after} in quotation marks, because "
            "commas also separate the columns"
        )
    return _person(label)


@lru_cache(4096)
def _person(label: str) -> str:
    label = tidy_name(label)
    if whole_number := re.fullmatch(r"(\d+)(?:\.0)?", label):  # pandas may write 7 as 7.0
        return unicodedata.normalize("NFKC", whole_number[1])
    return "" if label in _NO_LABEL else label


def _check_spellings(entries: list[Entry], path: str) -> None:
    firsts: dict[str, Entry] = {}
    for entry in entries:
        first = firsts.setdefault(entry.label.casefold(), entry)
        if first.label != entry.label:
            raise InputError(
                f"{path}, line {entry.line}: {entry.label} may or may not be the {first.label} of "
                f"line {first.line}; spell them alike, or let more than capitals tell them apart"
            )
