"""Simple proofs that a network has no tour. Each names a city that cannot be reached."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from gpu_aco.problem.problem import Problem


def cut_off(problem: Problem) -> tuple[str, bool] | None:
    """Why no tour exists, and whether passing cities again could help. None if no simple reason is found."""
    if problem.matrix is None or problem.cities < 2 or problem.extremes.greatest < np.inf:
        return None
    from scipy.sparse import csgraph, csr_array

    linked = problem.matrix < np.inf
    np.fill_diagonal(linked, False)
    either = linked | linked.T
    origin = problem.start or 0
    if problem.cities > 2 and min(linked.sum(0).min(), linked.sum(1).min()) > problem.cities / 2:
        return None  # it has a tour (Ghouila-Houri), and its edges would be many to list
    links = csr_array(linked.view(np.int8))
    part = csgraph.connected_components(links, connection="weak" if problem.open else "strong")[1]
    for city in np.flatnonzero(part != part[origin])[:1]:
        onward = city in csgraph.breadth_first_order(links, origin, return_predecessors=False)
        a, b = (origin, city) if onward else (city, origin)
        return f"{_name(problem, a)} cannot be reached from {_name(problem, b)}", False
    ends = [city for city in (problem.start, problem.end) if problem.open and city is not None]
    free_ends = 2 * problem.open - len(ends)
    dead_ends = np.setdiff1d(np.flatnonzero(either.sum(axis=1) == 1), ends)
    if problem.cities > 2 and len(dead_ends) > free_ends:
        blocked = [(dead_ends[-1], either[dead_ends[-1]].argmax())]
    else:
        blocked = _cut_vertices(either, origin, pieces=2 + problem.open)
    for pair in blocked[:1]:
        behind, gate = (_name(problem, city) for city in pair)
        return f"{behind} can be reached only through {gate}, which a route would have to pass twice", True
    return None


def _cut_vertices(either: NDArray[np.bool_], root: int, pieces: int) -> list[tuple[int, int]]:
    """Pairs of a city and the one that cuts it off, whose removal leaves at least so many pieces.

    This is Hopcroft and Tarjan's search for articulation points.
    """
    from scipy.sparse import csgraph, csr_array

    links = csr_array(either.view(np.int8))
    order, parent = csgraph.depth_first_order(links, root)
    found = np.argsort(order)
    low = np.minimum.reduceat(found[links.indices], links.indptr[:-1])
    count, cuts = (np.arange(len(order)) != root).astype(int), []
    for city in order[:0:-1].tolist():
        above = int(parent[city])
        low[above] = min(low[above], low[city])
        if low[city] >= found[above]:
            count[above] += 1
            cuts += [(city, above)] * int(count[above] == pieces)
    return cuts


def _name(problem: Problem, city: Any) -> str:
    return repr(problem.labels[city][:50]) if problem.labels else f"node {problem.ids[city]}"
