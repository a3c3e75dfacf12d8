"""Reads a route back from its rows, in CSV or a workbook, or from a bare list of ids or names."""

from __future__ import annotations

import math
import re
import string
import unicodedata
from collections import defaultdict, deque
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
from fastnumbers import try_array
from numpy.typing import NDArray

from gpu_aco.errors import InputError
from gpu_aco.formats.choices import OpenReading
from gpu_aco.formats.tables.table import Table, parse_table
from gpu_aco.formats.text import decode, printable, quoted
from gpu_aco.formats.tours import tsplib_tours
from gpu_aco.formats.tours.own_columns import OwnColumns, columns_of
from gpu_aco.formats.tours.route_rows import added_headings, heading_key, swap_ends
from gpu_aco.formats.tours.spreadsheet import DIGITS, SHEET_NAME, as_text
from gpu_aco.formats.tours.tsplib_tours import Route, visiting
from gpu_aco.formats.tsplib.numbers import node_ids
from gpu_aco.problem.metrics import Floats, Ints
from gpu_aco.problem.strokes import Strokes

if TYPE_CHECKING:
    from gpu_aco.formats.loaded import Loaded

type Key = tuple[str, ...]


def parse_route(data: bytes, text: str, loaded: Loaded) -> Route:
    """`text` is `data` with any letters outside UTF-8 replaced, which is enough to read a list of numbers."""
    if "stop_number" not in text[: text.find("\n")]:
        try:
            return tsplib_tours.parse_route(text, loaded.problem)
        except InputError:
            if _is_list_of_ids(text, loaded):
                raise
    text, own = decode(data, loaded.encoding)[0], OwnColumns(loaded)
    if own.label_column is not None and text.strip().partition("\n")[0].strip() in (loaded.labels or ()):
        lines = {number: line for number, line in enumerate(text.split("\n"), 1) if line.strip()}
        names = Table.of([own.headings[own.label_column]], zip(lines.values(), strict=True))
        return _route(replace(names, lines=np.array(list(lines))), loaded, own)
    return _route(_with_header(parse_table(text, header=False), loaded, own), loaded, own)


def parse_workbook_route(data: bytes, loaded: Loaded) -> Route:
    from gpu_aco.formats.workbooks import parse_workbook

    try:
        saved = parse_workbook(data, header=True)
    except OpenReading:  # the user has added sheets
        saved = parse_workbook(data, SHEET_NAME, header=True)
    return _route(saved, loaded, OwnColumns(loaded))


def _is_list_of_ids(text: str, loaded: Loaded) -> bool:
    """Tells a faulty list of ids from rows. Rows start with a word, unless their table had no header."""
    first, _, rest = text.strip().partition("\n")
    if loaded.table and loaded.table.header is None and rest and re.search("[,;\t]", first):
        return False
    is_numbers = re.fullmatch(r"[-+\d\s.,;\[\]]*", first)
    return bool(is_numbers) and not (loaded.labels and first.strip() in loaded.labels)


def _with_header(saved: Table, loaded: Loaded, own: OwnColumns) -> Table:
    """Version 0.2.0 wrote no header for a table that had none."""
    headings = {heading_key(heading) for heading in (*own.headings, *added_headings(own).values())}
    known = sum(heading_key(cell) in headings for cell in saved.row(0))
    if loaded.table and loaded.table.header is None and 2 * known <= saved.width:
        return replace(saved, header=tuple(own.headings[: saved.width]))
    return saved.headed()


def _route(saved: Table, loaded: Loaded, own: OwnColumns) -> Route:
    problem, cells = loaded.problem, columns_of(saved, range(len(saved)))
    by_heading: defaultdict[str, deque[list[str]]] = defaultdict(deque)
    for heading, column in zip(saved.header or (), cells, strict=False):
        by_heading[heading_key(heading)].append(column)

    def newest(name: str) -> list[str]:
        """An added column, or an empty list. Beside a user's column of its name, it ends in _2."""
        family = (each for key, each in by_heading.items() if key.rstrip(string.digits) == heading_key(name))
        return next((each[-1] for each in reversed(list(family)) if each), [])

    answers = newest("open_route")
    matches = (by_heading[heading_key(heading)] for heading in own.headings)
    columns = [each.popleft() if each else [] for each in matches]  # those of one name are taken in order
    stops = _stops(saved, newest("stop_number"))
    answered = [row for row, answer in enumerate(answers) if answer]
    says_open = _answers(saved, answers, answered, "open_route")
    if (is_open := bool(says_open.any())) and not says_open.all():
        raise InputError("the column open_route says both yes and no; give every stop the same answer")
    if not own.of_strokes:
        return Route(visiting(_rows(saved, columns, stops, loaded, own), problem), is_open)
    backwards = _answers(saved, newest("reversed"), range(len(saved)), "reversed")
    if all(columns[axis] for axis in own.axes):
        swap_ends(columns, own.axes, backwards)
    strokes = Strokes(_rows(saved, columns, stops, loaded, own), backwards[stops], 0, 0)
    return Route(visiting(strokes.ends, problem), is_open)


