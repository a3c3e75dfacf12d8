"""What a table's columns stand for, where neither their headings nor `--columns` say."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from gpu_aco.errors import InputError
from gpu_aco.formats import columns, matrices
from gpu_aco.formats.columns import Roles
from gpu_aco.formats.numbers import are_ids
from gpu_aco.formats.table import Table
from gpu_aco.problem.metrics import Floats, Ints

WIDEST = 4  # columns of numbers that can be told apart by position: an id, x, y and z


class Survey:
    """A table whose columns are each parsed once: that is most of the time that reading takes."""

    def __init__(self, table: Table) -> None:
        self.table, self.header = table, table.header or ()
        self._parsed: dict[int, Floats] = {}

    def numbers(self, wanted: Sequence[int]) -> Floats:
        if new := [column for column in wanted if column not in self._parsed]:
            self._parsed.update(zip(new, self.table.numbers(new).T, strict=True))
        return np.column_stack([self._parsed[column] for column in wanted])

    def ids(self, column: int) -> Ints | None:
        """None unless all are whole numbers."""
        with suppress(InputError):
            if column in self.table.numeric and are_ids(numbers := self.numbers([column])[:, 0]):
                return numbers.astype(np.int64)
        return None

    def with_axes(self, roles: Roles) -> Roles:
        """Adds two or three columns of numbers, and perhaps an id, where that leaves no doubt."""
        taken = {*roles.values(), *columns.called("id", self.header)}
        free = [column for column in self.table.numeric if column not in taken]
        rows, advice = len(self.table), columns.advice(self.header)
        if rows <= len(free) <= WIDEST and matrices.looks_square(self.numbers(free[-rows:])):
            raise InputError(f"this looks like a table of distances; give --matrix, or {advice}")
        if 2 < len(free) <= WIDEST and taken.isdisjoint(self.table.numeric):
            roles = self._id_among(free) | roles
            free = [column for column in free if column not in roles.values()]
        if len(free) == 2 or (len(free) == 3 and not self.header):
            return dict(zip("xyz", free, strict=False)) | roles
        if len(free) > 2 and abs(rows - len(free)) <= 1:
            advice = f"give --matrix for distances, or {advice}"
        found = "1 column holds" if len(free) == 1 else f"{len(free)} columns hold"
        raise InputError(f"no heading says x and y or lat and lon, and {found} numbers; {advice}")

    def with_names(self, roles: Roles) -> Roles:
        """Adds the id and the label, out of the columns that are left."""
        free = [column for column in range(self.table.width) if column not in roles.values()]
        if "id" not in roles:
            named = [column for column in columns.called("id", self.header) if column in free]
            if (column := next(iter(named or filter(self._is_key, free)), None)) is not None:
                roles = roles | {"id": column}
        filled = {column for column, cell in enumerate(self.table.row(0)) if cell}
        texts = filled.intersection(free).difference(self.table.numeric, roles.values())
        labels = [column for column in columns.mentioning("label", self.header) if column in texts]
        return {"label": min(labels or texts)} | roles if texts else roles

    def _id_among(self, free: list[int]) -> Roles:
        numbers = self.numbers(free).T
        whole = list(map(are_ids, numbers))
        for column, values, is_whole in zip(free, numbers, whole, strict=True):
            if is_whole and values.min() <= 1 and (np.diff(np.sort(values)) == 1).all():
                return {"id": column}
        if whole[0] and any(whole[1:]) and not (np.diff(numbers[0]) > 0).all():
            raise InputError(
                f"column {self.table.name(free[0])} may hold ids or x; {columns.advice(self.header)}"
            )
        return {"id": free[0]} if whole[0] else {}

    def _is_key(self, column: int) -> bool:
        """Whether it holds distinct ids, and is an unnamed first column or has `id` in its heading."""
        heading = self.header[column] if self.header else ""
        if not (columns.mentioning("id", [heading]) or (column == 0 and not heading)):
            return False
        return (ids := self.ids(column)) is not None and bool(np.diff(np.sort(ids)).all())
