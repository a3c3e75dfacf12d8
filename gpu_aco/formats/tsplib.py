"""TSPLIB problem files."""

from pathlib import Path

import numpy as np

from gpu_aco.errors import InputError
from gpu_aco.formats import matrices
from gpu_aco.formats.document import Document, split
from gpu_aco.formats.numbers import node_ids
from gpu_aco.formats.text import STDIN, Source, faults_of, printable, quoted, read_text
from gpu_aco.problem import Metric, Problem

# Any other section constrains the tour, as do LKH's fields below when they are not 1.
_PLAIN_SECTIONS = ("NODE_COORD_SECTION", "EDGE_WEIGHT_SECTION", "DISPLAY_DATA_SECTION", "TOUR_SECTION")
_FIELDS_THAT_MUST_BE_ONE = ("SALESMEN", "VEHICLES", "SCALE")


def load(path: Source) -> Problem:
    """Reads a TSPLIB file, plain or gzipped; `-` is standard input.

    Raises InputError for faulty content, and OSError for a file that cannot be opened.
    """
    with faults_of(path):
        stem = "stdin" if path == STDIN else Path(Path(path).name.removesuffix(".gz")).stem
        return to_problem(split(read_text(path)), default_name=stem)


def to_problem(document: Document, default_name: str) -> Problem:
    _check_plain_tsp(document)
    name = printable(document.fields.get("NAME", "")[:200]) or printable(default_name)
    cities, metric = document.dimension(), _metric(document)
    if metric is Metric.EXPLICIT:
        weights = document.section("EDGE_WEIGHT_SECTION").flat()
        matrix = matrices.square(weights, document.word("EDGE_WEIGHT_FORMAT"), cities)
        return Problem.from_matrix(matrix, name=name)
    if "EDGE_WEIGHT_SECTION" in document.sections:
        raise InputError(
            f"EDGE_WEIGHT_TYPE is {metric}, but there is an EDGE_WEIGHT_SECTION; remove it, or say EXPLICIT"
        )
    needs = f"{metric} needs a node id and {metric.axes} coordinates"
    rows = document.section("NODE_COORD_SECTION").table(1 + metric.axes, needs)
    if len(rows) != cities:
        raise InputError(f"DIMENSION is {cities}, but NODE_COORD_SECTION has {len(rows)} rows")
    # In id order, so that the order of the rows changes no result.
    rows = rows[np.argsort(rows[:, 0], kind="stable")]
    return Problem.from_points(rows[:, 1:], metric, name=name, ids=node_ids(rows[:, 0]))


def _check_plain_tsp(document: Document) -> None:
    """Refuses whatever would make the shortest plain tour the answer to a different question."""
    kind = document.word("TYPE")
    if not (kind or document.sections or "DIMENSION" in document.fields):
        raise InputError("not a TSPLIB file: it has no DIMENSION line and no data section")
    if kind == "ATSP":
        raise InputError("asymmetric problems (TYPE ATSP) are not supported yet")
    if kind == "TOUR":
        raise InputError("this is a solution (TYPE TOUR), not a problem")
    if kind not in ("TSP", "STSP", ""):
        raise InputError(f"TYPE is {quoted(kind)}; only TSP is supported")
    for name, section in document.sections.items():
        if name == "FIXED_EDGES_SECTION":
            if (section.flat() != -1).any():
                raise InputError("fixed edges (FIXED_EDGES_SECTION) are not supported yet")
        elif name not in _PLAIN_SECTIONS:
            raise InputError(f"line {section.first_line}: {quoted(name)} is not part of a plain TSP")
    for key in _FIELDS_THAT_MUST_BE_ONE:
        if document.word(key) not in ("", "1"):
            raise InputError(f"{key} is {quoted(document.fields[key])}; only 1 is supported")


def _metric(document: Document) -> Metric:
    word = document.word("EDGE_WEIGHT_TYPE")
    if word not in Metric.__members__:
        fault = f"unknown EDGE_WEIGHT_TYPE {quoted(word)}" if word else "there is no EDGE_WEIGHT_TYPE"
        raise InputError(f"{fault}; give one of {', '.join(Metric)}")
    return Metric(word)
