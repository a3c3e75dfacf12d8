"""Any problem as the search sees it: a closed, symmetric tour in which a city has at most one fixed edge."""

import math
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gpu_aco.device.base import Device
from gpu_aco.preprocess import barriers
from gpu_aco.preprocess.copies import later_copies
from gpu_aco.preprocess.kd_order import kd_ordered
from gpu_aco.problem import constraints
from gpu_aco.problem.extremes import Extremes
from gpu_aco.problem.metrics import Floats, Ints
from gpu_aco.problem.problem import Problem

Cities = NDArray[np.int32]

MERGE_ABOVE = 50  # cities; below it copies stay apart, since with rounding a second visit can be a short cut


class CycleForm:
    """`original[city]` is the problem's index of a city. `restore` and `reduce` convert tours.

    - A chain of fixed edges shrinks to its two ends, which are each other's `partner`.
    - An open path passes through the hub, which comes last, unless both its ends are given.
    - Points are numbered in k-d tree order, on the `device` if there is one. Copies share a number.
    - With asymmetric distances, a chain or lone city is an arrival (even) and a departure (odd).
    - A forbidden edge costs more than any tour without one.
    """

    def __init__(self, problem: Problem, device: Device | None = None) -> None:
        self.problem = problem
        self._chains = first, last, depth = constraints.chains(problem)
        searched = (depth == 0) | (depth == depth[last])  # the ends of chains
        self._copies = self._stand_ins = np.empty(0, np.int64)
        space = problem.space()
        if space is not None and problem.cities > MERGE_ABOVE:
            lone = np.flatnonzero((first == last)[: problem.cities])
            self._copies, self._stand_ins = (lone[each] for each in later_copies(_rows(space, lone)))
            searched[self._copies] = False
        if problem.symmetric:
            self.original: Ints = np.flatnonzero(searched)
        else:
            self.original = np.column_stack([first, last])[depth == 0].ravel()
        self.cities = self.places = len(self.original)  # places are the cities with a row or a point

        fixed = float(problem.distance(*problem.fixed.T).sum())
        self.offset = max(fixed, 0.0)  # the part of a length that all tours have in common
        # Update rules divide by lengths, so the search's are never negative. A true length is at least
        # the search's plus this, which holds what negative weights and penalties on fixed edges add.
        self.shift = min(fixed, 0.0)
        self.space: Floats | None = None
        self.matrix: NDArray[Any] | None = None
        self.true_below = self.allowed_below = math.inf  # limits on the search's lengths: see `barriers`
        self.least_barrier = math.inf  # an edge this long is forbidden, or has a penalty that was lowered
        if space is None:
            self.matrix = self._reduced_matrix()
        else:
            self.places -= int(self.original[-1] == problem.cities)
            real = self.original[: self.places]
            order, self.space = kd_ordered(_rows(space, real), device)
            real[:] = order if self.places == len(space) else real[order]

        self.city_of = np.full(len(first), -1, np.int32)  # by the problem's index
        self.city_of[self.original] = np.arange(self.cities, dtype=np.int32)
        self.hub = int(self.city_of[problem.cities]) if problem.open else -1
        self.partner = self._partners()

    @property
    def has_one_tour(self) -> bool:
        return self.cities <= (3 if self.problem.symmetric else 4)

    @cached_property
    def longest_edge(self) -> float:
        """A bound on the length of any edge."""
        if self.matrix is None or self.matrix is self.problem.matrix:
            return self.problem.longest_edge
        return Extremes(self.matrix).longest_edge

    @property
    def copy_savings(self) -> int:
        """The most that a tour could save by visiting the copies of a point separately.

        With rounded distances, each detour through a copy can be one unit shorter than the direct edge.
        """
        return len(self._copies) if self.problem.integral else 0

    def distance(self, a: NDArray[np.integer], b: NDArray[np.integer]) -> NDArray[np.int64 | np.float64]:
        if self.matrix is None:
            if self.places == self.cities:
                return self.problem.distance(self.original[a], self.original[b])
            ends = (self.original[: self.places].take(each, mode="clip") for each in (a, b))
            return np.where(np.maximum(a, b) == self.hub, 0, self.problem.distance(*ends))
        if self.problem.symmetric:
            return np.asarray(self.matrix[a, b])
        departure = np.where(a % 2, a, b)
        weights = self.matrix[departure // 2, (a + b - departure) // 2]
        return np.asarray(np.where((a + b) % 2, weights, np.inf))

    def is_fixed(self, a: NDArray[np.integer], b: NDArray[np.integer]) -> NDArray[np.bool_]:
        return np.zeros(len(a), bool) if self.partner is None else self.partner[a] == b

    def length(self, tour: NDArray[np.integer]) -> float:
        following = np.roll(tour, -1)
        free = slice(None) if self.partner is None else self.partner[tour] != following
        return float(self.distance(tour[free], following[free]).sum()) + self.offset

    def restore(self, tour: NDArray[np.integer]) -> Ints:
        """The problem's tour, from its start, with each copy next to the city that stood in for it."""
        problem = self.problem
        if not problem.symmetric and tour[(np.argmin(tour) + 1) % self.cities] != 1:
            tour = tour[::-1]
        order = self.original[tour]
        if not problem.symmetric or self.cities < len(self.city_of):
            order = self._expanded(order)
        origin = problem.cities if problem.open else problem.start or 0
        order = starting_at(origin, order)[problem.open :]
        backwards = problem.start not in (None, order[0]) or problem.end not in (None, order[-1])
        return order[::-1].copy() if backwards else order

    def reduce(self, tour: Ints) -> Cities:
        """The cycle form's tour for one that the problem allows."""
        step = np.full(len(self.city_of), self.problem.cities)
        step[tour] = np.arange(self.problem.cities)
        return np.argsort(step[self.original], kind="stable").astype(np.int32)

    def _expanded(self, order: Ints) -> Ints:
        """With the cities inside chains, and the copies."""
        first, last, depth = self._chains
        step = np.empty(len(first), np.int64)
        step[order] = np.arange(self.cities)
        step[self._copies] = step[self._stand_ins]
        along = step[first]
        within = np.where((step[last] - along) % self.cities == 1, depth, -depth)
        within[self._copies] = self._copies
        return np.argsort(along * (2 * len(first)) + within)

    def _partners(self) -> Cities | None:
        first, last, _ = self._chains
        if not self.problem.symmetric:
            return np.arange(self.cities, dtype=np.int32) ^ 1
        if (first == last).all():
            return None
        others = (first + last)[self.original] - self.original
        return np.where(others == self.original, -1, self.city_of[others]).astype(np.int32)

    def _reduced_matrix(self) -> NDArray[Any]:
        problem = self.problem
        extremes = problem.extremes
        if problem.symmetric and not problem.integral:  # the two ways may differ in the last digits
            extremes = Extremes(np.minimum(extremes.matrix, extremes.matrix.T))
        matrix, shift, *limits = barriers.lowered(extremes)
        self.shift += shift * (problem.cities - problem.open - len(problem.fixed))
        self.least_barrier = min(map(abs, limits))
        if self.offset >= self.least_barrier:  # in the search's lengths it would swamp the other edges
            self.shift, self.offset = self.shift + self.offset, 0.0
        self.true_below, self.allowed_below = (limit + self.offset for limit in limits)
        if problem.open:
            matrix = np.pad(matrix, (0, 1))
        if len(problem.fixed) or problem.open:
            rows, columns = (
                (self.original,) * 2 if problem.symmetric else self.original.reshape(-1, 2).T[::-1]
            )
            matrix = matrix[np.ix_(rows, columns)]
            np.fill_diagonal(matrix, 0)
        return matrix.astype(np.int64, copy=False) if problem.integral else matrix


def starting_at(city: int, tour: Ints) -> Ints:
    return np.roll(tour, -int((tour == city).argmax()))


def both_sides(rows: NDArray[np.integer]) -> Cities:
    """The tour of an asymmetric problem's cycle form, from an order of its matrix's rows."""
    return np.asarray(2 * rows[:, None] + (0, 1), np.int32).ravel()


def _rows(points: Floats, rising: Ints) -> Floats:
    return points if len(rising) == len(points) else points.take(rising, axis=0)
