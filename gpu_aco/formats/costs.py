"""Stops from one input, and the costs between them from another, such as a road matrix."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from gpu_aco.errors import InputError
from gpu_aco.formats.choices import EDGES, MATRIX, Choice, NoTour, OpenReading
from gpu_aco.formats.graphs.graph import Found, Graph
from gpu_aco.formats.loaded import Loaded
from gpu_aco.formats.options import Reading
from gpu_aco.formats.tables import columns
from gpu_aco.formats.text import quoted
from gpu_aco.problem import Problem, names, reach
from gpu_aco.problem.metrics import Ints
from gpu_aco.problem.network import Network

type Reader = Callable[[Reading], Found]


def joined(read_stops: Reader, read_costs: Reader, source: str, reading: Reading) -> Loaded:
    """The options for a matrix or for edges apply to the costs. `source` names them for the user."""
    reading.allow("stops whose costs are given", "columns", "matrix", "edges", "weight", "directed", "zeros")
    stops = read_stops(replace(reading, matrix=False, edges=False, weight=None, directed=None, zeros=None))
    if isinstance(stops, Graph) or stops.problem.points is None or stops.problem.of_strokes:
        raise InputError("with costs from another input, this one must list the stops")
    costs = _read_costs(read_costs, replace(reading, columns=None, header=None, costs=None))
    if isinstance(costs, Loaded) and (costs.problem.matrix is None or costs.problem.of_strokes):
        raise InputError(f"{source} must hold a matrix or a list of edges, and it holds {costs.description}")
    nodes = costs if isinstance(costs, Graph) else costs.problem
    named = isinstance(costs, Graph) or nodes.labels or costs.id_column is not None
    known = _names(nodes) if named else []
    cities, how = _by_name(stops, known, source, bool(reading.columns)) or _in_order(
        stops, len(nodes.ids), source
    )
    description = f"{stops.description}; costs from {source}, matched {how}: {costs.description}"
    if spare := len(nodes.ids) - len(cities):
        description += f"; places that are not stops{', but may be passed' * reading.revisit}: {spare}"
    places = stops.problem if stops.axes or stops.table is None else None
    if places is None and isinstance(costs, Loaded) and (own := costs.coordinates):
        places = replace(own, points=own.numbers[cities].astype(float), ids=stops.problem.ids)
    problem = _between(stops.problem, costs, cities, reading)
    if spare and not reading.revisit and (found := reach.cut_off(problem.constrained(open=True))):
        raise NoTour(f"there is no tour by direct links between the stops: {found[0]}")
    return replace(stops, problem=problem, coordinates=places, description=description)


def _read_costs(read: Reader, reading: Reading) -> Found:
    """Costs are never points, which settles a reading that is open between points and one kind of costs."""
    try:
        return read(reading)
    except OpenReading as error:
        of_points = {"columns", "strokes", "metric"}
        error.choices = tuple(way for way in error.choices if of_points.isdisjoint(way.keywords))
        error.other = None if error.other and "columns" in error.other.keywords else error.other
        if error.choices not in ((MATRIX,), (EDGES,)):
            raise
        return read(replace(reading, **error.choices[0].keywords))


def _names(nodes: Graph | Problem | Network) -> Sequence[str]:
    return nodes.labels or list(map(str, nodes.ids.tolist()))


def _by_name(stops: Loaded, known: Sequence[str], source: str, stated: bool) -> tuple[Ints, str] | None:
    """Each stop's index among the `known` names. None if they only count their rows, and no key fits them.

    If the user has `stated` the columns, their ids come first.
    """
    index = {names.folded(name): at for at, name in enumerate(known)}
    keys = _keys(stops) if known else {}
    found = {column: [index.get(names.folded(key), -1) for key in texts] for column, texts in keys.items()}
    if not (fitting := [column for column, cities in found.items() if -1 not in cities]):
        if not keys or names.are_counting(known):
            return None
        nearest = min(found, key=lambda column: found[column].count(-1))
        raise InputError(
            f"{source} has no costs for the stop {quoted(keys[nearest][found[nearest].index(-1)])}"
        )
    cities, table = found[fitting[0]], stops.table
    if table and not stated and any(found[column] != cities for column in fitting):
        choices = [Choice(table.names([column]), {"columns": f"id={column + 1}"}) for column in fitting]
        raise OpenReading(f"more than one column names places of {source}", choices)
    if len(set(cities)) < len(cities) or len(index) < len(known):
        raise InputError(f"two stops, or two places in {source}, have the same name")
    return np.array(cities), f"by {table.names(fitting[:1]) if table else 'id'}"


def _keys(stops: Loaded) -> dict[int, Sequence[str]]:
    """By column, what could name the stops: their ids, their labels, and any other ids or texts."""
    if (table := stops.table) is None:
        counted = stops.problem.labels is None and names.are_counting(_names(stops.problem))
        return {} if counted else {0: _names(stops.problem)}
    texts = [column for column in range(table.width) if column not in table.numeric]
    others = [*columns.mentioning("id", table.header or ()), *texts]
    candidates = [at for at in [stops.id_column, stops.label_column, *others] if at is not None]
    keys: dict[int, Sequence[str]] = {at: table.texts(at) for at in candidates}
    if stops.id_column is not None:
        keys[stops.id_column] = list(map(str, stops.problem.ids.tolist()))  # without leading zeros
    return keys


def _in_order(stops: Loaded, places: int, source: str) -> tuple[Ints, str]:
    if (cities := stops.problem.cities) != places:
        raise InputError(
            f"there are {cities} stops, but {source} has {places} places, and no names match them"
        )
    return np.arange(cities), "in order"


def _between(stops: Problem, costs: Found, cities: Ints, reading: Reading) -> Problem:
    if isinstance(costs, Loaded) and not reading.revisit:
        whole = costs.problem
        problem = Problem.from_matrix(whole.numbers[np.ix_(cities, cities)], distances=whole.distances)
    else:
        graph = costs if isinstance(costs, Graph) else Graph.of_matrix(costs.problem, "")
        problem = graph.posed(reading, cities)
    if network := problem.network:  # the stops keep their own ids and labels, and junctions get others
        junctions = network.ids[len(cities) :]
        spelt = _names(network)
        labels = [*(stops.labels or spelt[: len(cities)]), *spelt[len(cities) :]]
        if np.isin(junctions, stops.ids).any():
            junctions = stops.ids.max() + 1 + np.arange(len(junctions))
        network = replace(
            network,
            ids=np.r_[stops.ids, junctions],
            labels=labels if stops.labels or network.labels else None,
        )
    return replace(stops.with_costs_of(problem), network=network)
