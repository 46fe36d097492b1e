"""Cut lines into cells, and find the separator: for tables of numbers and lists of photos alike."""

import csv
import re
from collections.abc import Callable, Sequence

SPACES, WHOLE_LINE = " ", ""
SAMPLE_LINES = 60
_SAMPLE_CELLS, _SAMPLE_CHARACTERS = 60, 4000  # of each line

# A no-break space between groups of digits may be inside a number.
_WORD = re.compile(r'"([^"]*)"(?!\S)|((?:\S|(?<=\d)[\xa0\u202f\u2009](?=\d{3}(?!\d)))+)')


def split(line: str, separator: str) -> list[str]:
    """The trimmed cells, without their quotation marks."""
    if separator == WHOLE_LINE:
        return [line.strip().strip('"')]
    if separator == SPACES:
        if line.isascii() and '"' not in line:
            return line.split()
        return [quoted.strip() or word for quoted, word in _WORD.findall(line)]
    if '"' not in line:
        return [cell.strip() for cell in line.split(separator)]
    cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    return [" ".join(cell.split("\n")).strip() for cell in cells]


def find_separator(
    lines: Sequence[str],
    separators: Sequence[str],
    worth: Callable[[str], float],
    cut: Callable[[str, str], list[str]] = split,
) -> str:
    """The first of the `separators` that leaves no doubtful cell, or else the best one.

    A cell's `worth` is 1 if it is surely what the file should hold, 0 if it is other text, and
    anything else if it is doubtful.
    """
    scores = {}
    for separator in separators:
        rows = [cut(line[:_SAMPLE_CHARACTERS], separator)[:_SAMPLE_CELLS] for line in lines]
        divided = [row for row in rows if len(row) > 1]
        counted = rows if separator in (SPACES, WHOLE_LINE) else divided
        worths = [worth(cell) for row in counted for cell in row]
        if set(worths) - {0} == {1} and 2 * len(divided) > len(rows):
            return separator
        if counted or separator == SPACES:
            scores[separator] = sum(worths)
    return max(scores, key=scores.__getitem__)
