"""How `hybrid` spends a budget: the size and duration of each colony.

Work is counted in tour-rounds: one round of ants on one elite tour.
"""

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

from gpu_aco.algorithms.run import Run

# P tours for about 10·√P rounds: from P = 10 to 400, no other split of the same work did clearly better.
ROUNDS_A_ROOT = 10
START_ROUNDS = 14  # building and improving a tour costs about as much as this many rounds on it
LONGEST_STRETCH = 3  # times its natural rounds that a colony may take when the budget has them to spare
FEWEST_TOURS = 4  # below this, scouts on the best tour alone do better
MOST_TOURS = 5000  # about the teams that a large GPU runs at once
PILOT_SHARE = 1 / 32  # of the next colony's work: it gives an early tour for about 3% of the budget
FEWEST_PILOT_TOURS = 8
# A search ends early once this many colonies, each of at least this size, have found the best length.
AGREEING_COLONIES, AGREEING_SIZE = 3, 100


class Plan(NamedTuple):
    size: int
    rounds: int
    seconds: float  # infinite where the clock has no say


def natural_rounds(size: int) -> int:
    return round(ROUNDS_A_ROOT * math.sqrt(size))


def size_for(work: float) -> int:
    """About the P for which P·(natural rounds + START_ROUNDS) is the work."""
    return int((work / (ROUNDS_A_ROOT + 2)) ** (2 / 3))


class Schedule:
    """Only a time limit lets the clock in, so that other runs repeat exactly on any backend."""

    def __init__(self, run: Run, cities: int, given_size: int | None, fitting: Callable[[int], int]) -> None:
        self.run, self.cities, self.given_size = run, cities, given_size
        self._fitting = fitting
        self.start_seconds = self.rate = 0.0
        self._agreeing: list[float] = []

    def measure_start(self, seconds: float, speed_up: float) -> None:
        """Takes the time that one starting tour took, as a first estimate of the tour-rounds a second."""
        self.start_seconds = seconds
        self.rate = START_ROUNDS * speed_up / max(seconds, 1e-6)

    def measure_colony(self, plan: Plan, rounds: int, seconds: float, length: float) -> None:
        """`length` is the best that the colony found by itself."""
        if plan.size >= FEWEST_PILOT_TOURS:
            self.rate = plan.size * (rounds + START_ROUNDS) / max(seconds, 1e-6)
        if plan.size >= min(self._bounded(AGREEING_SIZE), self.given_size or AGREEING_SIZE):
            self._agreeing.append(length)

    def plans(self) -> Iterator[Plan]:
        run = self.run
        if run.time_limit is None and run.iteration_limit is None:
            yield from self._unlimited()
            return
        if run.iteration_limit is None and self.given_size is None:
            for depth in (3, 2, 1):
                pilot = self._timed((run.seconds_left or 0) * PILOT_SHARE**depth)
                if pilot.size >= FEWEST_PILOT_TOURS:
                    yield pilot
        while self._agreeing.count(run.length) < AGREEING_COLONIES:
            limits = [] if run.seconds_left is None else [self._timed(run.seconds_left)]
            if run.iteration_limit is not None:
                limits.append(self._counted(run.iteration_limit - run.iterations))
            yield Plan(*(min(values) for values in zip(*limits, strict=True)))

    def _bounded(self, size: int) -> int:
        """A small problem is better served by several colonies in turn, which can show that they agree."""
        return self._fitting(min(size, max(self.cities, 32), MOST_TOURS))

    def _usual_size(self) -> int:
        """100 tours at 1,000 cities, falling to 16 at a million, so that a default run stays short."""
        return self._bounded(round(100 * min(1.0, 1000 / self.cities) ** 0.265))

    def _unlimited(self) -> Iterator[Plan]:
        size = self.given_size or self._usual_size()
        if self.given_size is None and size >= 5 * FEWEST_PILOT_TOURS:
            yield Plan(FEWEST_PILOT_TOURS, natural_rounds(FEWEST_PILOT_TOURS), math.inf)
        yield Plan(size, natural_rounds(max(size, 16)), math.inf)

    def _counted(self, rounds: int) -> Plan:
        natural = max(FEWEST_PILOT_TOURS, (min(rounds, 10_000) // ROUNDS_A_ROOT) ** 2)
        size = self.given_size or self._bounded(min(natural, 4 * self._usual_size()))
        return Plan(size, min(rounds, LONGEST_STRETCH * natural_rounds(max(size, 16))), math.inf)

    def _timed(self, seconds: float) -> Plan:
        size = self._bounded(size_for(seconds * self.rate))
        if size < FEWEST_TOURS or seconds < 3 * self.start_seconds:  # no number of cores shortens one start
            size = 1
        size = self.given_size or size
        return Plan(size, LONGEST_STRETCH * natural_rounds(max(size, 16)), seconds)
