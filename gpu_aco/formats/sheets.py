"""The problem on a workbook's sheet, unless it depends on a formula that was never calculated."""

from contextlib import suppress

from gpu_aco.errors import InputError
from gpu_aco.formats import formulas, workbooks
from gpu_aco.formats.graphs.graph import Found
from gpu_aco.formats.loaded import Loaded
from gpu_aco.formats.options import Reading
from gpu_aco.formats.tables import columns, rules


def read(data: bytes, members: dict[str, bytes], name: str, reading: Reading) -> Found:
    """`members` are the files in the workbook, if it is a zip archive."""
    table, cells = workbooks.parse_sheet(data, reading.sheet)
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
