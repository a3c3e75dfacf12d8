"""A formula that was never calculated is refused wherever it would change the problem."""

import io
import zipfile

import openpyxl
import pytest

from gpu_aco import InputError, formats

NO_RESULT = "<f>1+1</f><v />"
MATRIX = [[None, "A", "B", "C"], ["A", 0, 3, 4], ["B", 3, 0, "=1+1"], ["C", 4, 5, 0]]
STOPS = [["name", "x", "y", "link"], ["A", 0, 0, "=1+1"], ["B", 30, 0, "=1+1"], ["C", 30, 40, "=1+1"]]


def read(rows, *edits, left=0, other_sheet=(), **options):
    """Saves the rows with openpyxl. Each edit replaces a text in the XML, to imitate another program."""
    book = openpyxl.Workbook()
    for row in other_sheet:
        book.active.append(row)
    sheet = book.create_sheet("Data")
    for row in rows:
        sheet.append([None] * left + row)
    book.save(saved := io.BytesIO())
    with zipfile.ZipFile(saved) as archive, zipfile.ZipFile(edited := io.BytesIO(), "w") as copy:
        for member in archive.namelist():
            xml = archive.read(member).decode().replace("<v/>", "<v />").replace("<v></v>", "<v />")
            for old, new in edits:
                xml = xml.replace(old, new)
            copy.writestr(member, xml)
    return formats.parse(edited.getvalue(), "book.xlsx", **options).problem


@pytest.mark.parametrize(
    ("rows", "cell"),
    [
        (MATRIX, "D3"),
        ([[0, "=1+1", "=1+1"], ["=1+1", 0, "=1+1"], ["=1+1", "=1+1", 0]], "B1"),
        ([["from", "to", "km"], ["A", "B", 1], ["B", "C", "=1+1"], ["C", "A", 2]], "C3"),
        ([["from", "to", "km"], ["A", "B", "=1+1"], ["B", "C", "=1+1"], ["C", "A", "=1+1"]], "C2"),
        ([["x", "y"], [0, 0], ["=1+1", "=1+1"], [3, 4], [5, 1]], "A3"),
        ([["x", "y", "z"], [0, 0, "=1+1"], [3, 4, "=1+1"], [5, 1, "=1+1"]], "C2"),
    ],
)
@pytest.mark.parametrize("saved", [NO_RESULT, "<f>1+1</f>", "<f>1+1</f><v>0</v>"])
def test_a_formula_without_a_result_is_refused(rows, cell, saved):
    with pytest.raises(InputError, match=f"cell {cell} holds a formula that was never calculated"):
        read(rows, (NO_RESULT, saved))


def test_a_table_far_from_the_first_column():
    assert read(STOPS, left=27).tour_length([0, 1, 2]) == 120
    with pytest.raises(InputError, match="cell AC5 holds"):
        read([*STOPS, [None, "=1+1", "=1+1"]], left=27)


def test_saved_results_are_read():
    assert read(MATRIX, (NO_RESULT, "<f>1+1</f><v>2</v>")).matrix[1, 2] == 2
    calculated = (NO_RESULT, "<f>1-1</f><v>0</v>"), ('fullCalcOnLoad="1"', "")
    assert read(MATRIX, *calculated, zeros="free").matrix[1, 2] == 0
    empty_text = f'">{NO_RESULT}', '" t="str"><f>""</f><v></v>'
    assert read(MATRIX, empty_text).matrix[1, 2] == float("inf")


def test_formulas_that_are_not_used_do_no_harm():
    assert read(STOPS, other_sheet=MATRIX, sheet="Data").tour_length([0, 1, 2]) == 120
    assert read([["x", "y"], [0, 0], [3, 4]], other_sheet=[["Total", "=1+1"]]).cities == 2
