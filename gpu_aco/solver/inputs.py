"""The problems that `solve_many` and `improve` are given: checked, and sorted into stacks of like ones."""

import math
import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import compress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gpu_aco.errors import InputError
from gpu_aco.formats.given import as_problem, check_reachable, take_reading
from gpu_aco.formats.sets import ProblemSet, load_set
from gpu_aco.preprocess import exact
from gpu_aco.preprocess.distance_tables import suit_tables
from gpu_aco.problem import Problem, checks
from gpu_aco.problem.metrics import Ints
from gpu_aco.problem.stack import Stack, clear_diagonals, extents, kind_of, surely_usable
from gpu_aco.solver.solver import checked_initial

FEWEST_CITIES = 4  # in a stack; fewer have at most two tours
MOST_CITIES = 1000  # in a problem that shares launches; a larger one keeps a device busy by itself
# Cities at nearly one place fill each other's candidate lists. Such a problem needs the set-up of `solve`,
# which merges copies and adds edges between clusters: as a distance table, it ended up to 6% longer.
# It is known by this many cities in one cell of a grid, which uniform points almost never have.
CROWD, CELLS_PER_AXIS = 4, 1024
NUMBERS_AT_ONCE = 1 << 17  # when a stack is checked, so that the work fits the cache


@contextmanager
def faults_of(index: int) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"problem {index}: {error}") from None


