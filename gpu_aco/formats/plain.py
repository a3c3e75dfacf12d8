"""JSON, and Python's own lists and dicts: GeoJSON, a routing service's table, records, or nested lists."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from gpu_aco.errors import InputError
from gpu_aco.formats.arrays import matrices, shapes
from gpu_aco.formats.choices import picked
from gpu_aco.formats.graphs.graph import Found
from gpu_aco.formats.loaded import Loaded
from gpu_aco.formats.options import Reading
from gpu_aco.formats.text import listed, quoted
from gpu_aco.memory import require_host
from gpu_aco.problem import Metric, Problem, checks

OBJECT_COPIES = 10  # the parsed objects' bytes per letter of JSON
_OF_COSTS = re.compile("(?i)matrix|dist|duration|time|cost|weight")  # a key that names a matrix
_GEOJSON = (
    "FeatureCollection",
    "Feature",
    "GeometryCollection",
    "MultiPoint",
    "Point",
    "LineString",
    "Polygon",
)


def parse_json(text: str, name: str, reading: Reading) -> Found:
    require_host(OBJECT_COPIES * len(text))
    try:
        found = read(json.loads(text), name, reading)
    except json.JSONDecodeError as error:
        raise InputError(f"line {error.lineno}: the JSON is damaged ({error.msg})") from None
    except RecursionError:
        raise InputError("the JSON is nested too deeply") from None
    stated = reading.columns or reading.metric or reading.strokes
    if isinstance(found, Loaded) and not (stated or found.table) and found.problem.metric == Metric.EUC_2D:
        from gpu_aco.formats.geo import degrees

        degrees.check_flat(found.problem.numbers.astype(float), (0, 1), "the pairs")
    return found


def read(data: Any, name: str, reading: Reading) -> Found:
    if isinstance(data, Mapping):
        return _read_mapping(data, name, reading)
    if _all(data, Mapping):
        keys = list(dict.fromkeys(key for record in data for key in record))
        return read_rows([keys, *([record.get(key) for key in keys] for record in data)], name, reading, True)
    if _all(data, list | tuple) and all(len(row) == 3 and isinstance(row[2], Mapping) for row in data):
        from gpu_aco.formats.graphs import libraries

        return libraries.from_edges(data, name, reading)
    if _all(data, list | tuple) and any(isinstance(cell, str) for cell in data[0]):
        return read_rows(data, name, reading, reading.header)
    return shapes.read(_numbers(data), name, reading)


def read_rows(rows: Sequence[Sequence[Any]], name: str, reading: Reading, header: bool | None) -> Found:
    """Rows of texts and numbers are read by the rules for tables."""
    from gpu_aco.formats.tables import rules
    from gpu_aco.formats.tables.table import Table

    if len(set(map(len, rows))) > 1 or not rows[0]:
        raise InputError("the rows must have one length, and not be empty")
    table = Table.of(rows[0], rows)
    table = replace(table, header=None, lines=table.lines - 1 - bool(header), row_word="row")
    return rules.read(table, name, replace(reading, header=header))


def _read_mapping(data: Mapping[Any, Any], name: str, reading: Reading) -> Found:
    if data.get("type") in _GEOJSON:
        from gpu_aco.formats.geo import geojson

        return geojson.read(data, name, reading)
    if data.get("code", "Ok") != "Ok" and "message" in data:
        raise InputError(f"this is a routing service's error: {quoted(str(data['message']))}")
    lists = {str(key): value for key, value in data.items() if isinstance(value, list | tuple)}
    squares = [key for key, rows in lists.items() if _all(rows, list) and len(rows) == len(rows[0])]
    # Two or three points also make a square. Unless its key says otherwise, the rules for arrays decide.
    squares = [key for key in squares if len(lists[key]) > 3 or _OF_COSTS.search(key)]
    if squares or {"durations", "distances"} & lists.keys():
        key = picked(
            "weight",
            reading.weight,
            squares or [key for key in ("durations", "distances") if key in lists],
            "matrix",
        )
        return _service_table(data, key, name, replace(reading, weight=None))
    if len(lists) == len(data) > 1 and not any(
        isinstance(cell, list | dict) for row in lists.values() for cell in row
    ):
        from gpu_aco.formats.tables.columns import by_heading

        rows = [
            (key, *row) for key, row in lists.items()
        ]  # {"Depot": [3, 4], ...}, or {"x": [...], "y": [...]}
        if by_heading(list(lists), range(len(lists))) and len(set(map(len, rows))) == 1:
            return read_rows(list(zip(*rows, strict=True)), name, reading, True)
        return read_rows(rows, name, reading, False)
    if not lists:
        raise InputError(
            f"no list of points, edges or distances is among the keys {listed(map(quoted, map(str, data)))}"
        )
    key = picked("array", reading.array, lists, "list")
    found = read(lists[key], name, reading)
    return replace(found, description=f"{quoted(key)}: {found.description}")


def _service_table(data: Mapping[Any, Any], key: str, name: str, reading: Reading) -> Loaded:
    """A matrix under a key. OSRM and openrouteservice write null for no link, and locate the places."""
    sources, destinations = (
        [each.get("location") for each in data[side]] if _all(data.get(side), Mapping) else None
        for side in ("sources", "destinations")
    )
    if sources and destinations and sources != destinations:
        raise InputError("the table's sources and destinations differ, and a tour needs them to be the same")
    from_service = "code" in data or sources
    loaded = matrices.read(
        _numbers(data[key]),
        name,
        replace(reading, zeros=reading.zeros or "free") if from_service else reading,
    )
    others = [quoted(str(other)) for other, value in data.items() if other != key and isinstance(value, list)]
    others = [other for other in others if other not in ("'sources'", "'destinations'")]
    description = f"{quoted(key)}: {loaded.description}" + f"; not used: {listed(others)}" * bool(others)
    if (
        sources
        and all(sources)
        and (points := checks.as_floats(sources, "locations")).shape == (loaded.problem.cities, 2)
    ):
        loaded = replace(
            loaded, coordinates=Problem.from_points(points[:, ::-1], Metric.GREAT_CIRCLE, name=name)
        )
    return replace(loaded, description=description)


def _numbers(data: Any) -> Any:
    """None is no link in a matrix, and is refused among coordinates."""
    if (
        type(data) is np.ndarray
        and data.dtype.kind in "iuf"
        and data.ndim == 2
        and len(data) == data.shape[1] > 3
    ):
        return data  # a matrix, which the problem copies
    numbers = checks.as_floats(data, "points or distances")
    if numbers.ndim == 2 and np.isnan(numbers).any():
        numbers[np.equal(np.array(data, object), np.array(None))] = np.inf
    return numbers


def _all(items: Any, kind: Any) -> bool:
    return isinstance(items, list | tuple) and bool(items) and all(isinstance(item, kind) for item in items)
