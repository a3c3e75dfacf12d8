"""A table with one row per city, or per stroke."""

from dataclasses import replace

import numpy as np

from gpu_aco.formats.arrays import shapes
from gpu_aco.formats.choices import Choice, OpenReading
from gpu_aco.formats.geo import degrees
from gpu_aco.formats.labels import Column
from gpu_aco.formats.loaded import Loaded
from gpu_aco.formats.options import Reading
from gpu_aco.formats.tables import columns, totals
from gpu_aco.formats.tables.columns import STROKE, Roles
from gpu_aco.formats.tables.table import Table
from gpu_aco.problem.metrics import Ints


def read(table: Table, name: str, roles: Roles, reading: Reading) -> Loaded:
    """`roles` may lack coordinates only if the costs come from another input."""
    form, axes = columns.form(roles), columns.axes(roles)
    totals.check_last_rows(table, axes)
    if len(form) == 1:
        points = degrees.from_one_cell(table, axes[0], form[0], stated=bool(reading.columns))
    else:
        points = table.numbers(axes, small="lat" in roles) if axes else np.zeros((len(table), 2))
    if not (finite := np.isfinite(points)).all():
        row, axis = np.argwhere(~finite)[0].tolist()
        raise table.fault(row, axes[axis], "is not a finite number; every row needs its coordinates")
    if axes:
        totals.check_sums(table, points, axes)
    points = degrees.checked(table, roles, points, stated=bool(reading.columns or reading.metric))
    roles = _with_names(table, roles)
    ids = _ids(table, roles["id"]) if "id" in roles and form != STROKE else None
    label = roles.get("id", roles.get("label")) if ids is None else roles.get("label")  # a text id is a label
    loaded = shapes.of_points(points, form, name, reading, ids)
    if label is not None and form != STROKE:
        loaded = loaded.with_problem(labels=Column(table, label))
    id_column = None if ids is None else roles["id"]
    what = f"{loaded.description} in" if axes else f"{len(table)} stops"
    uses = {what: [*axes, roles.get("ns"), roles.get("ew")], "ids in": [id_column], "labels in": [label]}
    description = (
        f"{what}; " * (not axes) + table.described(uses) + "; ids count the rows from 1" * (ids is None)
    )
    return replace(
        loaded, table=table, axes=axes, id_column=id_column, label_column=label, description=description
    )


def _with_names(table: Table, roles: Roles) -> Roles:
    """Adds the id and the label, out of the columns that are left."""
    header = table.header or ()
    free = sorted(set(range(table.width)).difference(roles.values(), columns.of_old_route(header)))
    ids = [at for at in columns.called("id", header) if at in free]
    # Distinct whole numbers are also ids under a heading such as `order_id`, or in a nameless first column.
    leads = not header or not header[0] or columns.called("label", header[:1])
    for at in [] if ids or "id" in roles else [*[0] * bool(leads), *columns.mentioning("id", header)]:
        if (
            at in free
            and (numbers := table.whole_numbers(at)) is not None
            and np.diff(np.sort(numbers)).all()
        ):
            ids.append(at)
    roles = {"id": ids[0]} | roles if ids else roles
    texts = [at for at in free if table.row(0)[at] and at not in {*table.numeric, *roles.values()}]
    labels = [at for at in columns.mentioning("label", header) if at in texts] or texts
    return {"label": labels[0]} | roles if labels else roles


def _ids(table: Table, column: int) -> Ints | None:
    """None unless all are whole numbers."""
    if (ids := table.whole_numbers(column)) is not None and not (ids[1:] > ids[:-1]).all():
        order = np.argsort(ids, kind="stable")
        for row in np.sort(order[1:][np.diff(ids[order]) == 0])[:1]:
            fault = table.fault(row, column, "is given twice, so it is no id")
            raise OpenReading(
                str(fault), [Choice("labels that may repeat", {"columns": f"label={column + 1}"})]
            )
    return ids
