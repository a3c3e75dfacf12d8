"""TSPLIB tour files. On disk a tour holds the problem's ids; in memory, 0-based indices."""

import numpy as np
from numpy.typing import ArrayLike

from gpu_aco.errors import InputError
from gpu_aco.formats.atomic import write_atomically
from gpu_aco.formats.document import split
from gpu_aco.formats.numbers import Section, node_ids
from gpu_aco.formats.text import Source, faults_of, printable, quoted, read_text
from gpu_aco.problem import Problem
from gpu_aco.problem.checks import checked_tour
from gpu_aco.problem.metrics import Ints

_END = -1


def load_tour(path: Source, problem: Problem) -> Ints:
    """Reads a TSPLIB tour, or a bare list of ids, and checks that it visits each city of the problem once."""
    with faults_of(path):
        stops = _only_tour(node_ids(_tour_section(read_text(path), problem).flat()))
        return checked_tour(_indices(stops, problem.ids), problem.ids)


def save_tour(path: Source, problem: Problem, tour: ArrayLike) -> None:
    """Writes a checked tour. The path holds either its old content or the whole tour, never a part."""
    write_atomically(path, tour_text(problem, tour))


def tour_text(problem: Problem, tour: ArrayLike) -> str:
    order = checked_tour(tour, problem.ids)
    lines = [
        f"NAME : {printable(problem.name)}.tour",
        f"COMMENT : Length = {problem.tour_length(order)}",
        "TYPE : TOUR",
        f"DIMENSION : {problem.cities}",
        "TOUR_SECTION",
        *map(str, problem.ids[order].tolist()),
        str(_END),
        "EOF\n",
    ]
    return "\n".join(lines)


def _tour_section(text: str, problem: Problem) -> Section:
    document = split(text)
    if not (document.fields or document.sections):
        return Section(text.rstrip().removesuffix("EOF").strip("[]"), first_line=1)
    if "TOUR_SECTION" not in document.sections and (kind := document.word("TYPE")) not in ("TOUR", ""):
        raise InputError(f"not a tour: TYPE is {quoted(kind)}, and there is no TOUR_SECTION")
    if "DIMENSION" in document.fields and (cities := document.dimension()) != problem.cities:
        raise InputError(f"the tour's DIMENSION is {cities}, but the problem has {problem.cities} cities")
    return document.section("TOUR_SECTION")


def _only_tour(numbers: Ints) -> Ints:
    stops: Ints = numbers[numbers != _END]
    if (numbers[: len(stops)] == _END).any():
        raise InputError(f"more nodes follow the {_END} that ends the tour; give one tour a file")
    returns_to_start = len(stops) > 1 and stops[0] == stops[-1]
    return stops[:-1] if returns_to_start else stops


def _indices(stops: Ints, ids: Ints) -> Ints:
    by_id = np.argsort(ids)
    indices: Ints = by_id[np.searchsorted(ids, stops, sorter=by_id).clip(max=len(ids) - 1)]
    if (unknown := stops[ids[indices] != stops]).size:
        raise InputError(
            f"the tour has node {unknown[0]}, which the problem lacks "
            f"(its ids run from {ids.min()} to {ids.max()})"
        )
    return indices
