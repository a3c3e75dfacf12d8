"""A sheet of an Excel or OpenDocument workbook as a table."""

import io
from contextlib import suppress
from typing import Any

import numpy as np
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum

from gpu_aco.errors import InputError
from gpu_aco.formats import formulas
from gpu_aco.formats.choices import picked
from gpu_aco.formats.graphs.graph import Found
from gpu_aco.formats.loaded import Loaded
from gpu_aco.formats.options import Reading
from gpu_aco.formats.tables import columns, layout, rules
from gpu_aco.formats.tables.cells import is_number
from gpu_aco.formats.tables.records import SAMPLE_LINES, record_of
from gpu_aco.formats.tables.table import Table
from gpu_aco.formats.text import printable, quoted
from gpu_aco.memory import require_host

CELL_BYTES = 100  # as a Python object, and then as text


def read(data: bytes, members: dict[str, bytes], name: str, reading: Reading) -> Found:
    """`members` are the files in the workbook, if it is a zip archive."""
    table, cells = _parsed(data, reading.sheet)
    if not (lacking := formulas.uncalculated(members, cells.name)):
        return rules.read(table, name, reading)
    # Such a cell would forbid an edge or lose a stop. It is harmless only in a further column of stops.
    with suppress(InputError):
        found = rules.read(table, name, reading)
        if used := _columns_of_stops(found, reading):
            left = (cells.start or (0, 0))[1]
            if not (lacking := {at: cell for at, cell in lacking.items() if at - left in used}):
                return found
    raise InputError(
        f"cell {next(iter(lacking.values()))} holds a formula that was never calculated; "
        "open the workbook in a spreadsheet program, recalculate it and save it"
    )


def _columns_of_stops(found: Found, reading: Reading) -> set[int | None]:
    """The columns that can affect a headed table of stops. Empty for any other table."""
    if not isinstance(found, Loaded) or not (found.table and found.table.header):
        return set()
    if (found.problem.points is None and not found.axes) or (reading.metric and not reading.columns):
        return set()
    heights = columns.mentioning("z", found.table.header)  # one with no numbers is not among the axes
    return {*found.axes, *heights, found.id_column, found.label_column}


def parse_workbook(data: bytes, sheet: str | None = None, header: bool | None = None) -> Table:
    """`sheet` is needed if more than one holds numbers. A formula gives the value that was saved with it."""
    return _parsed(data, sheet)[0].headed(header)


def _parsed(data: bytes, sheet: str | None) -> tuple[Table, CalamineSheet]:
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        titles = [each.name for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
        each = (book.get_sheet_by_name(title, load_merged_cells=False) for title in titles)
        sheets = {cells.name: cells for cells in each if cells.height}
        require_host(CELL_BYTES * sum(cells.height * cells.width for cells in sheets.values()))
        numeric = [
            title
            for title, cells in sheets.items()
            if any(map(_has_number, cells.to_python(nrows=SAMPLE_LINES)))
        ]
        cells = sheets[picked("sheet", sheet, sheets if sheet or not numeric else numeric, "sheet")]
        # An error such as #N/A would otherwise be an empty cell, which forbids an edge.
        records = list(map(record_of, cells.to_python(preserve_errors=True)))
    except CalamineError as error:
        raise InputError(f"the workbook cannot be read: {printable(str(error))}") from None
    lines = np.arange(len(records)) + 1 + (cells.start or (0, 0))[0]
    width, records, lines, passed = layout.body(records, lines)
    passed += tuple(f"the sheet {quoted(title)}" for title in sheets if title != cells.name)
    return Table(None, width, records, lines, passed_over=passed, row_word="row"), cells


def _has_number(row: list[Any]) -> bool:
    return any(is_number(str(cell)) for cell in row)
