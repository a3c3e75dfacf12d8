"""Like problems as one array, so that they are checked and measured with no Python work per problem."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from gpu_aco.problem import best_known, checks, metrics
from gpu_aco.problem.metrics import Floats, Ints
from gpu_aco.problem.problem import Problem


@dataclass(frozen=True)
class Stack:
    """Problems that agree in `kind_of`. Only tiny ones, which need no search, may have constraints."""

    indices: Ints  # their places in the caller's list
    numbers: Any  # each one's points or matrix, as an array or a list
    first: Problem
    problems: Sequence[Problem] | None = None  # None if they differ from the first only in their numbers

    def __len__(self) -> int:
        return len(self.indices)

    def problem(self, row: int) -> Problem:
        if self.problems:
            return self.problems[row]
        (numbers,) = self.part(slice(row, row + 1)).numbers
        return replace(self.first, **{"matrix" if self.first.points is None else "points": numbers})

    def part(self, rows: slice) -> Self:
        """Its numbers are one new array, with the type and the zero diagonal that a Problem's have."""
        numbers = np.array(self.numbers[rows])
        if self.first.points is None:
            clear_diagonals(numbers)
        numbers = numbers.astype(self.first.numbers.dtype, copy=False)
        problems = self.problems and self.problems[rows]
        return replace(self, indices=self.indices[rows], numbers=numbers, problems=problems)

    def best_known(self) -> list[int | None]:
        """Each problem's `best_known`."""
        if self.first.integral and best_known.has_size(self.first.cities):
            return [self.problem(row).best_known for row in range(len(self))]
        return [None] * len(self)

    def from_starts(self, tours: Ints) -> Ints:
        """The tours, each turned to begin at its problem's start. Paths stay as they are."""
        if self.first.open:
            return tours
        starts = np.array([[each.start or 0] for each in self.problems or [self.first]])
        steps = (tours == starts).argmax(axis=1, keepdims=True) + np.arange(tours.shape[1])
        return np.take_along_axis(np.hstack([tours, tours]), steps, axis=1)

    def distances(self, a: Ints, b: Ints) -> NDArray[Any]:
        """For a `part`: as `Problem.distance`, with a row of pairs per problem, or one row for all."""
        first, offsets = self.first, np.arange(len(self))[:, None] * self.first.cities
        if first.points is None:
            return np.asarray(self.numbers.take((offsets + a) * first.cities + b))
        points = self.numbers.reshape(-1, first.metric.axes)
        measure = metrics.rounded if first.integral else metrics.unrounded
        return measure(first.metric, points.take(offsets + a, axis=0), points.take(offsets + b, axis=0))

    def legs(self, tours: Ints) -> NDArray[Any]:
        """For a `part`: the lengths of the edges of one tour per problem."""
        return self.distances(tours, np.roll(tours, -1, axis=1))[:, : self.first.cities - self.first.open]

    def lengths(self, tours: Ints) -> list[Any]:
        """For a `part`: what `Problem.tour_length` gives for one unchecked tour per problem."""
        legs = self.legs(tours)
        if self.first.integral:
            return list(legs.astype(np.int64).sum(axis=1).tolist())
        return list(map(math.fsum, legs.tolist()))


def kind_of(problem: Problem) -> tuple[Any, ...]:
    """What the problems of a stack have in common. The number of cities comes first."""
    numbers = problem.numbers
    return len(numbers), problem.metric, problem.distances, problem.symmetric, problem.open, numbers.dtype


def clear_diagonals(matrices: NDArray[Any]) -> None:
    cities = np.arange(matrices.shape[1])
    matrices[:, cities, cities] = 0


def extents(points: NDArray[Any]) -> tuple[Floats, Floats]:
    """For an array of problems: each one's lowest and highest coordinates, a row per axis."""
    axes = np.moveaxis(points, 2, 0)  # NumPy reduces across a short last axis several times slower
    low, high = np.array([(axis.min(axis=1), axis.max(axis=1)) for axis in axes], float).swapaxes(0, 1)
    return low, high


def surely_usable(points: NDArray[Any]) -> NDArray[np.bool_]:
    """For an array of problems: those that pass `Problem.from_points` with room to spare."""
    low, high = extents(points)
    bounded = (np.maximum(-low, high) < checks.EXACT_RANGE[1] / 10).all(axis=0)
    return np.asarray(bounded & (high > low + checks.EXACT_RANGE[0] * 10).any(axis=0))
