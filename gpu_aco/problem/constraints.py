"""Fixed edges, forbidden edges and the ends of a path.

An open path is a closed tour through one more city, the hub, which is no distance from any other. Its index
follows the last city's, and a given start or end is a fixed edge to it.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gpu_aco.errors import InputError
from gpu_aco.problem.checks import checked_indices
from gpu_aco.problem.metrics import Ints

if TYPE_CHECKING:
    from gpu_aco.problem.problem import Problem


class Chains(NamedTuple):
    """The paths that fixed edges make, by city and hub. A city with no fixed edge is a path by itself."""

    first: Ints
    last: Ints
    depth: Ints  # edges from the first


def merged_edges(problem: Problem, more: ArrayLike) -> Ints:
    """The problem's fixed edges and these, each once."""
    edges = checked_indices(more, problem.cities, "fixed")
    if edges.size and (edges.ndim != 2 or edges.shape[1] != 2):
        raise InputError("fixed must be a list of pairs of cities")
    edges = np.vstack([problem.fixed, edges.reshape(-1, 2)])
    if (loops := edges[edges[:, 0] == edges[:, 1], 0]).size:
        raise InputError(f"a fixed edge joins node {problem.ids[loops[0]]} to itself")
    return np.unique(np.sort(edges) if problem.symmetric else edges, axis=0)


def check_feasible(problem: Problem) -> None:
    if problem.end is not None and problem.start == problem.end and problem.cities > 1:
        raise InputError(f"an open path cannot both start and end at node {problem.ids[problem.end]}")
    if (barred := problem.fixed[np.isinf(problem.distance(*problem.fixed.T))]).size:
        raise InputError(f"the fixed edge {_edge_text(problem, *barred[0])} is also forbidden")
    chains(problem)


def chains(problem: Problem) -> Chains:
    """Raises InputError unless a tour can hold every fixed edge."""
    edges, nodes = _held_edges(problem), np.arange(problem.cities + problem.open)
    if not len(edges):
        return Chains(nodes, nodes, np.zeros_like(nodes))
    from scipy.sparse import coo_array, csgraph

    _check_degrees(problem, edges)
    if len(edges) == len(nodes):  # they may be a whole tour, which any one of them closes
        edges, closing = edges[1:], edges[:1]
    else:
        closing = edges[:0]
    graph = coo_array((np.ones(len(edges)), tuple(edges.T.astype(np.int32))), (len(nodes),) * 2).tocsr()
    count, label = csgraph.connected_components(graph, directed=False)
    if count != len(nodes) - len(edges):
        held = np.bincount(label[np.vstack([edges, closing])[:, 0]], minlength=count)
        cycle = np.flatnonzero(label == (held >= np.bincount(label)).argmax())
        what = "lead from the start to the end" if cycle[-1] == problem.cities else "close a cycle"
        raise InputError(f"the fixed edges through node {problem.ids[cycle[0]]} {what} too soon")

    arriving = np.bincount(edges.ravel() if problem.symmetric else edges[:, 1], minlength=len(nodes))
    ends = np.flatnonzero(arriving <= problem.symmetric)
    first = ends[np.unique(label[ends], return_index=True)[1]]
    depth = csgraph.dijkstra(graph, directed=False, indices=first, min_only=True).astype(np.int64)
    last = np.empty_like(first)
    deepest = depth == np.bincount(label)[label] - 1
    last[label[deepest]] = nodes[deepest]
    return Chains(first[label], last[label], depth)


def check_tour(problem: Problem, order: Ints, lengths: NDArray[Any]) -> None:
    """`lengths` are those of the tour's edges."""
    if np.isinf(lengths).any():
        legs = np.roll(order, -int(lengths.argmax()))
        raise InputError(f"the tour uses the forbidden edge {_edge_text(problem, legs[0], legs[1])}")
    for verb, wanted, city in (("start", problem.start, order[0]), ("end", problem.end, order[-1])):
        if problem.open and wanted not in (None, city):
            raise InputError(f"the path must {verb} at node {problem.ids[wanted]}, not {problem.ids[city]}")
    if len(problem.fixed):
        following = np.full(problem.cities, -1)
        following[order[: len(lengths)]] = np.roll(order, -1)[: len(lengths)]
        a, b = problem.fixed.T
        if not (held := (following[a] == b) | (problem.symmetric & (following[b] == a))).all():
            raise InputError(f"the tour lacks the fixed edge {_edge_text(problem, *problem.fixed[~held][0])}")


def _held_edges(problem: Problem) -> Ints:
    hub, ends = problem.cities, []
    if problem.open and problem.cities > 1:
        ends = [edge for edge in ((hub, problem.start), (problem.end, hub)) if None not in edge]
    return np.vstack([problem.fixed, np.array(ends, np.int64).reshape(-1, 2)])


def _check_degrees(problem: Problem, edges: Ints) -> None:
    for cities in [edges.ravel()] if problem.symmetric else edges.T:
        if (counts := np.bincount(cities)).max() > 1 + problem.symmetric:
            city = counts.argmax()
            role = " as an end of the path" if problem.open and city in (problem.start, problem.end) else ""
            raise InputError(f"node {problem.ids[city]} has more fixed edges than a tour can use{role}")


def _edge_text(problem: Problem, a: int, b: int) -> str:
    return f"from node {problem.ids[a]} to node {problem.ids[b]}"
