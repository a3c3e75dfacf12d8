"""A table of text and numbers, as spreadsheets save it and people type it. Knows nothing of cities."""

import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain, repeat
from operator import itemgetter
from typing import Any

import numpy as np
from fastnumbers import try_array

from gpu_aco.errors import InputError
from gpu_aco.formats import integers
from gpu_aco.formats.tables import cells, layout
from gpu_aco.formats.tables.records import BREAK, GAP, cells_of, find_separator, record_of, split
from gpu_aco.formats.text import listed, quoted
from gpu_aco.formats.tsplib.numbers import are_ids
from gpu_aco.problem.metrics import Floats, Ints

SAMPLE_CELLS = 2_000  # that tell columns of numbers from columns of text, in a few milliseconds
PIECE_CELLS = 10_000  # split at a time: few enough for their strings to stay in the processor's cache

# Above the table: Excel's line that names the separator, and remarks, of which the last may be a header.
_PREAMBLE = re.compile(r'(?i)(?:[\s\ufeff]*+"?sep=(?P<sep>[^\w\n"])"?\W*?\n)?(?:\s*+#(?P<remark> .*|)\n)*+')


@dataclass(frozen=True, eq=False)
class Table:
    """Rows and columns count from 0. Cells are given without the spaces around them."""

    header: tuple[str, ...] | None
    width: int
    records: list[str]  # one per row: see `records.py`
    lines: Ints  # the line of the file on which each row starts
    separator: str = ","
    encoding: str = "utf_8"
    passed_over: tuple[str, ...] = ()  # for the user: each part of the input that is not in the table
    row_word: str = "line"  # what `lines` counts
    _parsed: dict[bool, Floats] = field(default_factory=dict, init=False)  # by whether commas are decimal

    @classmethod
    def of(cls, header: Sequence[Any], rows: Iterable[Iterable[Any]], encoding: str = "utf_8") -> "Table":
        records = list(map(record_of, rows))
        return cls(tuple(map(str, header)), len(header), records, np.arange(len(records)) + 2, ",", encoding)

    def __len__(self) -> int:
        return len(self.records)

    def names(self, columns: Sequence[int]) -> str:
        """For a message: their headings, or their numbers from 1."""
        each = (quoted(self.header[at]) if self.header and self.header[at] else str(at + 1) for at in columns)
        return f"column{'s' * (len(columns) > 1)} {listed(each)}"

    def row(self, row: int) -> list[str]:
        return cells_of(self.records[row])

    def texts(self, column: int) -> list[str]:
        return [cell.strip().replace(BREAK, "\n") for cell in self._cells([column])]

    def numbers(self, columns: Sequence[int], blank: float = math.nan, small: bool = False) -> Floats:
        """(rows, columns), with `blank` for an empty cell and NaN for `?` or `NA`. Other text is refused.

        `small` says that they are below a thousand, as degrees are, so that 1,234 and 1.234 are fractions.
        """
        semicolons = self.separator == ";"  # spreadsheets use them where the comma is the decimal mark
        comma = semicolons and "," in self.records[-1]
        if faulty := np.isnan(values := self._plain(comma).take(columns, axis=1)).any():
            comma = self._has_mark(",", columns, in_doubt=not (semicolons or small))
            values = self._plain(comma).take(columns, axis=1)
        for row in np.flatnonzero(np.isnan(values).any(axis=1)).tolist() if faulty else ():
            texts = self.row(row)
            for at in np.flatnonzero(np.isnan(values[row])).tolist():
                try:
                    values[row, at] = cells.value(comma, blank, texts[columns[at]])
                except ValueError:
                    marks = re.fullmatch(r"[-+]?\d[\d\s.,']*", texts[columns[at]])
                    advice = "; use one decimal mark throughout, and no thousands separator" if marks else ""
                    raise self.fault(row, columns[at], f"is not a number{advice}") from None
        if semicolons and not (comma or small):
            self._has_mark(".", columns, in_doubt=True)
        return values

    def whole_numbers(self, column: int) -> Ints | None:
        """None unless every cell could be an id."""
        if column not in self.numeric:
            return None
        numbers = self._plain(next(iter(self._parsed), False))[:, column]
        return numbers.astype(np.int64) if are_ids(numbers) else None

    @cached_property
    def numeric(self) -> list[int]:
        """The columns in which numbers are not outnumbered by names, in the first rows."""
        sample = zip(*map(cells_of, self.records[: SAMPLE_CELLS // self.width + 2]), strict=True)
        tallies = ((sum(map(cells.is_number, texts)), sum(map(cells.is_name, texts))) for texts in sample)
        return [column for column, (numbers, names) in enumerate(tallies) if numbers >= max(1, names)]

    def fault(self, row: int, column: int, what: str) -> InputError:
        cell = quoted(text) if (text := self.row(row)[column]) else "the empty cell"
        return InputError(f"{self.row_word} {self.lines[row]}: {cell} in {self.names([column])} {what}")

    def described(self, uses: Mapping[str, Sequence[int | None]]) -> str:
        """One line that says what each column is used for, if anything, and what was passed over."""
        unused = sorted(set(range(self.width)).difference(*uses.values()))
        taken = {use: [at for at in columns if at is not None] for use, columns in uses.items() if use}
        parts = [f"{use} {self.names(ats)}" for use, ats in (taken | {"not used:": unused}).items() if ats]
        return "; ".join(parts + [f"passed over: {listed(self.passed_over)}"] * bool(self.passed_over))

    def headed(self, header: bool | None = True) -> "Table":
        """With the first row as the header. None takes it only if it holds names and nothing else."""
        if not (header or (header is None and layout.is_header(self.row(0)))):
            return self
        if len(self) == 1:
            raise InputError(f"there are no rows below the header on line {self.lines[0]}")
        return replace(self, header=tuple(self.row(0)), records=self.records[1:], lines=self.lines[1:])

    def _plain(self, comma: bool) -> Floats:
        """Every cell, with NaN for one that needs `cells.value`. NumPy's parser is slow on 17 digits."""
        if comma not in self._parsed:
            numbers, rows = np.empty((len(self), self.width)), PIECE_CELLS // self.width + 1
            for start in range(0, len(self), rows):
                text = GAP.join(self.records[start : start + rows])
                piece = numbers[start : start + rows].reshape(-1)
                whole = integers.parse(text.encode(errors="replace"), GAP.encode())
                if whole is not None and len(whole) == len(piece):  # an empty cell makes them fewer
                    piece[:] = whole
                else:
                    try_array(
                        (cells.with_points(text) if comma else text).split(GAP), piece, on_fail=math.nan
                    )
            self._parsed[comma] = numbers
        return self._parsed[comma]

    def _cells(self, columns: Sequence[int]) -> Iterator[str]:
        cuts = repeat(max(columns) + 1)  # the rest of a wide row stays whole
        picked = map(itemgetter(*columns), map(str.split, self.records, repeat(GAP), cuts))
        return chain.from_iterable(picked) if len(columns) > 1 else picked

    def _has_mark(self, mark: str, columns: Sequence[int], in_doubt: bool) -> bool:
        """Whether a number has this decimal mark. `in_doubt` refuses it if all such may be thousands."""
        doubtful = None
        for at, cell in enumerate(
            self._cells(columns) if columns and any(mark in r for r in self.records) else ()
        ):
            if mark in cell and cells.is_number(cell := cell.strip()):
                if not (in_doubt and cells.THOUSANDS.fullmatch(cell)):
                    return True
                doubtful = doubtful or divmod(at, len(columns))
        if doubtful:
            advice = "remove thousands separators, or add a 0 to one fraction"
            raise self.fault(
                doubtful[0], columns[doubtful[1]], f"may be a fraction or in the thousands; {advice}"
            )
        return False


def parse_table(text: str, encoding: str = "utf_8", header: bool | None = None) -> Table:
    preamble = _PREAMBLE.match(text)
    assert preamble
    text, above = text[preamble.end() :], preamble[0].count("\n")
    separator = preamble["sep"] or find_separator(text)
    if separator == " " and (first := re.search(r"(?m)^[ \t]*+[-+.]?\d.*", text)):
        # Remarks and TSPLIB's EOF may follow the first row of numbers. Above it, `#` may head a column.
        text = text[: first.end()] + re.sub(r"\n(?:#(?: .*)?|EOF)(?![^\n])", "\n", text[first.end() :])
    width, records, lines, passed = layout.body(*split(text, separator, above + 1))
    names = re.findall(r'[^\s,;|"]+', remark := preamble["remark"] or "")
    names = names if len(names) == width else cells_of(remark.replace(separator, GAP))
    if len(names) == width and layout.is_header(names) and not layout.is_header(cells_of(records[0])):
        records, lines = [GAP.join(names), *records], np.r_[above, lines]  # as numpy.savetxt writes a header
    elif len(names) == width and any(map(cells.is_number, names)):
        passed = (f"the remark {quoted('#' + remark)}", *passed)  # it may be a row, such as a stop called # 1
    return Table(None, width, records, lines, separator, encoding, passed).headed(header)