class Inputs:
    """Every problem is in one of the `stacks`, or among the `others` under its index."""

    def __init__(self, problems: Any, options: dict[str, Any]) -> None:
        """Removes the options that describe the problems."""
        self._reading, self._fixed = take_reading(options), options.pop("fixed", None)
        self.stacks: list[Stack] = []
        self.others: dict[int, Problem] = {}
        self.set: ProblemSet | None = None  # if the problems are one
        if isinstance(problems, str | os.PathLike):
            problems = load_set(problems, **self._reading)
            self._reading = {}
        if isinstance(problems, ProblemSet):
            self.set = problems
            if isinstance(arrays := problems.arrays, np.ndarray) and _are_defaults(problems.reading):
                problems = arrays if self._is_bare(arrays, (2,)) or self._is_matrix(arrays) else problems
        if isinstance(problems, np.ndarray) and hasattr(problems, "mask") and problems.ndim == 3:
            problems = list(problems)  # a plain array would lose the masks, which forbid edges
        if hasattr(problems, "shape") and (problems := checks.as_array(problems)).ndim != 3:
            raise InputError(f"an array of problems must have the shape (count, n, 2), not {problems.shape}")
        if not isinstance(problems, Iterable):
            raise InputError(f"give an array, a file or a list of problems, not {type(problems).__name__}")
        if isinstance(problems, np.ndarray) and self._is_bare(problems, (2, 3)):
            self._add_points(np.arange(len(problems)), problems)
        elif isinstance(problems, np.ndarray) and self._is_matrix(problems):
            self._add_matrices(np.arange(len(problems)), problems)
        else:
            self._add_each(problems)
        self._stack_others()
        self.count = len(self.others) + sum(map(len, self.stacks))

    def sizes(self) -> list[tuple[int, int]]:
        """Numbers of cities, each with a number of problems."""
        stacked = [(stack.first.cities, len(stack)) for stack in self.stacks]
        return stacked + [(problem.cities, 1) for problem in self.others.values()]

    def unstack(self, only_tiny: bool = False) -> None:
        for stack in self.stacks:
            if is_tiny(stack.first) or not only_tiny:
                self.others |= {index: stack.problem(row) for row, index in enumerate(stack.indices.tolist())}
        self.stacks = [stack for stack in self.stacks if only_tiny and not is_tiny(stack.first)]

    def _is_plain(self, numbers: NDArray[Any], reading: dict[str, Any]) -> bool:
        sized = FEWEST_CITIES <= numbers.shape[-2] <= MOST_CITIES and numbers.dtype.kind in "fiu"
        return sized and self._fixed is None and _are_defaults(reading)

    def _is_bare(self, points: NDArray[Any], widths: tuple[int, ...]) -> bool:
        """Whether the last two axes are plain coordinates, which no option reads in another way."""
        return points.shape[-1] in widths and self._is_plain(points, self._reading)

    def _is_matrix(self, numbers: NDArray[Any]) -> bool:
        """Whether the last two axes are distances, which no option changes."""
        reading = self._reading | {"matrix": None}
        if reading.get("zeros") == "free":
            del reading["zeros"]
        return numbers.shape[-1] == numbers.shape[-2] and self._is_plain(numbers, reading)

    def _add_each(self, problems: Iterable[Any]) -> None:
        by_shape: defaultdict[tuple[int, ...], dict[int, NDArray[Any]]] = defaultdict(dict)
        as_they_are = self._fixed is None and _are_defaults(self._reading)
        for index, each in enumerate(problems):
            if as_they_are and isinstance(each, Problem) and each.matrix is None:
                self.others[index] = each
            elif (
                type(each) is np.ndarray
                and each.ndim == 2
                and (self._is_bare(each, (2,)) or self._is_matrix(each))
            ):
                by_shape[each.shape][index] = each
            else:
                self._add(index, each)
        for (_, width), like in by_shape.items():
            if width == 2:
                self._add_points(np.array(list(like)), np.array(list(like.values())))
            else:
                self._add_matrices(np.array(list(like)), list(like.values()))

    def _add(self, index: int, given: Any) -> None:
        with faults_of(index):
            plain = isinstance(given, Problem) and _are_defaults(self._reading)
            problem = given if plain else as_problem(given, **self._reading)
            self.others[index] = problem = problem.constrained(fixed=self._fixed)
            check_reachable(problem)

    def _add_points(self, indices: Ints, points: NDArray[Any]) -> None:
        if not (usable := surely_usable(points) & ~_are_crowded(points)).all():
            for row in np.flatnonzero(~usable):
                with faults_of(indices[row]):
                    self.others[int(indices[row])] = Problem.from_points(points[row])
            indices, points = indices[usable], points[usable]
        if len(points):
            self.stacks.append(Stack(indices, points, Problem.from_points(points[0])))

    def _add_matrices(self, indices: Ints, matrices: Any) -> None:
        """`matrices` is an array or a list. It is not copied, since it may be a large file's."""
        if not len(indices):
            return
        free, parts = self._reading.get("zeros") == "free", _slices(len(indices), matrices[0].size)
        kinds = np.concatenate([_kinds_of_matrices(np.asarray(matrices[part]), free) for part in parts])
        for row in np.flatnonzero(kinds < 0):
            self._add(int(indices[row]), matrices[row])
        for kind in set(kinds.tolist()) - {-1}:
            like = [matrices[row] for row in np.flatnonzero(kinds == kind)]
            self._add_searchable(Stack(indices[kinds == kind], like, as_problem(like[0], **self._reading)))

    def _stack_others(self) -> None:
        kinds = defaultdict(list)
        for index, problem in self.others.items():
            if not (problem.open or len(problem.fixed)) or is_tiny(problem):
                kinds[kind_of(problem)].append(index)
        for (cities, *_), indices in kinds.items():
            if FEWEST_CITIES <= cities <= MOST_CITIES:
                like = [self.others.pop(index) for index in indices]
                self._add_searchable(Stack(np.array(indices), [each.numbers for each in like], like[0], like))

    def _add_searchable(self, stack: Stack) -> None:
        """Problems that need the set-up of `solve` go among the others. The numbers must be a list."""
        searchable = _are_searchable(stack)
        self.others |= {
            int(stack.indices[row]): stack.problem(row) for row in np.flatnonzero(~searchable).tolist()
        }
        if searchable.any():
            numbers = list(compress(stack.numbers, searchable))
            problems = stack.problems and list(compress(stack.problems, searchable))
            self.stacks.append(Stack(stack.indices[searchable], numbers, stack.first, problems))

    def one_each(self, given: Any, what: str) -> list[Any]:
        """A caller's array or list that has an entry for each problem."""
        given = checks.as_array(given) if hasattr(given, "shape") else given
        if not hasattr(given, "__len__") or getattr(given, "ndim", 1) == 0:
            raise InputError(f"give an array or a list of {what}, with one entry per problem")
        if len(given) != self.count:
            raise InputError(
                f"{what} must have one entry for each of the {self.count} problems, not {len(given)}"
            )
        return list(given)

    def check_tours(self, tours: Any) -> list[Ints]:
        """One tour for each problem, as indices. None stands for those of the set."""
        if tours is None and (tours := self.set.tours if self.set else None) is None:
            raise InputError("improve needs a tour for each problem, unless the problems' file has them")
        checked, doubtful = self.one_each(tours, "tours"), dict(self.others)
        for stack in self.stacks:
            cities = np.arange(stack.first.cities)
            constrained = stack.problems and is_tiny(stack.first)
            for row, index in enumerate(stack.indices.tolist()):
                if constrained or not _is_permutation(checked[index], cities):
                    doubtful[index] = stack.problem(row)
        for index, problem in sorted(doubtful.items()):
            with faults_of(index):
                checked[index] = checked_initial(checked[index], problem)
        return checked


