"""The graphs of a stack of small problems. `kernels/preprocess/distance_table.cuh` makes them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from gpu_aco.device.batch import BatchLauncher
from gpu_aco.device.launcher import Launcher
from gpu_aco.device.layout import CONSTANTS
from gpu_aco.preprocess.cycle_form import Cities, CycleForm, both_sides
from gpu_aco.preprocess.graph import KERNEL_METRICS, NEAR, Graph
from gpu_aco.preprocess.preferred import preferred_candidates
from gpu_aco.problem import Problem, metrics
from gpu_aco.problem.metrics import Floats, Ints
from gpu_aco.problem.stack import Stack, extents

LONGEST_BITS = 48  # of a fractional length as the kernels first have it; they drop the digits not needed
# The widest range from the shortest edge to the longest that leaves enough digits for both.
WIDEST_RANGE = 2 ** (LONGEST_BITS - CONSTANTS["SPARE_BITS"])
# As a multiple of the median city's shortest edge. The table takes its precision from the candidates'
# lengths, so penalties among them would round the ordinary edges away.
LONGEST_CANDIDATE = 100
SPARE_ROWS = 6 + 2 * 24  # after the coarse table: WORK_ROWS + SAVED_ROWS × MOST_LEVELS of coarse_table.cuh


def suit_tables(stack: Stack) -> NDArray[np.bool_]:
    """For a `part` of closed problems with no fixed edge: those whose lengths need no care from the host."""
    problem, numbers = stack.first, stack.numbers
    if problem.points is not None:
        return np.asarray((np.abs(numbers).max(axis=(1, 2)) < WIDEST_RANGE) | (not problem.integral))
    longest = numbers.max(axis=(1, 2))
    nearest = np.sort(np.where(numbers > 0, numbers, longest[:, None, None]).min(axis=2))
    shortest = 1 if problem.integral else nearest[:, 0]
    suitable = (numbers.min(axis=(1, 2)) >= 0) & (longest / WIDEST_RANGE < shortest)
    ordinary = numbers <= LONGEST_CANDIDATE * nearest[:, problem.cities // 2, None, None]
    for axis in (1,) if problem.symmetric else (1, 2):
        suitable &= ordinary.sum(axis=axis, dtype=np.int16).min(axis=1) >= min(NEAR + 1, problem.cities)
    return np.asarray(suitable)


class _OwnForm(CycleForm):
    """The cycle form of a problem that suits a table, as far as `preferred_candidates` reads it."""

    def __init__(self, problem: Problem) -> None:
        self.problem, self.partner = problem, _partners(problem)
        self.original = np.arange(problem.cities).repeat(2 - problem.symmetric)
        self.cities, self.city_of = len(self.original), np.arange(problem.cities, dtype=np.int32)


def _partners(problem: Problem) -> Cities | None:
    """In an asymmetric problem, a fixed edge joins the arrival 2c at city c to the departure 2c + 1."""
    return None if problem.symmetric else np.arange(2 * problem.cities, dtype=np.int32) ^ 1


def preferred_rows(problem: Problem, candidate_edges: Any) -> Cities:
    """`preferred_candidates` for a problem that suits a table."""
    return preferred_candidates(_OwnForm(problem), [] if candidate_edges is None else candidate_edges)


class DistanceTables(Graph):
    """Stands for all the problems of a stack. Cities keep their order.

    The kernels' lengths include penalties, so they only serve to compare tours of one problem.
    """

    def __init__(self, stack: Stack, preferred: Cities | None = None) -> None:
        """`preferred` has each problem's rows from `preferred_rows`."""
        problem, numbers, count = stack.first, stack.numbers, len(stack)
        self._whole, self._symmetric = problem.integral, problem.symmetric
        self.cities = problem.cities * (2 - problem.symmetric)
        metric = KERNEL_METRICS[problem.metric] if problem.symmetric else "ASYMMETRIC"
        same = {"cities": self.cities, "metric": CONSTANTS[metric], "hub": -1}
        self.fields: dict[str, Any] = {name: [value] * count for name, value in same.items()}
        if preferred is not None:
            self.fields["preferred"] = preferred
        if (partners := _partners(problem)) is not None:
            self.fields["partner"] = np.tile(partners, (count, 1))
        if problem.points is None:
            if not self._whole:
                if problem.symmetric:  # the two ways may differ in the last digits
                    numbers = np.minimum(numbers, numbers.swapaxes(1, 2))
                numbers = np.rint(numbers * self._scales(numbers.max(axis=(1, 2)))[:, None, None])
            self.fields["matrix"] = numbers
            return
        if radius := metrics.RADII.get(problem.metric):
            self.fields["radius"] = (radius * self._scales(np.full(count, radius * np.pi))).tolist()
            space = metrics.unit_vectors(problem.metric, numbers.reshape(-1, 2)).reshape(count, -1, 3)
        else:
            low, high = extents(numbers)
            space = numbers * self._scales((high - low).sum(axis=0))[:, None, None]
        self.fields["plane"] = space[..., :2]
        if space.shape[2] == 3:
            self.fields["height"] = space[..., 2]

    def complete(self, launcher: Launcher) -> None:
        assert isinstance(launcher, BatchLauncher)
        state, cities = launcher.state, launcher.cities
        if "plane" in self.fields:
            launcher.allocate(state.graph, matrix=(cities, cities))
            launcher.launch("tabulate", 1)
            launcher.set_metric(CONSTANTS["MATRIX"])
        state.batch.whole = self._whole
        launcher.allocate(state.graph, near=(cities, NEAR), near_length=(cities, NEAR))
        rows = cities // (2 - self._symmetric)
        launcher.allocate(
            state.batch, coarse=(rows + SPARE_ROWS, rows + 7), tree_tour=(cities,), best_length=(2,)
        )
        launcher.launch("ascend", 1)
        if "preferred" in self.fields:
            launcher.launch("measure_candidates", launcher.blocks)

    def reduce(self, tours: Ints) -> Ints:
        """The kernels' form of one tour per problem."""
        return (
            tours if self._symmetric else both_sides(tours.ravel()).reshape(len(tours), -1).astype(np.int64)
        )

    def restore(self, tours: NDArray[np.integer]) -> Ints:
        """The problems' tours from the kernels', which may be followed by padding."""
        tours = tours[:, : self.cities].astype(np.int64)
        if self._symmetric:
            return tours
        # A tour runs forwards if each arrival is followed by its own departure.
        backwards = (tours[:, 0] ^ 1 == tours[:, 1]) == (tours[:, 0] % 2 == 1)
        return np.where(backwards[:, None], tours[:, ::-2], tours[:, ::2]) // 2

    def lengths(self, measured: NDArray[np.integer]) -> Floats:
        return measured.astype(float)

    def _scales(self, longest: Floats) -> Floats:
        """Powers of two, so that scaling is exact."""
        return np.ones(len(longest)) if self._whole else np.ldexp(1.0, LONGEST_BITS - np.frexp(longest)[1])
