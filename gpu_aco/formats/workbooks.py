"""A sheet of an Excel or OpenDocument workbook as a table."""

import io
from typing import Any

import numpy as np
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum

from gpu_aco.errors import InputError
from gpu_aco.formats.choices import picked
from gpu_aco.formats.tables import layout
from gpu_aco.formats.tables.cells import is_number
from gpu_aco.formats.tables.records import SAMPLE_LINES, record_of
from gpu_aco.formats.tables.table import Table
from gpu_aco.formats.text import printable, quoted
from gpu_aco.memory import require_host

CELL_BYTES = 100  # as a Python object, and then as text


def parse_workbook(data: bytes, sheet: str | None = None, header: bool | None = None) -> Table:
    """`sheet` is needed if more than one holds numbers. A formula gives the value that was saved with it."""
    return parse_sheet(data, sheet)[0].headed(header)


def parse_sheet(data: bytes, sheet: str | None) -> tuple[Table, CalamineSheet]:
    """The table with no header yet, and the sheet that it came from."""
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