def is_tiny(problem: Problem) -> bool:
    """Whether it is solved exactly, with no search."""
    return problem.cities <= exact.MOST_CITIES


def _slices(count: int, numbers_each: int) -> Iterator[slice]:
    step = math.ceil(NUMBERS_AT_ONCE / numbers_each)
    return (slice(first, first + step) for first in range(0, count, step))


def _are_searchable(stack: Stack) -> NDArray[np.bool_]:
    """Which of these problems can be solved as part of a stack."""
    if is_tiny(stack.first):
        return np.ones(len(stack), bool)
    parts = map(stack.part, _slices(len(stack), stack.first.numbers.size))
    of_points = stack.first.points is not None
    return np.concatenate(
        [
            suit_tables(part) & ~_are_crowded(part.numbers) if of_points else suit_tables(part)
            for part in parts
        ]
    )


def _kinds_of_matrices(given: NDArray[Any], zeros_are_costs: bool) -> Ints:
    """A number per matrix, which is the same for those that `as_problem` surely reads in the same way.

    It is -1 for a matrix with weights that may be faulty, may mark missing links, or are nearly symmetric.
    """
    matrices, cities = given.astype(float), given.shape[1]
    clear_diagonals(matrices)
    longest, back = matrices.max(axis=(1, 2)), matrices.swapaxes(1, 2)
    plain = (matrices.min(axis=(1, 2)) >= 0) & (longest > 10 * checks.EXACT_RANGE[0])
    plain &= longest < checks.MAX_VALUE / cities
    # A triangle that is all zeros would stand for the other one.
    most_zeros = cities + zeros_are_costs * (math.comb(cities, 2) - 1)
    plain &= (matrices == 0).sum(axis=(1, 2)) <= most_zeros
    symmetric = (matrices == back).all(axis=(1, 2))
    with np.errstate(over="ignore"):
        plain &= symmetric | (matrices > back * (1 + 2 * checks.ROUNDING)).any(axis=(1, 2))
    whole = (matrices == np.rint(matrices)).all(axis=(1, 2))
    return np.asarray(np.where(plain, 2 * whole + symmetric, -1))


def _are_defaults(reading: dict[str, Any]) -> bool:
    return all(value is None or value is False for value in reading.values())


def _are_crowded(points: NDArray[Any]) -> NDArray[np.bool_]:
    """For an array of problems: those with a CROWD of cities in one cell of a grid over their extent."""
    with np.errstate(all="ignore"):  # the coordinates may not have been checked yet
        low, high = extents(points)
        scales, cells = (CELLS_PER_AXIS - 1) / (high - low).max(axis=0)[:, None], np.zeros(points.shape[:2])
        for axis, lowest in enumerate(low):
            cells = cells * CELLS_PER_AXIS + np.floor((points[..., axis] - lowest[:, None]) * scales)
    cells.sort(axis=1)
    return np.asarray((cells[:, CROWD - 1 :] == cells[:, : 1 - CROWD]).any(axis=1))


def _is_permutation(tour: Any, cities: Ints) -> bool:
    alike = isinstance(tour, np.ndarray) and tour.dtype.kind in "iu" and tour.shape == cities.shape
    return alike and np.sort(tour.astype(cities.dtype)).tobytes() == cities.tobytes()
