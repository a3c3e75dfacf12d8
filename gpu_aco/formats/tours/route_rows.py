"""A route as rows: the user's own rows in visiting order, with the stop number, leg and running total."""

import unicodedata
from collections.abc import Sequence
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gpu_aco.formats.tables.columns import ADDED, ADDED_FOR_STROKES
from gpu_aco.formats.tours.itinerary import Itinerary
from gpu_aco.formats.tours.own_columns import OwnColumns
from gpu_aco.formats.tours.spreadsheet import csv_columns
from gpu_aco.problem.network import Walk

BLOCK_CELLS = 40_000  # written at a time: few enough for their strings to stay in the processor's cache


class RouteRows:
    """One row per stop or stroke. A walk through a network also has a row for each node that it passes."""

    def __init__(self, itinerary: Itinerary) -> None:
        self._itinerary, self.own = itinerary, OwnColumns(itinerary.loaded)
        self.added_headings = added_headings(self.own)
        self.headings = [*self.own.headings, *self.added_headings.values()]
        legs, strokes = itinerary.legs, itinerary.strokes
        totals: NDArray[Any] = np.cumsum(np.pad(legs, (0, len(itinerary.nodes) - len(legs))))
        # A running sum of floats drifts in its last digits.
        totals[max(len(legs) - 1, 0) :] = itinerary.length
        self.legs, self.totals = (legs[1::2], totals[1::2]) if strokes else (legs, totals)
        self._rows = strokes.order if strokes else itinerary.nodes
        self._numbers = itinerary.stop_numbers[: len(self._rows)]

    def __len__(self) -> int:
        return len(self._rows)

    def columns(self, first: int, last: int) -> list[list[str]]:
        """The text of the rows from `first` up to `last`, as one list per heading."""
        return [*self.own_cells(first, last), *self.added(first, last).values()]

    def own_cells(self, first: int, last: int) -> list[list[str]]:
        own, rows, walk, strokes = (
            self.own,
            self._rows[first:last],
            self._itinerary.walk,
            self._itinerary.strokes,
        )
        columns = own.cells(np.minimum(rows, own.rows - 1))
        if strokes:
            swap_ends(columns, own.axes, strokes.reversed[first:last])
        if walk:
            self._mark_passing(columns, walk, first)
        return columns

    def added(self, first: int, last: int) -> dict[str, list[str]]:
        """By the names in ADDED or ADDED_FOR_STROKES."""
        numbers, strokes = self._numbers[first:last].tolist(), self._itinerary.strokes
        legs = self._texts(self.legs[first:last])
        columns = {
            "stop_number": [str(number) if number else "" for number in numbers],
            "leg_to_next": legs + [""] * (len(numbers) - len(legs)),
            "running_total": self._texts(self.totals[first:last]),
            "open_route": ["yes" if self._itinerary.problem.open else "no"] * len(numbers),
        }
        if strokes:
            columns["reversed"] = np.where(strokes.reversed[first:last], "yes", "no").tolist()
            columns["stroke_length"] = self._texts(self._itinerary.legs[::2][first:last])
        return {name: columns[name] for name in self.added_headings}

    def _mark_passing(self, columns: list[list[str]], walk: Walk, first: int) -> None:
        """A node that is passed through keeps only its name and place, so that sums stay right."""
        own = self.own
        ids = (column for column, heading in enumerate(own.headings) if heading == "id")
        naming = {own.name_column, own.id_column, *ids, *own.axes}
        for at in np.flatnonzero(~walk.stops[first : first + len(columns[0])]).tolist():
            is_city = walk.nodes[first + at] < own.rows
            for column, cells in enumerate(columns):
                if not (is_city and column in naming):
                    cells[at] = ""
            if not is_city:
                columns[own.name_column][at] = str((walk.labels or walk.ids)[first + at])

    def _texts(self, lengths: NDArray[Any]) -> list[str]:
        whole = (lengths == np.rint(lengths)).all() and np.abs(lengths).max(initial=0) < 2**63
        text = ("%d " if whole else "%.10g ") * len(lengths) % tuple(lengths.tolist())
        return (text.replace(".", ",") if self.own.decimal_comma else text).split()


def added_headings(own: OwnColumns) -> dict[str, str]:
    """The heading of each added column. If the user has a column of that name, ours ends in _2, _3, ..."""
    taken = set(map(heading_key, own.headings))

    def free(name: str) -> str:
        return next(each for n in count(1) if heading_key(each := name + f"_{n}" * (n > 1)) not in taken)

    return {name: free(name) for name in (ADDED_FOR_STROKES if own.of_strokes else ADDED)}


def heading_key(heading: str) -> str:
    """The same for `Stop Number` as for `stop_number`."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFC", heading).casefold()))


def swap_ends(columns: list[list[str]], axes: Sequence[int], reversed: NDArray[np.bool_]) -> None:
    """Exchanges the coordinates of the two ends, in the rows of reversed strokes."""
    half = len(axes) // 2
    for start, end in zip(axes[:half], axes[half:], strict=False):
        for at in np.flatnonzero(reversed).tolist():
            columns[start][at], columns[end][at] = columns[end][at], columns[start][at]


def csv_file(itinerary: Itinerary) -> bytes:
    """With the input's semicolons, if it had them, so that the same spreadsheet opens the route."""
    table = itinerary.loaded.table
    return _delimited(itinerary, ";" if table and table.separator == ";" else ",")


def tsv_file(itinerary: Itinerary) -> bytes:
    return _delimited(itinerary, "\t")


def _delimited(itinerary: Itinerary, separator: str) -> bytes:
    rows = RouteRows(itinerary)
    step = BLOCK_CELLS // len(rows.headings) + 1
    blocks = [csv_columns([[heading] for heading in rows.headings], separator)]
    blocks += (
        csv_columns(rows.columns(first, first + step), separator) for first in range(0, len(rows), step)
    )
    return "".join(blocks).encode(itinerary.loaded.encoding or "utf_8", errors="replace")
