"""TSPLIB files, tables and arrays, generated from a seed."""

import gzip
from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from bench.points import clustered
from gpu_aco.problem import Metric

type Writer = Callable[[Path, np.random.Generator, int], None]


def rows(numbers: NDArray[np.generic], separator: str) -> str:
    return "".join(separator.join(map(str, row)) + "\n" for row in numbers.tolist())


def _numbered(numbers: NDArray[np.generic]) -> NDArray[np.generic]:
    return np.column_stack([np.arange(1, len(numbers) + 1).astype(object), numbers])


def degrees(random: np.random.Generator, cities: int) -> NDArray[np.float64]:
    return np.round(clustered(random, cities) * 40, 5)


def weights(random: np.random.Generator, cities: int, one_way: bool) -> NDArray[np.int64]:
    x, y = (clustered(random, cities) * 1e5).T
    detours = 1 + 0.2 * one_way * random.random((cities, cities))
    return np.asarray((np.hypot(x[:, None] - x, y[:, None] - y) * detours).astype(np.int64))


def tsplib(metric: Metric, fixed: bool = False, packed: bool = False) -> Writer:
    def write(path: Path, random: np.random.Generator, cities: int) -> None:
        flat = (clustered(random, cities) * 1e6).astype(int)
        solid = np.column_stack([flat, random.integers(10**4, size=cities)])
        points = degrees(random, cities) if metric.spherical else solid[:, : metric.axes]
        text = f"DIMENSION: {cities}\nEDGE_WEIGHT_TYPE: {metric}\nNODE_COORD_SECTION\n"
        text += rows(_numbered(points), " ")
        if fixed:
            text += f"FIXED_EDGES_SECTION\n{rows(np.arange(1, cities // 20 * 2 + 1).reshape(-1, 2), ' ')}-1\n"
        path.write_bytes(gzip.compress(text.encode(), 1) if packed else text.encode())

    return write


def tsplib_matrix(one_way: bool) -> Writer:
    def write(path: Path, random: np.random.Generator, cities: int) -> None:
        head = f"TYPE: {'ATSP' if one_way else 'TSP'}\nDIMENSION: {cities}\nEDGE_WEIGHT_TYPE: EXPLICIT\n"
        body = rows(weights(random, cities, one_way), " ")
        path.write_text(f"{head}EDGE_WEIGHT_FORMAT: FULL_MATRIX\nEDGE_WEIGHT_SECTION\n{body}")

    return write


def plain_table(path: Path, random: np.random.Generator, cities: int) -> None:
    path.write_text("x,y\n" + rows(clustered(random, cities), ","))


def places(path: Path, random: np.random.Generator, cities: int) -> None:
    lines = (f"stop {row}\n" for row in rows(_numbered(degrees(random, cities)), ",").splitlines())
    path.write_text("name,lat,lon\n" + "".join(lines))


def sparse_table(path: Path, random: np.random.Generator, cities: int) -> None:
    open_edges = random.random((cities, cities)) < 0.7
    path.write_text(rows(np.where(open_edges & open_edges.T, weights(random, cities, False), np.inf), ","))


def array(path: Path, random: np.random.Generator, cities: int) -> None:
    with path.open("wb") as file:
        np.save(file, clustered(random, cities))


def random_tour(path: Path, random: np.random.Generator, cities: int) -> None:
    path.write_text(rows(1 + random.permutation(cities)[:, None], ""))


def labelled_rows(path: Path, random: np.random.Generator, count: int) -> None:
    """Twenty columns and a class that three of them decide, with one label in twenty wrong."""
    x = random.random((count, 20)).round(3)
    kind = ((x[:, 0] > 0.5) & (x[:, 1] < 0.6) | (x[:, 2] > 0.9)) ^ (random.random(count) < 0.05)
    header = ",".join([*(f"x{column}" for column in range(20)), "class"])
    path.write_text(f"{header}\n{rows(np.column_stack([x.astype(object), kind]), ',')}")
