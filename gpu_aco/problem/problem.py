"""A symmetric travelling salesman problem."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gpu_aco.errors import InputError
from gpu_aco.problem import best_known, checks, metrics, rounding
from gpu_aco.problem.metrics import Floats, Ints, Metric


@dataclass(frozen=True, eq=False)
class Problem:
    """Cities are indexed from 0; `ids` has the number that each goes by in its file.

    `load`, `from_points` and `from_matrix` check their input. The plain constructor trusts it.
    """

    name: str
    metric: Metric
    points: Floats | None  # (n, 2) or (n, 3); None for EXPLICIT
    matrix: Ints | Floats | None  # (n, n), symmetric with a zero diagonal; only for EXPLICIT
    ids: Ints
    distances: Literal["tsplib", "exact"]  # whole numbers as TSPLIB defines them, or unrounded floats

    @classmethod
    def from_points(
        cls,
        points: ArrayLike,
        metric: Metric | str = Metric.EUC_2D,
        *,
        name: str = "points",
        ids: ArrayLike | None = None,
    ) -> Self:
        """A row of coordinates a city. Ids count from 1 unless given."""
        metric, rows = Metric(metric), np.array(points, dtype=np.float64, order="C")
        if metric is Metric.EXPLICIT:
            raise InputError("EXPLICIT distances need a matrix, not points")
        if rows.ndim != 2 or rows.shape[1] != metric.axes:
            raise InputError(f"{metric} needs {metric.axes} coordinates a city, not the shape {rows.shape}")
        ids = checks.checked_ids(ids, len(rows))
        checks.check_points(rows, metric, ids)
        exact = rounding.erases_geometry(metric, rows)
        return cls(name, metric, rows, None, ids, "exact" if exact else "tsplib")

    @classmethod
    def from_matrix(cls, matrix: ArrayLike, *, name: str = "matrix", ids: ArrayLike | None = None) -> Self:
        """A square, symmetric table of weights, whose diagonal is ignored."""
        weights = np.array(matrix, dtype=np.float64, order="C")
        if weights.ndim != 2 or weights.shape[0] != weights.shape[1]:
            raise InputError(f"a distance matrix must be square, not of the shape {weights.shape}")
        ids = checks.checked_ids(ids, len(weights))
        np.fill_diagonal(weights, 0)
        checks.check_matrix(weights, ids)
        whole = weights.astype(np.int64)
        if (whole == weights).all():
            return cls(name, Metric.EXPLICIT, None, whole, ids, "tsplib")
        return cls(name, Metric.EXPLICIT, None, weights, ids, "exact")

    @property
    def cities(self) -> int:
        return len(self.ids)

    @property
    def integral(self) -> bool:
        """Whether every distance is a whole number."""
        return self.distances == "tsplib" if self.matrix is None else self.matrix.dtype.kind == "i"

    @property
    def numbers(self) -> Floats | Ints:
        """The points or the matrix, whichever defines the distances."""
        numbers = self.points if self.matrix is None else self.matrix
        assert numbers is not None
        return numbers

    @cached_property
    def best_known(self) -> int | None:
        """The shortest published length, if this is a well-known instance."""
        return best_known.look_up(self.metric, self.numbers) if self.integral else None

    def distance(self, a: ArrayLike, b: ArrayLike) -> NDArray[Any]:
        """Between the cities of two broadcastable index arrays: int64 when `integral`, else float64."""
        a, b = np.asarray(a), np.asarray(b)
        if self.points is None:
            return np.asarray(self.numbers[a, b])
        measure = metrics.rounded if self.integral else metrics.unrounded
        distances = measure(self.metric, self.points.take(a, axis=0), self.points.take(b, axis=0))
        # The formulas for the globe put a city at distance 1 from itself.
        return np.where(a == b, 0, distances) if self.metric.spherical else np.asarray(distances)

    def tour_length(self, tour: ArrayLike) -> int | float:
        """The length of a closed tour of 0-based indices. Raises InputError unless it is a permutation."""
        order = checks.checked_tour(tour, self.ids)
        edges = self.distance(order, np.roll(order, -1))
        # fsum gives one answer wherever the tour starts and whichever way it runs.
        return int(edges.sum()) if self.integral else math.fsum(edges.tolist())

    def space(self) -> Floats | None:
        """Points in which straight-line distance orders neighbours; None for a matrix."""
        if self.points is not None and self.metric.spherical:
            return metrics.unit_vectors(self.metric, self.points)
        return self.points
