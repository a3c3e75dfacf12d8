"""Generated problems, each hard for the kernels in its own way."""

from collections.abc import Callable

import numpy as np

from gpu_aco import Problem
from gpu_aco.problem import Metric
from gpu_aco.problem.metrics import Floats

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


def _grid(cities: int) -> Problem:
    return Problem.from_points(10 * np.column_stack(np.divmod(np.arange(cities), round(cities**0.5))))


def _clusters(cities: int, apart: float = 1e5) -> Problem:
    centres = _unit(1 + cities // 25) * apart
    return Problem.from_points(np.rint(np.resize(centres, (cities, 2)) + _unit(cities) * 300))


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
    "duplicates": lambda cities: Problem.from_points(np.rint(_unit(cities) * cities**0.5 / 2) * 10),
    "line": lambda cities: Problem.from_points(np.rint(_unit(cities, 1) * 10_000) * (3, 4)),
}
