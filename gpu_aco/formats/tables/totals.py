"""Refuses a table of stops in which a row holds a total, a subtotal or an average."""

import re
from itertools import pairwise

import numpy as np

from gpu_aco.formats.tables.cells import SUMMARY, is_name
from gpu_aco.formats.tables.records import GAP
from gpu_aco.formats.tables.table import Table
from gpu_aco.problem.metrics import Floats

LAST_ROWS = 3  # among which one may be a total or an average
FIRST_ROWS = 5_000  # among which a table with subtotals has one; they are searched in a few milliseconds
ROW_LETTERS = 200  # within which such a row has its name
ROUNDING = 1e-3  # the share by which a saved total may differ from the sum of its rows

_SUBTOTAL = re.compile(r"\b(?:sub[- ]?totals?|zwischensumme|teilergebnis|sous-total)\b")
_MENTION = re.compile(
    r"gesamt|(?:total[es]?|\bsum|summe|somme|ergebnis|average|avg|\bmean|mittelwert|moyenne)\b"
)
_LETTER = re.compile(r"[^\W\d]")


def check_last_rows(table: Table, axes: tuple[int, ...]) -> None:
    for row in range(max(2, len(table) - LAST_ROWS), len(table)):
        _check_name(table, row, axes)


def check_sums(table: Table, points: Floats, axes: tuple[int, ...]) -> None:
    if len(table) <= 3:
        return
    if not table.row(-1)[0] and np.allclose(points[:-1].sum(0), points[-1], ROUNDING):
        raise table.fault(-1, axes[0], "is the total of the rows above; remove the row")
    if any(np.allclose(of(points[1:], 0), points[0], ROUNDING) for of in (np.sum, np.mean)):
        _check_name(table, 0, axes)
    _check_subtotals(table, points[:FIRST_ROWS], axes)


def _check_subtotals(table: Table, points: Floats, axes: tuple[int, ...]) -> None:
    """A word alone proves little, since Total also names petrol stations. The numbers must add up as well."""
    texts = [record[:ROW_LETTERS].lower() for record in table.records[: len(points)]]
    unnamed = {row for row, text in enumerate(texts) if text.startswith(GAP) and not _LETTER.search(text)}
    suspects = [row for row, text in enumerate(texts) if row in unnamed or _MENTION.search(text)]
    advice = "remove the subtotal rows, or rename the place"
    unit = _last_digit(points) if suspects else 0.0
    for (before, row), (_, after) in pairwise(pairwise([-1, *suspects, len(points)])):
        if _SUBTOTAL.search(texts[row]):
            at, name = _name_of(table, row)
            if _SUBTOTAL.search(name.lower()):  # in a later cell, it may be a note on an order
                raise table.fault(row, at, f"marks a subtotal; {advice}")
        groups = {"above": points[before + 1 : row][::-1], "below": points[row + 1 : after]}
        named = row not in unnamed
        for side, group in groups.items():
            if len(group) < 2 or not (named or side == "above"):
                continue
            if (np.abs(group.cumsum(0)[1:] - points[row]) <= ROUNDING * np.abs(points[row])).all(1).any():
                raise table.fault(row, axes[0], f"is the total of rows {side}; {advice}")
            if named and np.ptp(group, 0).any() and np.allclose(group.mean(0), points[row], 1e-8, unit / 2):
                raise table.fault(row, axes[0], f"is the average of rows {side}; {advice}")


def _last_digit(points: Floats) -> float:
    """The value of the last decimal place that the numbers were saved with, or 0 if they were not rounded."""
    return next((10.0**-places for places in range(9) if (points.round(places) == points).all()), 0.0)


def _name_of(table: Table, row: int) -> tuple[int, str]:
    """The column and the text of the row's first cell that could be a name."""
    return next(((at, cell) for at, cell in enumerate(table.row(row)) if is_name(cell)), (0, ""))


def _check_name(table: Table, row: int, axes: tuple[int, ...]) -> None:
    at, word = _name_of(table, row)
    if not SUMMARY.fullmatch(word) or table.texts(at).count(word) > 1:
        return
    # Max and Min are also people's names. A row of extremes repeats a number of another row in every column.
    if word in ("Max", "Min") and len(axes) != 1:
        numbers = table.numbers(axes, small=True) if axes else None
        if numbers is None or ((numbers == numbers[row]).sum(axis=0) == 1).all():
            return
    raise table.fault(row, at, "marks a total or summary; remove the row, or rename the place")
