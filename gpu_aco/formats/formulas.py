"""Finds the formulas in an .xlsx file that were never calculated. Calamine does not tell them from values.

A spreadsheet program saves each formula with its result. Libraries cannot: openpyxl saves none, and
XlsxWriter saves 0 and marks the workbook to be calculated when it is opened.
"""

import io
import re
from functools import reduce
from pathlib import PurePosixPath
from xml.etree import ElementTree

from gpu_aco.errors import InputError
from gpu_aco.formats.text import printable

_FORMULA = re.compile(rb"[<:]f[\s/>]")
_REFERENCE = re.compile(r"([A-Z]{1,3})\d{1,9}")


def uncalculated(members: dict[str, bytes], sheet: str) -> dict[int, str]:
    """By column from 0, the first such cell of the sheet, such as B3. Empty for other kinds of workbook."""
    if not {"xl/workbook.xml", "xl/_rels/workbook.xml.rels"} <= members.keys():
        return {}
    try:
        book = ElementTree.fromstring(members["xl/workbook.xml"])
        cells = _xml_of(sheet, book, members)
        settings = book.iterfind("{*}calcPr")
        marked = any(each.get("fullCalcOnLoad") in ("1", "true") for each in settings)
        return _without_results(cells, marked) if _FORMULA.search(cells) else {}
    except (ElementTree.ParseError, ValueError, LookupError) as error:
        raise InputError(f"the workbook cannot be read: {printable(str(error))}") from None


def _xml_of(sheet: str, book: ElementTree.Element, members: dict[str, bytes]) -> bytes:
    entries = (each.attrib for each in book.iterfind("{*}sheets/{*}sheet") if each.get("name") == sheet)
    keys = [value for entry in entries for name, value in entry.items() if name.endswith("}id")]
    for link in ElementTree.fromstring(members["xl/_rels/workbook.xml.rels"]):
        if link.get("Id") in keys:
            return members.get(str(PurePosixPath("/xl", link.get("Target", ""))).lstrip("/"), b"")
    return b""


def _without_results(xml: bytes, marked: bool) -> dict[int, str]:
    """In a `marked` workbook, a result of 0 is a placeholder unless some formula has another result."""
    missing: dict[int, str] = {}
    zeros: dict[int, str] = {}
    line = 0
    for _, row in ElementTree.iterparse(io.BytesIO(xml)):
        if not row.tag.endswith("}row"):
            continue
        line, column, prefix = int(row.get("r", line + 1)), -1, row.tag.removesuffix("row")
        for cell in row:
            # A cell without a reference follows the one before it.
            reference = _REFERENCE.fullmatch(cell.get("r", ""))
            column = _column(reference[1]) if reference else column + 1
            if cell.find(prefix + "f") is None:
                continue
            name = reference[0] if reference else f"{column + 1} of row {line}"
            result = cell.findtext(prefix + "v")
            if result is None or not (result or cell.get("t") == "str"):  # an empty text is a result
                missing.setdefault(column, name)
            elif result == "0":
                zeros.setdefault(column, name)
            else:
                marked = False
        row.clear()
    return zeros | missing if marked else missing


def _column(letters: str) -> int:
    return reduce(lambda number, letter: 26 * number + ord(letter) - ord("A") + 1, letters, 0) - 1
