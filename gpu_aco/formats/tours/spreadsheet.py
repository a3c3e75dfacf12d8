"""CSV that is safe to open in a spreadsheet: no cell runs as a formula."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

SHEET_NAME = "Route"
SHEET_ROWS = 1_048_575  # that Excel allows below a header
DIGITS = 15  # that a spreadsheet keeps of a number
FORMULA_SIGNS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")  # East Asian editions take the wide ones too

_SIGNED_NUMBER = r"[-+](?:[\d.,]++(?:[eE][-+]?\d++)?%?)?"
_HARMLESS = re.compile(_SIGNED_NUMBER)
_FORMULA_LINE = re.compile(rf"\n[^\S\n]*+(?=[{re.escape(''.join(FORMULA_SIGNS))}])(?!{_SIGNED_NUMBER}\n)")


def as_text(cell: str) -> str:
    """Puts an apostrophe before what would run as a formula. A signed number stays a number."""
    start = cell.lstrip()
    return f"'{cell}" if start.startswith(FORMULA_SIGNS) and not _HARMLESS.fullmatch(start) else cell


def csv_text(rows: Iterable[Iterable[str]], separator: str = ",") -> str:
    return _written((map(_safe, row) for row in rows), separator)


def csv_columns(columns: Sequence[Sequence[str]], separator: str) -> str:
    """`csv_text` by columns. That is several times as fast, since one search clears a whole column."""
    safe = [column if _is_safe(column) else map(_safe, column) for column in columns]
    return _written(zip(*safe, strict=True), separator)


def _written(rows: Iterable[Iterable[str]], separator: str) -> str:
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator="\n").writerows(rows)
    return text.getvalue()


def _safe(cell: str) -> str:
    """`csv` in Python 3.12.1 does not quote a carriage return, and a spreadsheet starts a new row there."""
    return as_text(cell).replace("\r\n", "\n").replace("\r", "\n")


def _is_safe(column: Sequence[str]) -> bool:
    text = "\n".join(["", *column, ""])
    if "\r" in text or text.count("\n") > len(column) + 1:
        return False
    return not (any(sign in text for sign in FORMULA_SIGNS) and _FORMULA_LINE.search(text))
