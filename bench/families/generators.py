"""Generated TSPLIB problems.

The asymmetric ones follow the classes of Cirasella, Johnson, McGeoch and Zhang (2001).
"""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components, dijkstra
from scipy.spatial.distance import cdist

SIDE = 1_000_000
type Numbers = tuple[str, NDArray[Any]]  # TSPLIB's metric and the points, or its TYPE and the matrix


def _blobs(draw: Generator, n: int, axes: int, blobs: int, spread: float) -> NDArray[Any]:
    return draw.random((blobs, axes))[draw.integers(blobs, size=n)] * SIDE + draw.normal(
        0, spread * SIDE, (n, axes)
    )


def uniform(draw: Generator, n: int) -> Numbers:
    return "EUC_2D", draw.random((n, 2)) * SIDE


def towns(draw: Generator, n: int) -> Numbers:
    """Tight clusters far apart."""
    return "EUC_2D", _blobs(draw, n, 2, max(2, n // 200), 0.001)


def cube(draw: Generator, n: int) -> Numbers:
    return "EUC_3D", draw.random((n, 3)) * SIDE


def galaxies(draw: Generator, n: int) -> Numbers:
    """Clusters in space."""
    return "EUC_3D", _blobs(draw, n, 3, max(2, n // 100), 0.005)


def strokes(draw: Generator, n: int) -> Numbers:
    """A pen plotter's work: cities 2i and 2i + 1 are the ends of a stroke, joined by a fixed edge."""
    starts = draw.random((n // 2, 2)) * SIDE
    return "EUC_2D", np.stack([starts, starts + draw.normal(0, SIDE / 50, starts.shape)], axis=1).reshape(
        -1, 2
    )


def town_matrix(draw: Generator, n: int) -> Numbers:
    """`towns`, given as a matrix."""
    points = _blobs(draw, n, 2, max(2, n // 50), 0.003)
    return "TSP", cdist(points, points)


def random_matrix(draw: Generator, n: int) -> Numbers:
    upper = np.triu(draw.integers(SIDE, size=(n, n)), 1)
    return "TSP", upper + upper.T


def embeddings(draw: Generator, n: int) -> Numbers:
    """Ordering clustered vectors of 64 numbers by cosine distance."""
    vectors = draw.normal(size=(max(2, n // 50), 64))[draw.integers(max(2, n // 50), size=n)]
    vectors += draw.normal(0, 0.5, vectors.shape)
    return "TSP", cdist(vectors, vectors, "cosine") * SIDE


def hamilton(draw: Generator, n: int) -> Numbers:
    """A graph of degree about three that has a Hamiltonian cycle. Its edges cost 1, and others 2."""
    cycle, chords = draw.permutation(n), draw.permutation(n)
    matrix = np.full((n, n), 2)
    matrix[cycle, np.roll(cycle, 1)] = matrix[chords[: n // 2], chords[n // 2 : n // 2 * 2]] = 1
    return "TSP", np.minimum(matrix, matrix.T)


def roads(draw: Generator, n: int) -> Numbers:
    """Driving times in a few towns, on a grid where a third of the streets are one-way."""
    side = 160
    index = np.arange(side * side).reshape(side, side)
    streets = []
    for lines in (index, index.T):
        for line, way in zip(lines, draw.integers(6, size=side), strict=True):
            for a, b in [(line[:-1], line[1:])] * int(way != 0) + [(line[1:], line[:-1])] * int(way != 1):
                streets.append((a, b))
    tails, heads = np.hstack(streets)
    graph = coo_array((draw.integers(20, 60, len(tails)), (tails, heads))).tocsr()
    labels = connected_components(graph, connection="strong")[1]
    places = np.indices((side, side)).reshape(2, -1).T
    density = np.exp(-cdist(places, draw.random((12, 2)) * side).min(axis=1) / 4) * (
        labels == np.bincount(labels).argmax()
    )
    stops = draw.choice(side * side, n, replace=False, p=density / density.sum())
    return "ATSP", dijkstra(graph, indices=stops)[:, stops]


def tilted(draw: Generator, n: int) -> Numbers:
    """Drilling on a tilted table, under the maximum norm: up costs twice as much as sideways, down half."""
    x, y = draw.random((2, n)) * SIDE
    rise = y - y[:, None]
    return "ATSP", np.maximum(2 * abs(x - x[:, None]), np.where(rise > 0, 4 * rise, -rise))


def crane(draw: Generator, n: int) -> Numbers:
    """From the end of one haul to the start of the next."""
    starts = draw.random((n, 2)) * SIDE
    return "ATSP", cdist(starts + draw.uniform(-1, 1, (n, 2)) * SIDE / np.sqrt(n), starts)


def flow_shop(draw: Generator, n: int) -> Numbers:
    """Jobs on 50 machines with no waiting: the least delay between two starts."""
    ends = np.cumsum(draw.integers(1000, size=(n, 50)), axis=1)
    begins = np.c_[np.zeros(n, int), ends[:, :-1]]
    return "ATSP", np.array([(row - begins).max(axis=1) for row in ends])


def random_arcs(draw: Generator, n: int) -> Numbers:
    return "ATSP", draw.integers(SIDE, size=(n, n))


POINTS = towns, cube, galaxies, strokes
SYMMETRIC = town_matrix, random_matrix, embeddings, hamilton
ASYMMETRIC = roads, tilted, crane, flow_shop, random_arcs
FAMILIES = {family.__name__: family for family in (uniform, *POINTS, *SYMMETRIC, *ASYMMETRIC)}


def write(family: str, cities: int, seed: int, path: Path) -> None:
    kind, numbers = FAMILIES[family](np.random.default_rng(seed), cities)
    numbers = np.rint(numbers).astype(np.int64)
    with path.open("w") as file:
        file.write(f"NAME : {family}{cities}\nTYPE : {'ATSP' if kind == 'ATSP' else 'TSP'}\n")
        file.write(f"DIMENSION : {len(numbers)}\n")
        if kind.startswith("EUC"):
            file.write(f"EDGE_WEIGHT_TYPE : {kind}\nNODE_COORD_SECTION\n")
            numbers = np.c_[np.arange(1, len(numbers) + 1), numbers]
        else:
            file.write("EDGE_WEIGHT_TYPE : EXPLICIT\nEDGE_WEIGHT_FORMAT : FULL_MATRIX\nEDGE_WEIGHT_SECTION\n")
            np.fill_diagonal(numbers, 0)
        np.savetxt(file, numbers, "%d")
        if family == "strokes":
            file.write(
                "FIXED_EDGES_SECTION\n"
                + "".join(f"{i} {i + 1}\n" for i in range(1, len(numbers), 2))
                + "-1\n"
            )
        file.write("EOF\n")
