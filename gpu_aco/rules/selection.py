"""Finds the columns that a user, or a model, asks for."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from gpu_aco.errors import InputError
from gpu_aco.formats.text import quoted
from gpu_aco.rules.bits import Floats
from gpu_aco.rules.columns import Column
from gpu_aco.rules.model import RuleList
from gpu_aco.rules.notices import notice

type Names = Iterable[str | int] | str | int | None


def named(columns: Sequence[Column], name: str) -> list[Column]:
    """The columns of exactly this name, or else those that have it in any letter case."""
    exact = [column for column in columns if column.name == name]
    return exact or [column for column in columns if column.name.casefold() == name.strip().casefold()]


def find(columns: Sequence[Column], name: str | int) -> Column:
    """The one column with this name or index."""
    if isinstance(name, str):
        found = named(columns, name)
    else:
        found = [columns[name]] if -len(columns) <= name < len(columns) else []
    if len(found) > 1:
        raise InputError(f"{len(found)} columns are named {quoted(str(name))}; rename them")
    if not found:
        raise InputError(f"there is no column {quoted(str(name))}; {_listed(columns)}")
    return found[0]


def _listed(columns: Sequence[Column], most: int = 12) -> str:
    names = [quoted(column.name) for column in columns]
    return "the columns are " + ", ".join(
        names if len(names) <= most else [*names[: most - 1], "...", names[-1]]
    )


def declared(columns: Sequence[Column], categorical: Names, numeric: Names) -> list[Column]:
    """The columns, marked as categorical or numeric where the user said so."""
    kinds: dict[Column, bool] = {}
    for kind, names in ((True, categorical), (False, numeric)):
        for name in () if names is None else [names] if isinstance(names, str | int) else names:
            if kinds.setdefault(find(columns, name), kind) != kind:
                raise InputError(f"column {quoted(str(name))} cannot be both categorical and numeric")
    return [replace(column, categorical=kinds[column]) if column in kinds else column for column in columns]


def without_ids(columns: Sequence[Column]) -> list[Column]:
    kept = [column for column in columns if not column.is_id()] or list(columns)
    for column in sorted(set(columns) - set(kept), key=columns.index):
        notice(f"column {quoted(column.name)} looks like an id and is left out; declare it numeric to use it")
    return kept


def values_for(model: RuleList, columns: Sequence[Column]) -> Floats:
    """Only the columns that the rules test need be there, in any order."""
    values = np.full((len(model.attributes), len(columns[0].content)), np.nan)
    used = {place: model.attributes[place] for place in sorted(model.used)}
    if absent := [quoted(name) for name, _ in used.values() if not named(columns, name)]:
        raise InputError(
            f"the rules test columns that the data lacks: {', '.join(absent)}; {_listed(columns)}"
        )
    for place, attribute in used.items():
        column = find(columns, attribute.name)
        values[place] = attribute.values(column)
        if attribute.categories is not None and (unseen := np.flatnonzero(values[place] < 0)).size:
            notice(
                f"column {quoted(column.name)} has values that training did not, such as "
                f"{quoted(column.texts[unseen[0]])}, in {len(unseen):,} of {values.shape[1]:,} rows"
            )
    return values
