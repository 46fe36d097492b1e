"""Numbers as people write them: with a decimal point or comma, and with thousands set apart."""

import math
import re
from collections.abc import Iterable

MARK_NAMES = {".": "point", ",": "comma"}

_TYPOGRAPHY = str.maketrans("−–\xa0\u202f\u2009’．，－＋", "--   '.,-+")


def _grammar(decimal: str, group: str) -> re.Pattern[str]:
    plain = rf"(?:\d+(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eEdD][-+]?\d+)?"
    # No exponent here: the point of 1.600E+03 never sets thousands apart.
    grouped = rf"[1-9]\d{{0,2}}([{group} '])\d{{3}}(?:\1\d{{3}})*(?:[{decimal}]\d*)?"
    return re.compile(rf"[-+]?(?:{plain}|{grouped})(?<!,)")


_GRAMMARS = {".": _grammar(".", ","), ",": _grammar(",", ".")}
_PLAIN_FORM = {
    ".": str.maketrans("dD", "ee", ", '"),
    ",": str.maketrans(",dD", ".ee", ". '"),
}
_FRACTION = re.compile(r"([-+]?\d+)/([1-9]\d*)")
_MISSING = re.compile(r"[-+]?(?:nan|inf(?:inity)?|∞)|n/?a|null|none|[-?.…—]+|#\S+[!?A]", re.I)
# Amounts, percentages, sizes with a unit and complex numbers: not labels, so not to be set aside.
_QUANTITY = re.compile(
    r"[-+(]*[$€£¥<>~']? ?[-+]?[.,]?\d[\d.,' ]*(?:e[-+]?\d+)?"
    r"(?:[-+][\d.e+-]+[ij]|/\d+| ?(?:[%$€£¥ij-]|°[CF]?|[kmc]?[gm]|m?[sl]))?\)?"
)
_DOTTED_DATE = re.compile(r"\d{1,4}\.\d\d?\.\d{1,4}")


def marks_that_fit(cell: str) -> list[str]:
    """The decimal marks under which the cell is a number: both for ``12`` and for ``1,234``."""
    cell = cell.translate(_TYPOGRAPHY)
    return [mark for mark, grammar in _GRAMMARS.items() if grammar.fullmatch(cell)]


def is_missing(cell: str) -> bool:
    """Whether the cell is a word that programs write where they have no finite number."""
    return _MISSING.fullmatch(cell) is not None


def is_quantity(cell: str) -> bool:
    """Whether the cell is meant as a number, even if it is not one that we read."""
    if marks_that_fit(cell):
        return True
    if len(cell) > 64 or _DOTTED_DATE.fullmatch(cell):
        return False
    return _QUANTITY.fullmatch(cell.translate(_TYPOGRAPHY)) is not None


def to_number(cell: str, decimal: str, *, fractions: bool) -> float:
    """The finite value of a cell. A ValueError holds the words to follow the cell in a message."""
    cell = cell.translate(_TYPOGRAPHY)
    if _GRAMMARS[decimal].fullmatch(cell):
        value = float(cell.translate(_PLAIN_FORM[decimal]))
    elif fractions and (parts := _FRACTION.fullmatch(cell)):
        value = float(parts[1]) / float(parts[2])
    elif not cell or is_missing(cell):
        raise ValueError("is missing, NaN or infinite; fill it in, or delete the row")
    elif marks_that_fit(cell):
        raise ValueError(f"does not fit the decimal {MARK_NAMES[decimal]}; use one mark throughout")
    else:
        raise ValueError("is not a number; correct it, or set the column aside with --label")
    if not math.isfinite(value):
        raise ValueError("is too large for floating point; rescale the numbers")
    return value


def plain_numbers(cells: Iterable[str], decimal: str) -> list[float] | None:
    """The quick way for a row in which `to_number` would have nothing to do, or else None."""
    joined = "\n".join(cells)
    if decimal == ",":
        if "." in joined or ",\n" in joined + "\n":
            return None
        joined = joined.replace(",", ".")
    try:
        values = list(map(float, joined.split("\n")))
    except ValueError:
        return None
    return values if "_" not in joined and math.isfinite(sum(values)) else None
