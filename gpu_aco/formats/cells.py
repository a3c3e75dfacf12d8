"""What the text of a table's cell means as a number, with either decimal mark."""

import math
import re
from collections.abc import Iterable

BLANK = frozenset({"", "-", "\N{EN DASH}", "\N{EM DASH}"})
UNKNOWN = frozenset({"?", "NA", "N/A", "n/a", "#N/A"})
MISSING = BLANK | UNKNOWN

_NUMBER = re.compile(r"(?i)[-+−]?(?:(?:\d++[.,]?\d*+|[.,]\d++)(?:e[-+]?\d++)?|inf|infinity|∞|nan)")
_DIGITS_AND_MARKS = re.compile(r"[-+−(]?[.,]?\d[-\d\s.,'°)]*+")
_THOUSANDS = re.compile(r"[-+−]?[1-9]\d{0,2}[.,]\d{3}")


def is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell))


def is_name(cell: str) -> bool:
    """Whether it could head a column. A badly written number could not, or its row would be lost."""
    return not (cell in MISSING or is_number(cell) or _DIGITS_AND_MARKS.fullmatch(cell))


def evidence_of(mark: str, cells: Iterable[str]) -> str | None:
    """A number with the mark, if there is one; by choice, one in which it cannot separate thousands."""
    evidence = None
    for cell in cells:
        if mark in cell and is_number(cell := cell.strip()):
            if not may_be_thousands(cell):
                return cell
            evidence = evidence or cell
    return evidence


def may_be_thousands(cell: str) -> bool:
    return bool(_THOUSANDS.fullmatch(cell))


def with_points(text: str) -> str:
    """For decimal commas. A point beside them may separate thousands, so it spoils its number."""
    return text.replace(".", ";").replace(",", ".")


def value(decimal_comma: bool, blank: float, cell: str) -> float:
    """Raises ValueError for text."""
    if decimal_comma:
        cell = with_points(cell)
    try:
        return float(cell)
    except ValueError:
        if (cell := cell.strip()) in MISSING:
            return blank if cell in BLANK else math.nan
        return float(cell.replace("−", "-").replace("∞", "inf"))
