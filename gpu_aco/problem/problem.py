"""A travelling salesman problem: cities, the distances between them, and what a tour must respect."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gpu_aco import memory
from gpu_aco.errors import InputError
from gpu_aco.problem import (
    best_known,
    checks,
    constraints,
    metrics,
    missing_links,
    names,
    rounding,
    strokes,
    vectors,
)
from gpu_aco.problem.extremes import Extremes
from gpu_aco.problem.metrics import Floats, Ints, Metric
from gpu_aco.problem.network import Network, Walk
from gpu_aco.problem.strokes import Strokes
from gpu_aco.problem.vectors import MetricName

type Distances = Literal["tsplib", "exact"]  # whole numbers as TSPLIB defines them, or unrounded floats
LEGS_AT_ONCE = 8192  # few enough for their points to stay in the cache


@dataclass(frozen=True, eq=False)
class Problem:
    """Cities are indexed from 0; `ids` has the number that each goes by in its file.

    `load`, `from_points`, `from_matrix` and `constrained` check their input. The plain constructor trusts it.
    """

    name: str
    metric: Metric
    points: Floats | None  # (n, 2) or (n, 3); None for EXPLICIT
    matrix: (
        Ints | Floats | None
    )  # (n, n) with a zero diagonal, and inf for a forbidden edge; only for EXPLICIT
    ids: Ints
    distances: Distances
    symmetric: bool = True
    open: bool = False  # a path, which does not return to its start
    start: int | None = None
    end: int | None = None
    fixed: Ints = field(default_factory=lambda: np.empty((0, 2), np.int64))  # directed unless symmetric
    labels: Sequence[str] | None = field(default=None, repr=False)  # what the input calls each city
    network: Network | None = field(default=None, repr=False)  # if the distances are its shortest paths
    of_strokes: bool = False  # whether the cities are the ends of strokes: see `strokes.py`
    # A field, so that `replace` hands on what is known of a matrix that it does not change.
    _extremes: Extremes | None = field(default=None, repr=False)

    def __post_init__(self) -> None:
        if self._extremes is None or self._extremes.matrix is not self.matrix:
            object.__setattr__(self, "_extremes", None if self.matrix is None else Extremes(self.matrix))

    @classmethod
    def from_points(
        cls,
        points: ArrayLike,
        metric: MetricName | None = None,
        *,
        name: str = "points",
        ids: ArrayLike | None = None,
        labels: Sequence[str] | None = None,
        distances: Distances | None = None,
    ) -> Self:
        """One row of coordinates per city. Distances are exact straight lines unless a metric is given.

        `metric` is a `Metric` or its name, or whatever SciPy's `pdist` takes, for rows of any width.
        """
        rows = checks.as_floats(points, "points")
        if isinstance(metric, str) and metric.upper() in list(Metric):
            metric = Metric(metric.upper())
        elif metric is not None:
            distances = distances or "exact"
            if not (same := vectors.built_in(metric, rows.shape)):
                matrix = vectors.pairwise(rows, metric)
                return cls.from_matrix(matrix, name=name, ids=ids, labels=labels, distances=distances)
            metric = same
        rounds = metric not in (None, Metric.GREAT_CIRCLE)
        metric = checks.checked_metric(metric, rows.shape)
        first_heading = str(next(iter(getattr(points, "columns", ())), "")).lower()
        if metric.spherical and first_heading.startswith(("lon", "lng")):
            raise InputError(f"the latitude must come first, and the first column is {first_heading!r}")
        ids = checks.checked_ids(ids, len(rows))
        checks.check_points(rows, metric, ids)
        exact = distances is None and (not rounds or rounding.erases_geometry(metric, rows))
        problem = cls(name, metric, rows, None, ids, "exact", labels=_checked_labels(labels, len(rows)))
        return problem.measured("exact" if exact else distances or "tsplib")

    @classmethod
    def from_matrix(
        cls,
        matrix: ArrayLike,
        *,
        name: str = "matrix",
        ids: ArrayLike | None = None,
        labels: Sequence[str] | None = None,
        distances: Distances | None = None,
        symmetric: bool | None = None,
        copy: bool = True,
    ) -> Self:
        """`matrix[a][b]` is the way from a to b, or inf if there is none. The diagonal is ignored.

        A data frame's columns are matched to its rows by name, and the names become the labels or ids.
        `copy=False` gives the array away: the problem may keep and overwrite it, so do not use it again.
        """
        weights = checks.as_weights(missing_links.unmasked(matrix), copy)
        if weights.ndim != 2 or weights.shape[0] != weights.shape[1]:
            raise InputError(f"a distance matrix must be square, not of the shape {weights.shape}")
        frame: Any = matrix
        if len(weights) and hasattr(frame, "index") and hasattr(frame, "columns"):
            cities, order = names.aligned(list(map(str, frame.index)), list(map(str, frame.columns)))
            weights, own = weights.take(order, axis=1), names.ids_and_labels(cities)
            if not names.are_counting(cities):
                ids, labels = own[0] if ids is None else ids, own[1] if labels is None else labels
        ids, labels = checks.checked_ids(ids, len(weights)), _checked_labels(labels, len(weights))
        np.fill_diagonal(weights, 0)
        extremes = Extremes(weights)
        checks.check_matrix(extremes, ids)
        if max(-extremes.least, extremes.greatest) >= checks.MAX_VALUE:  # such integers count as floats
            weights = weights.astype(float, copy=False)
        symmetric = symmetric is not False and checks.is_symmetric(weights, ids, required=bool(symmetric))
        whole = distances is None and rounding.is_whole(weights)
        if whole and checks.adds_up_exactly(extremes.longest_edge, len(ids)):
            distances = "tsplib"
        problem = cls(
            name, Metric.EXPLICIT, None, weights, ids, "exact", symmetric, labels=labels, _extremes=extremes
        )
        return problem._measured(distances or "exact", overwrite=True)

    @classmethod
    def from_strokes(
        cls,
        rows: ArrayLike,
        metric: MetricName | None = None,
        *,
        reversible: bool = True,
        name: str = "strokes",
        distances: Distances | None = None,
    ) -> Self:
        """One row (x1, y1, x2, y2) per stroke. A tour draws each, and its length is the pen's whole way."""
        numbers = checks.as_floats(rows, "strokes")
        if numbers.shape[1:] not in ((4,), (2, 2)):
            raise InputError(f"each stroke needs x1, y1, x2 and y2, and the shape is {numbers.shape}")
        problem = cls.from_points(numbers.reshape(-1, 2), metric, name=name, distances=distances)
        ends = np.arange(problem.cities)
        if not reversible:  # only a matrix can have directed fixed edges
            memory.require_host(8 * len(ends) ** 2, "strokes that cannot be reversed need a matrix")
            matrix = np.empty((len(ends),) * 2, np.int64 if problem.integral else float)
            for end, row in enumerate(matrix):
                row[:] = problem.distance(end, ends)
            problem = replace(problem, metric=Metric.EXPLICIT, points=None, matrix=matrix, symmetric=False)
        return replace(problem, fixed=ends.reshape(-1, 2), of_strokes=True)

    def with_costs_of(self, other: "Problem") -> Self:
        """These cities and constraints, with the distances of another problem of the same size."""
        costs = ("metric", "points", "matrix", "distances", "symmetric", "network", "_extremes")
        return replace(self, **{name: getattr(other, name) for name in costs})

    def measured(self, distances: Distances) -> Self:
        """The same problem with exact distances, or with whole ones."""
        return self._measured(distances, overwrite=False)

    def _measured(self, distances: Distances, overwrite: bool) -> Self:
        if distances not in ("exact", "tsplib"):
            raise InputError(f"distances must be exact or tsplib, not {distances!r}")
        checks.check_scale(self.longest_edge, self.cities, whole=distances == "tsplib")
        if (matrix := self.matrix) is not None:
            if distances == "tsplib":
                matrix = rounding.whole(matrix, self.extremes.greatest == np.inf, overwrite)
            else:
                matrix = matrix.astype(float, copy=False)
            matrix.flags.writeable = False  # a change would outdate `extremes`
        return replace(self, matrix=matrix, distances=distances)

    def constrained(
        self,
        *,
        open: bool = False,
        start: int | None = None,
        end: int | None = None,
        fixed: ArrayLike | None = None,
    ) -> Self:
        """Adds constraints, by index. `start` alone is a round trip from there; `end` makes it a path."""
        if not open and start is None and end is None and fixed is None:
            return self
        start = self.start if start is None else checks.checked_index(start, self.cities, "start")
        end = self.end if end is None else checks.checked_index(end, self.cities, "end")
        if start == end and not (open or self.open):
            end = None
        edges = self.fixed if fixed is None else constraints.merged_edges(self, fixed)
        problem = replace(self, open=open or self.open or end is not None, start=start, end=end, fixed=edges)
        constraints.check_feasible(problem)
        return problem

    @property
    def cities(self) -> int:
        return len(self.ids)

    @property
    def integral(self) -> bool:
        """Whether every distance is a whole number."""
        return self.distances == "tsplib"

    @property
    def numbers(self) -> Floats | Ints:
        """The points or the matrix, whichever defines the distances."""
        numbers = self.points if self.matrix is None else self.matrix
        assert numbers is not None
        return numbers

    @property
    def extremes(self) -> Extremes:
        """The least and greatest entries of the matrix, each computed once. Only for a matrix."""
        assert self._extremes is not None
        return self._extremes

    @property
    def longest_edge(self) -> float:
        """A bound on what the search takes an edge to cost."""
        if self.points is None:
            return self.extremes.longest_edge
        return checks.longest_edge(self.metric, self.points)

    @cached_property
    def best_known(self) -> int | None:
        """The shortest published length, if this is a well-known instance."""
        return best_known.look_up(self) if self.integral and not self.open else None

    def index_of(self, ids: ArrayLike) -> Ints:
        wanted, by_id = np.asarray(ids), np.argsort(self.ids)
        indices: Ints = by_id[np.searchsorted(self.ids, wanted, sorter=by_id).clip(max=self.cities - 1)]
        if (unknown := wanted[self.ids[indices] != wanted]).size:
            raise InputError(
                f"the problem lacks node {unknown[0]} (its ids run from {self.ids.min()} to {self.ids.max()})"
            )
        return indices

    def distance(self, a: ArrayLike, b: ArrayLike) -> NDArray[Any]:
        """From the cities of one index array to those of another, broadcast against it."""
        a, b = np.asarray(a), np.asarray(b)
        if self.points is None:
            return np.asarray(self.numbers[a, b])
        measure = metrics.rounded if self.integral else metrics.unrounded
        distances = measure(self.metric, self.points.take(a, axis=0), self.points.take(b, axis=0))
        # The formulas for the globe put a city at distance 1 from itself.
        return np.where(a == b, 0, distances) if self.metric.spherical else np.asarray(distances)

    def legs(self, order: Ints) -> NDArray[Any]:
        """The length of each edge of an unchecked tour."""
        stops = np.append(order, order[0])
        pieces = (stops[first : first + LEGS_AT_ONCE + 1] for first in range(0, len(order), LEGS_AT_ONCE))
        legs = np.concatenate([self.distance(piece[:-1], piece[1:]) for piece in pieces])
        return legs[: self.cities - self.open]

    def tour_length(self, tour: ArrayLike) -> int | float:
        """Of a tour of 0-based indices. Raises InputError unless it is one that the problem allows."""
        order = checks.checked_tour(tour, self.ids)
        edges = self.legs(order)
        constraints.check_tour(self, order, edges)
        # fsum gives one answer wherever the tour starts and whichever way it runs.
        return int(edges.astype(np.int64).sum()) if self.integral else math.fsum(edges.tolist())

    def walk(self, tour: ArrayLike) -> Walk | None:
        """Every node that the tour passes; None unless the problem was read with `revisit`."""
        return self.network.walk(checks.checked_tour(tour, self.ids), not self.open) if self.network else None

    def strokes(self, tour: ArrayLike) -> Strokes | None:
        """The order and direction in which the tour draws the strokes; None for other problems."""
        return strokes.along(self, checks.checked_tour(tour, self.ids)) if self.of_strokes else None

    def space(self) -> Floats | None:
        """Points in which straight-line distance orders neighbours; None for a matrix."""
        if self.points is not None and self.metric.spherical:
            return metrics.unit_vectors(self.metric, self.points)
        return self.points


def _checked_labels(labels: Sequence[str] | None, cities: int) -> list[str] | None:
    if labels is not None and len(labels) != cities:
        raise InputError(f"{cities} cities need as many labels, not {len(labels)}")
    return None if labels is None else list(map(str, labels))
