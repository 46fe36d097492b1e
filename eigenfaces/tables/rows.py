"""Cut text into rows of cells, by whichever separator it uses."""

import csv
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from eigenfaces.tables.numbers import marks_that_fit

SPACES = " "
_SEPARATORS = ("\t", ";", "|", ",")  # in the order of trust: a comma may be inside a number
_SAMPLE_LINES, _SAMPLE_CELLS = 60, 60

_LINE = re.compile(r"^.*$", re.MULTILINE)
_IGNORED = re.compile(r"(?:#+|%+|//)(?: |$)|```|\"?sep=.\"?$|[-=+|: ]*(?:---|===)[-=+|: ]*$|$")
# A no-break space between groups of digits may be inside a number.
_WORD = re.compile(r'"([^"]*)"(?!\S)|((?:\S|(?<=\d)[\xa0\u202f\u2009](?=\d{3}(?!\d)))+)')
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
            sample = dict(islice(self.lines(), _SAMPLE_LINES))
            self.separator = _separator([s for s in sample.values() if re.search(r"\d", s)])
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
                cells = _split(line, self.separator)
            except csv.Error as error:
                raise LineError(number, f"cannot be split into cells: {error}") from None
            if any(cells):
                yield Row(number, cells)


def _split(line: str, separator: str) -> list[str]:
    if separator == SPACES:
        if line.isascii() and '"' not in line:
            return line.split()
        return [quoted.strip() or word for quoted, word in _WORD.findall(line)]
    if '"' not in line:
        return [cell.strip() for cell in line.split(separator)]
    cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    return [" ".join(cell.split("\n")).strip() for cell in cells]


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


def _separator(lines: list[str]) -> str:
    """The most trusted separator that leaves no numbers run together, or else the best one."""
    scores = {}
    for separator in (*_SEPARATORS, SPACES):
        rows = [_split(line[:4000], separator)[:_SAMPLE_CELLS] for line in lines]
        divided = [row for row in rows if len(row) > 1]
        if separator != SPACES and not divided:
            continue
        cells = [cell for row in (rows if separator == SPACES else divided) for cell in row]
        numbers = sum(bool(marks_that_fit(cell)) for cell in cells)
        run_together = sum(map(_holds_several_numbers, cells))
        if numbers and not run_together and 2 * len(divided) > len(rows):
            return separator
        scores[separator] = numbers - 2 * run_together
    return max(scores, key=scores.__getitem__)


def _commas_may_be_decimal(lines: Iterable[str]) -> bool:
    """Whether spaces could separate as well: ``Item 1,5`` is Item and 1.5, or Item 1 and 5."""
    rows = (re.sub(r'"[^"]*"', "text", line).split() for line in lines if "," in line)
    return all(len(row) > 1 and all(marks_that_fit(c) for c in row if "," in c) for row in rows)


def _holds_several_numbers(cell: str) -> bool:
    pieces = re.findall(r"[^\s;,]+", cell)
    return len(pieces) > 1 and not marks_that_fit(cell) and all(map(marks_that_fit, pieces))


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
