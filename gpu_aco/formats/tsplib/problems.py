"""TSPLIB problem files."""

import numpy as np

from gpu_aco.errors import InputError
from gpu_aco.formats.loaded import Loaded
from gpu_aco.formats.options import Reading
from gpu_aco.formats.text import printable, quoted, require_matrix
from gpu_aco.formats.tsplib import weights
from gpu_aco.formats.tsplib.document import Document
from gpu_aco.formats.tsplib.numbers import END, Section, ended_ids, node_ids
from gpu_aco.problem import Metric, Problem
from gpu_aco.problem.metrics import Floats, Ints
from gpu_aco.problem.problem import Distances

_FIXED = "FIXED_EDGES_SECTION"
# Any other section constrains the tour, as do LKH's fields below when they are not 1.
_SECTIONS = ("NODE_COORD_SECTION", "EDGE_WEIGHT_SECTION", "DISPLAY_DATA_SECTION", "TOUR_SECTION", _FIXED)
_FIELDS_THAT_MUST_BE_ONE = ("SALESMEN", "VEHICLES", "SCALE")
_METRICS = [metric.name for metric in Metric if metric is not Metric.GREAT_CIRCLE]
_EXACT = "EXACT_2D"  # EUC_2D without rounding
_EDGES = "EDGE_DATA_SECTION"


def read(document: Document, default_name: str, reading: Reading) -> Loaded:
    problem = to_problem(document, default_name, reading.distances)
    kind = (
        "HCP, in which each edge has the weight 1" if _is_hcp(document) else document.word("EDGE_WEIGHT_TYPE")
    )
    return Loaded.of_problem(problem, reading, f"a TSPLIB file, {kind}")


def to_problem(document: Document, default_name: str, distances: Distances | None = None) -> Problem:
    _check_kind(document)
    name = printable(document.fields.get("NAME", "")[:200]) or printable(default_name)
    cities, directed = document.dimension(), document.word("TYPE") == "ATSP"
    if _is_hcp(document):
        problem = Problem.from_matrix(
            _adjacency(document, cities), name=name, distances=distances, copy=False
        )
    elif (metric := _metric(document)) is Metric.EXPLICIT:
        layout = document.word("EDGE_WEIGHT_FORMAT")
        matrix = weights.square(document.section("EDGE_WEIGHT_SECTION"), layout, cities)
        problem = Problem.from_matrix(
            matrix, name=name, distances=distances, symmetric=not directed, copy=False
        )
    elif directed:
        raise InputError(f"TYPE ATSP needs EXPLICIT weights; {metric} is the same both ways, so say TYPE TSP")
    else:
        rows = _nodes(document, metric, cities)
        if document.word("EDGE_WEIGHT_TYPE") == _EXACT:
            distances = distances or "exact"
        problem = Problem.from_points(
            rows[:, 1:], metric, name=name, ids=node_ids(rows[:, 0]), distances=distances
        )
    return _with_fixed_edges(problem, document.sections[_FIXED]) if _FIXED in document.sections else problem


def _nodes(document: Document, metric: Metric, cities: int) -> Floats:
    """In id order, so that the order of the rows changes no result."""
    if "EDGE_WEIGHT_SECTION" in document.sections:
        raise InputError(
            f"EDGE_WEIGHT_TYPE is {metric}, but there is an EDGE_WEIGHT_SECTION; remove it, or say EXPLICIT"
        )
    needs = f"{metric} needs a node id and {metric.axes} coordinates"
    rows = document.section("NODE_COORD_SECTION").table(1 + metric.axes, needs)
    if len(rows) != cities:
        raise InputError(f"DIMENSION is {cities}, but NODE_COORD_SECTION has {len(rows)} rows")
    for node, *place in rows[(np.abs(rows[:, 1:]) > (90, 360)).any(axis=1)][:1] if metric.spherical else ():
        raise InputError(
            f"node {node:.0f} lies at {place[0]}, {place[1]}, but {metric} needs a latitude within ±90 "
            "degrees and then a longitude within ±360; for points in the plane, say EUC_2D"
        )
    return rows if (np.diff(rows[:, 0]) > 0).all() else rows[np.argsort(rows[:, 0], kind="stable")]


def _is_hcp(document: Document) -> bool:
    """A Hamiltonian cycle problem: a graph with no weights."""
    return document.word("TYPE") == "HCP"


def _adjacency(document: Document, cities: int) -> Floats:
    ends = _edges(document.section(_EDGES), document.word("EDGE_DATA_FORMAT"))
    for node in ends[(ends < 1) | (ends > cities)][:1]:
        raise InputError(f"{_EDGES} has node {node}, outside 1 to {cities}")
    if len(ends) < cities - 1:
        raise InputError(f"{len(ends)} edges cannot connect the {cities} nodes of DIMENSION")
    require_matrix(cities**2)
    matrix = np.full((cities, cities), np.inf)
    matrix[ends[:, 0] - 1, ends[:, 1] - 1] = matrix[ends[:, 1] - 1, ends[:, 0] - 1] = 1
    return matrix


def _edges(section: Section, layout: str) -> Ints:
    if layout == "ADJ_LIST":  # a node, its neighbours and -1
        numbers = node_ids(section.flat())
        lists = [each[each != END].tolist() for each in np.split(numbers, np.flatnonzero(numbers == END))]
        return np.array([(each[0], other) for each in lists for other in each[1:]], np.int64).reshape(-1, 2)
    if layout != "EDGE_LIST":
        raise InputError("TYPE HCP needs an EDGE_DATA_FORMAT of EDGE_LIST or ADJ_LIST")
    if len(ends := ended_ids(section, "the list")) % 2:
        raise InputError(f"an edge joins two nodes, but {_EDGES} has {len(ends)} in all")
    return ends.reshape(-1, 2)


def _with_fixed_edges(problem: Problem, section: Section) -> Problem:
    try:
        ends = ended_ids(section, "the list")
        if len(ends) % 2:
            raise InputError(f"a fixed edge joins two nodes, but there are {len(ends)} in all")
        return problem.constrained(fixed=problem.index_of(ends).reshape(-1, 2)) if len(ends) else problem
    except InputError as error:
        raise InputError(f"{_FIXED}: {error}") from None


def _check_kind(document: Document) -> None:
    """Refuses whatever would make the shortest tour the answer to a different question."""
    kind = document.word("TYPE")
    if kind == "TOUR":
        raise InputError("this is a solution (TYPE TOUR), not a problem")
    if kind not in ("TSP", "STSP", "ATSP", "HCP", ""):
        raise InputError(f"TYPE is {quoted(kind)}; only TSP, ATSP and HCP are supported")
    for name, section in document.sections.items():
        if name not in ((_EDGES, _FIXED) if _is_hcp(document) else _SECTIONS):
            raise InputError(f"line {section.first_line}: {quoted(name)} is not part of a plain TSP")
    for key in _FIELDS_THAT_MUST_BE_ONE:
        if document.word(key) not in ("", "1"):
            raise InputError(f"{key} is {quoted(document.fields[key])}; only 1 is supported")


def _metric(document: Document) -> Metric:
    word = document.word("EDGE_WEIGHT_TYPE")
    if word == _EXACT:
        return Metric.EUC_2D
    if word not in _METRICS:
        fault = f"unknown EDGE_WEIGHT_TYPE {quoted(word)}" if word else "there is no EDGE_WEIGHT_TYPE"
        raise InputError(f"{fault}; give one of {', '.join([*_METRICS, _EXACT])}")
    return Metric(word)
