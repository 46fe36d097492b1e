"""Cut text into rows of cells, by whichever separator it uses."""

import csv
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from eigenfaces.tables.cells import SAMPLE_LINES, SPACES, find_separator, split
from eigenfaces.tables.numbers import marks_that_fit

_SEPARATORS = ("\t", ";", "|", ",", SPACES)  # in the order of trust: a comma may be in a number

_LINE = re.compile(r"^.*$", re.MULTILINE)
_IGNORED = re.compile(r"(?:#+|%+|//)(?: |$)|```|\"?sep=.\"?$|[-=+|: ]*(?:---|===)[-=+|: ]*$|$")
_LITERAL = re.compile(r"\s*+(?:\w+\s*=\s*+)?(?:[\w.]+\()?\s*\[([^\"]*)\]\)?;?\s*")
_INNERMOST = re.compile(r"\[([^\[\]]*)\]")


class Row(NamedTuple):
    line: int
    cells: list[str]  # trimmed


class LineError(Exception):
    """What is wrong at a place in a file, raised where the file's name is not known."""

    def __init__(self, line: int, problem: str) -> None:
        super().__init__(f"line {line}: {problem}")


class Sheet:
    """The rows of a text, without blank lines, comments and rules. It can be read many times."""

    def __init__(self, text: str, decimal: str | None) -> None:
        if text.startswith("%%MatrixMarket"):
            raise LineError(1, "Matrix Market is not read; convert it with scipy.io.mmread")
        self._text = text.rstrip("\x1a")
        self._literal = _literal_rows(self._text)
        self.separator = SPACES
        if not self._literal:
            sample = dict(islice(self.lines(), SAMPLE_LINES))
            with_digits = [line for line in sample.values() if re.search(r"\d", line)]
            self.separator = find_separator(with_digits, _SEPARATORS, _worth)
            if self.separator == "," and decimal != "." and _commas_may_be_decimal(sample.values()):
                if decimal is None:
                    raise LineError(
                        next(number for number, line in sample.items() if "," in line),
                        "is the comma inside a number? Give --decimal comma or --decimal point",
                    )
                self.separator = SPACES

    def lines(self) -> Iterator[tuple[int, str]]:
        if self._literal:
            yield from self._literal
            return
        for number, found in enumerate(_LINE.finditer(self._text), 1):
            line = found[0].lstrip("\ufeff")
            if not _IGNORED.match(line.strip()[:200]):
                # One semicolon, at the end, closes a row as in MATLAB.
                closes_row = self.separator != ";" and line.count(";") == 1
                yield number, line.rstrip(" ").removesuffix(";") if closes_row else line

    def __iter__(self) -> Iterator[Row]:
        lines = self.lines()
        for number, line in lines:
            if self.separator != SPACES and line.count('"') % 2:
                line = _closed(number, line, lines, self.separator)
            try:
                cells = split(line, self.separator)
            except csv.Error as error:
                raise LineError(number, f"cannot be split into cells: {error}") from None
            if any(cells):
                yield Row(number, cells)


def _closed(number: int, line: str, rest: Iterator[tuple[int, str]], separator: str) -> str:
    """A line with an odd quotation mark, and the further lines of the cell that it opens."""
    before = line[: line.replace('""', "__").rfind('"')].rstrip(" ")
    if before and not before.endswith(separator):
        return line  # an inch mark
    for _, more in islice(rest, 20):
        line += "\n" + more
        if re.search(rf"\d ?[{separator}] ?[-+]?\d", more.partition('"')[0]):
            break  # that is a row, which the cell would swallow
        if more.count('"') % 2:
            return line
    raise LineError(number, "a quotation mark is not closed")


def _commas_may_be_decimal(lines: Iterable[str]) -> bool:
    """Whether spaces could separate as well: ``Item 1,5`` is Item and 1.5, or Item 1 and 5."""
    rows = (re.sub(r'"[^"]*"', "text", line).split() for line in lines if "," in line)
    return all(len(row) > 1 and all(marks_that_fit(c) for c in row if "," in c) for row in rows)


def _worth(cell: str) -> int:
    """1 for a number, −2 for numbers that have run together, and 0 for text."""
    if marks_that_fit(cell):
        return 1
    pieces = re.findall(r"[^\s;,]+", cell)
    return -2 if len(pieces) > 1 and all(map(marks_that_fit, pieces)) else 0


def _literal_rows(text: str) -> list[tuple[int, str]]:
    """The lines and rows of ``[[1, 2], [3, 4]]`` or ``[1 2; 3 4]``. Other text has none."""
    whole = _LITERAL.fullmatch(text)
    if not whole:
        return []
    if "[" in whole[1]:
        if re.search(r"[^\s,;\[\]]", _INNERMOST.sub("", f"[{whole[1]}]")):
            return []
        found = [(row.start(), row[1]) for row in _INNERMOST.finditer(text)]
    else:
        pieces = re.compile(r"[^;\n]+").finditer(text, *whole.span(1))
        found = [(row.start(), row[0]) for row in pieces]
    rows, line, counted = [], 1, 0
    for start, row in found:
        line, counted = line + text.count("\n", counted, start), start
        if re.search(r"(?:^|,)\s*,", row):
            raise LineError(line, "a number is missing before a comma")
        if re.search(r"\d,\d+\s+[-+]?\d", row):
            raise LineError(line, "between brackets, commas separate; use a decimal point")
        rows.append((line, row.replace(",", " ")))
    return rows