def _stops(saved: Table, numbers: list[str]) -> list[int]:
    """The rows that are stops. A row without a stop number is only passed through."""
    if not numbers:
        return list(range(len(saved)))
    stops = [row for row, number in enumerate(numbers) if number]
    values = _numbers(saved, numbers, stops, "a stop number")
    if (falls := np.flatnonzero(np.diff(values) <= 0)).size:
        raise InputError(
            f"{saved.row_word} {saved.lines[stops[falls[0] + 1]]}: the stop numbers do not rise; sort the "
            "rows by stop_number, or delete that column to visit the rows in their present order"
        )
    return stops


def _numbers(saved: Table, cells: list[str], rows: list[int], what: str) -> Floats:
    values = try_array([cells[row].replace(",", ".") for row in rows], on_fail=math.nan)
    if (faulty := np.flatnonzero(np.isnan(values))).size:
        raise InputError(
            f"{saved.row_word} {saved.lines[rows[faulty[0]]]}: {quoted(cells[rows[faulty[0]]])} is not {what}"
        )
    return values


def _answers(saved: Table, cells: list[str], rows: Sequence[int], name: str) -> NDArray[np.bool_]:
    """A column of yes and no. A missing column or an empty cell is a no."""
    texts = [cells[row].casefold() for row in rows] if cells else [""] * len(rows)
    if odd := set(texts) - {"yes", "no", ""}:
        row = rows[min(map(texts.index, odd))]
        raise InputError(
            f"{saved.row_word} {saved.lines[row]}: {name} must be yes or no, not {quoted(cells[row])}"
        )
    return np.array([text == "yes" for text in texts], bool)


def _rows(saved: Table, columns: list[list[str]], stops: list[int], loaded: Loaded, own: OwnColumns) -> Ints:
    """Finds each stop among the problem's rows: by its id, else by its name, else by all its cells."""
    if own.id_column is not None and columns[own.id_column] and not own.of_strokes:
        return loaded.problem.index_of(node_ids(_numbers(saved, columns[own.id_column], stops, "an id")))
    known = own.cells(np.arange(own.rows))
    everything = range(len(columns))
    names = [column for column in (own.id_column, own.label_column) if column is not None and columns[column]]
    for key in (names[:1], [*names, *own.axes], everything):
        if key and all(columns[column] for column in key):
            rows = _keys(known, key, own)
            if key is everything or len(set(rows)) == len(rows):
                return _matched(saved, _keys(columns, key, own), stops, rows)
    missing = next(heading for heading, column in zip(own.headings, columns, strict=True) if not column)
    raise InputError(
        f"this is not a list of ids or names, and as a table it lacks the column {quoted(missing)}, "
        "which the problem has"
    )


def _matched(saved: Table, keys: list[Key], stops: list[int], rows: list[Key]) -> Ints:
    """Equal rows are the same place, so they may be taken in any order."""
    first: dict[Key, int] = {}
    following = list(range(len(rows)))
    for row, key in reversed(list(enumerate(rows))):
        following[row], first[key] = first.get(key, row), row
    found = []
    for stop in stops:
        if (match := first.get(keys[stop])) is None:
            cells = quoted(", ".join(saved.row(stop)))
            raise InputError(f"{saved.row_word} {saved.lines[stop]}: the problem has no row {cells}")
        found.append(match)
        first[keys[stop]] = following[match]
    return np.array(found, np.int64)


def _keys(columns: list[list[str]], key: Sequence[int], own: OwnColumns) -> list[Key]:
    """Rows in a form that stays the same when a spreadsheet respells their numbers."""
    spelled = (map(_text if column == own.label_column else _value, columns[column]) for column in key)
    return list(zip(*spelled, strict=True))


def _text(cell: str) -> str:
    return as_text(unicodedata.normalize("NFC", printable(cell)))


def _value(cell: str) -> str:
    try:
        return f"{float(cell.replace(',', '.')) + 0.0:.{DIGITS}g}"
    except ValueError:
        return _text(cell)
