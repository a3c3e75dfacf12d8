"""A table of distances from the row's city to the column's, with or without labels on either side."""

import re
from dataclasses import replace

import numpy as np

from gpu_aco.errors import InputError
from gpu_aco.formats.arrays import matrices
from gpu_aco.formats.choices import MATRIX, Choice, OpenReading
from gpu_aco.formats.loaded import Loaded
from gpu_aco.formats.options import Reading
from gpu_aco.formats.tables.cells import SUMMARY, is_name, is_number
from gpu_aco.formats.tables.records import GAP
from gpu_aco.formats.tables.table import Table
from gpu_aco.formats.text import require_matrix
from gpu_aco.problem import names

MOST_LABEL_COLUMNS = 8
_NO_CORNER = re.compile(r"(?i)\d|!|∞|^(inf|nan|#?n/?a|\?)$")  # a first cell that is a distance, sound or not


def read(rows: Table, name: str, reading: Reading) -> Loaded | None:
    """Without the `matrix` option, None unless both sides have the same names or the shape is a matrix's."""
    if reading.matrix and 1 in (len(rows), rows.width) and len(rows) != rows.width:
        return matrices.read(rows.numbers(range(rows.width)).ravel(), name, reading)
    rows = _without_totals(rows)
    table = rows.headed(_has_header(rows) if reading.header is None else reading.header)
    lead = table.width - len(table)  # the columns of labels
    across = list(table.header[lead:]) if table.header else []
    beside = [table.texts(column) for column in range(lead if lead <= MOST_LABEL_COLUMNS else 0)]
    same = [texts for texts in beside if 2 * len(set(texts) & set(across)) > len(table)]
    down = (same or beside or [[]])[-1]
    try:
        text_within = lead >= 0 and lead not in table.numeric and is_name(table.row(0)[lead])
        numbers_beside = lead > 1 and lead - 1 in table.numeric
        if len(beside) != lead or text_within or (numbers_beside and not same):
            raise _not_square(rows)
        labels, order = names.aligned(down, across) if down and across else (down or across, [])
        require_matrix(len(table) ** 2)
        weights = table.numbers(places := [lead + at for at in order or range(len(table))], blank=np.inf)
        numbered_once = bool(down) != bool(across) and all(map(is_number, labels))
        if numbered_once and not matrices.has_void_diagonal(weights):
            raise _not_square(rows)
    except InputError:
        if reading.matrix or same:
            raise
        return None
    if not (reading.matrix or same or matrices.decides_matrix(weights, [at + 1 for at in places])):
        return None
    loaded = matrices.read(weights, name, reading, labels, copy=False)
    own = loaded.table and replace(loaded.table, encoding=table.encoding)
    description = "; ".join(filter(None, [loaded.description, table.described({"": range(table.width)})]))
    return replace(loaded, table=own, description=description)


def _not_square(rows: Table) -> InputError:
    return InputError(f"a matrix is square, but this table has {len(rows)} rows and {rows.width} columns")


def _has_header(rows: Table) -> bool:
    corner, *across = rows.row(0)
    if not across or is_name(across[-1]) or len(rows) != rows.width or _NO_CORNER.search(corner):
        return any(map(is_name, across[-1:])) or len(rows) == rows.width + 1
    if is_name(corner) or rows.row(1)[1] != corner:
        return names.are_counting(across) or sorted(across) == sorted(rows.texts(0)[1:])
    if names.are_counting(across):  # with an empty diagonal, they look like the first city's distances
        ways = ("labels", True), ("distances", False)
        choices = [Choice(what, MATRIX.keywords | {"header": header}) for what, header in ways]
        raise OpenReading("the first row may hold labels or distances", choices)
    return False


def _without_totals(rows: Table) -> Table:
    """A pivot table ends with a row and a column of totals. A place of such a name is 0 from itself."""
    below, beside = (SUMMARY.fullmatch(cell) for cell in (rows.row(-1)[0], rows.row(0)[-1]))
    if not (below or beside) or min(len(rows), rows.width) < 3 or not rows.row(-1)[-1].strip("0.,-"):
        return rows
    records = [row.rpartition(GAP)[0] if beside else row for row in rows.records[: len(rows) - bool(below)]]
    notes = [f"the {side} {word[0]!r}" for side, word in (("row", below), ("column", beside)) if word]
    width, passed_over = rows.width - bool(beside), (*rows.passed_over, *notes)
    return replace(rows, width=width, records=records, passed_over=passed_over)
