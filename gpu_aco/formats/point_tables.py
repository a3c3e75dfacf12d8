"""A table with a row a city."""

import re
from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from gpu_aco.errors import InputError
from gpu_aco.formats import columns, matrices
from gpu_aco.formats.columns import Roles
from gpu_aco.formats.loaded import Loaded
from gpu_aco.formats.numbers import are_ids
from gpu_aco.formats.table import Table
from gpu_aco.problem import Metric, Problem
from gpu_aco.problem.metrics import Floats, Ints
from gpu_aco.problem.problem import Distances

_TOTAL = re.compile(r"(?i)\b(totals?|sum|summe|somme|gesamt)\b")


def to_loaded(
    table: Table, name: str, option: str | Sequence[str | int] | None, distances: Distances | None
) -> Loaded:
    header = table.header or ()
    roles = columns.by_option(option, header, table.width, table.numeric) if option else {}
    if not columns.axes_of(roles):
        roles = columns.by_heading(header, table.numeric) | roles
    if not columns.axes_of(roles):
        roles = _by_position(table, roles)
    roles = _with_names(table, roles)
    axes = tuple(roles[axis] for axis in columns.axes_of(roles))
    ids = _ids(table, roles["id"]) if "id" in roles else None
    metric = Metric.GREAT_CIRCLE if "lat" in roles else None
    problem = Problem.from_points(_points(table, axes), metric, name=name, ids=ids, distances=distances)
    if ids is None:  # an id that is text is the best label
        return Loaded(problem, table, axes, None, roles.get("id", roles.get("label")))
    return Loaded(problem, table, axes, roles["id"], roles.get("label"))


def _with_names(table: Table, roles: Roles) -> Roles:
    """Adds the id and the label, out of the columns that are left."""
    header, roles = table.header or (), dict(roles)
    free = [column for column in range(table.width) if column not in roles.values()]
    texts = [column for column in free if column not in table.numeric and table.row(0)[column]]
    if "id" not in roles:
        named = [column for column in columns.called("id", header) if column in free]
        maybe = named or [column for column in free if _is_key(table, column)]
        roles |= {"id": maybe[0]} if maybe else {}
    named = [column for column in columns.mentioning("label", header) if column in texts]
    labels = [column for column in named + texts if column != roles.get("id")]
    return {"label": labels[0]} | roles if labels else roles


def _is_key(table: Table, column: int) -> bool:
    """Whether it holds distinct ids, and is an unnamed first column or has `id` in its heading."""
    heading = table.header[column] if table.header else ""
    if column not in table.numeric or not (
        columns.mentioning("id", [heading]) or (column == 0 and not heading)
    ):
        return False
    numbers = _whole_numbers(table, column)
    return numbers is not None and bool(np.diff(np.sort(numbers)).all())


def _by_position(table: Table, roles: Roles) -> Roles:
    """Two or three columns of numbers, apart from an id, where that leaves no doubt."""
    header = table.header or ()
    taken = {*roles.values(), *columns.called("id", header)}
    free = [column for column in table.numeric if column not in taken]
    if len(table) <= len(free) <= 4 and matrices.looks_square(table.numbers(free[-len(table) :])):
        raise InputError(f"this looks like a table of distances; give --matrix, or {columns.advice(header)}")
    if len(free) in (3, 4) and taken.isdisjoint(table.numeric):
        numbers = table.numbers(free)
        whole = [are_ids(values) for values in numbers.T]
        counters = [at for at, values in enumerate(numbers.T) if whole[at] and _counts(values)]
        rising = (np.diff(numbers[:, 0]) > 0).all()
        if counters or (whole[0] and (rising or not any(whole[1:]))):
            roles = {"id": free.pop(counters[0] if counters else 0)} | roles
        elif whole[0]:
            raise InputError(f"column {table.name(free[0])} may hold ids or x; {columns.advice(header)}")
    if len(free) == 2 or (len(free) == 3 and not header):
        return dict(zip("xyz", free, strict=False)) | roles
    square = "give --matrix for distances, or " if len(free) > 2 and abs(len(table) - len(free)) <= 1 else ""
    found = f"{len(free)} column{'s' * (len(free) != 1)} of numbers"
    raise InputError(
        f"no heading says x and y or lat and lon, and there are {found}; {square}{columns.advice(header)}"
    )


def _counts(ids: Floats) -> bool:
    """Whether they number the rows from 0 or 1, in any order."""
    return bool(ids.min() <= 1 and (np.diff(np.sort(ids)) == 1).all())


def _whole_numbers(table: Table, column: int) -> Ints | None:
    with suppress(InputError):
        if column in table.numeric and are_ids(numbers := table.numbers([column])[:, 0]):
            return numbers.astype(np.int64)
    return None


def _ids(table: Table, column: int) -> Ints | None:
    """None unless all are whole numbers."""
    if (ids := _whole_numbers(table, column)) is not None:
        order = np.argsort(ids, kind="stable")
        if (repeats := order[1:][np.diff(ids[order]) == 0]).size:
            advice = f"if these are not ids, give --columns label={column + 1}"
            raise table.fault(int(repeats.min()), column, f"is given twice; {advice}")
    return ids


def _points(table: Table, axes: tuple[int, ...]) -> Floats:
    points = table.numbers(axes)
    if not (finite := np.isfinite(points)).all():
        row, axis = np.argwhere(~finite)[0]
        raise table.fault(row, axes[axis], "is not a finite number; every row needs its coordinates")
    if _TOTAL.search(table.records[-1]) and np.isclose(points[:-1].sum(axis=0), points[-1], rtol=1e-3).any():
        raise InputError(f"line {table.lines[-1]} is a total, not a place; remove it")
    return points
