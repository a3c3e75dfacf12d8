"""Generated problems, each hard for the kernels in its own way."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from gpu_aco import Problem
from gpu_aco.problem import Metric
from gpu_aco.problem.metrics import Floats, Ints

Shape = Callable[[int], Problem]  # from a number of cities


def _unit(cities: int, axes: int = 2) -> Floats:
    return np.random.default_rng(cities).random((cities, axes))


def _scattered(metric: Metric, side: float = 10_000) -> Shape:
    def make(cities: int) -> Problem:
        if metric is Metric.EXPLICIT:
            return _matrix(np.rint(_unit(cities, cities) * side))
        unit = _unit(cities, metric.axes)
        points = np.round((unit - 0.5) * (178, 358), 2) if metric.spherical else np.rint(unit * side)
        return Problem.from_points(points, metric)

    return make


def _matrix(weights: Floats) -> Problem:
    return Problem.from_matrix(weights + weights.T)


def _whole(points: ArrayLike) -> Problem:
    return Problem.from_points(points, Metric.EUC_2D)


def _grid(cities: int) -> Problem:
    return _whole(10 * np.column_stack(np.divmod(np.arange(cities), round(cities**0.5))))


def _clusters(cities: int, apart: float = 1e5) -> Problem:
    centres = _unit(1 + cities // 25) * apart
    return _whole(np.rint(np.resize(centres, (cities, 2)) + _unit(cities) * 300))


def _pairs(cities: int) -> Ints:
    return np.arange(2, 2 + cities // 4 * 2).reshape(-1, 2)


def _sparse(cities: int) -> Problem:
    weights = np.rint(_unit(cities, cities) * 100)
    return _matrix(np.where((weights % 4 == 0) & (cities > 20), np.inf, weights))


SHAPES: dict[str, Shape] = {
    **{metric.value: _scattered(metric) for metric in Metric},
    "fractional": lambda cities: Problem.from_points(_unit(cities)),
    "fractional-matrix": lambda cities: _matrix(_unit(cities, cities)),
    "over-2^32": _scattered(Metric.EUC_2D, side=1e11),
    "matrix-over-2^32": _scattered(Metric.EXPLICIT, side=1e12),
    "tied-matrix": _scattered(Metric.EXPLICIT, side=3),
    "grid": _grid,
    "clusters": _clusters,
    "far-clusters": lambda cities: _clusters(cities, apart=1e11),
    "duplicates": lambda cities: _whole(np.rint(_unit(cities) * cities**0.5 / 2) * 10),
    "line": lambda cities: _whole(np.rint(_unit(cities, 1) * 10_000) * (3, 4)),
}
CONSTRAINED: dict[str, Shape] = {
    "open": lambda cities: _clusters(cities).constrained(open=True),
    "open-from": lambda cities: _grid(cities).constrained(open=True, start=1),
    "fixed": lambda cities: _grid(cities).constrained(start=0, end=1, fixed=_pairs(cities)),
    "asymmetric": lambda cities: Problem.from_matrix(_unit(cities, cities)),
    "forbidden": _sparse,
}
