"""How `hybrid` spends a budget: the size and duration of each population.

Work is counted in tour-generations: one generation of ants on one tour.
"""

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

from gpu_aco.algorithms.run import Run
from gpu_aco.hybrid import tuning

SAME_LENGTH = 2e-7  # of the best length, for another to count as equal


class Plan(NamedTuple):
    size: int
    generations: int
    seconds: float  # infinite where the clock has no say
    warmth: float = 1.0  # the share of the usual T that it starts at
    gauged: bool = True  # whether its first generations run cold and without kicks, to set T by their gain


class Schedule:
    """Only a time limit lets the clock in, so that other runs repeat exactly on any backend."""

    def __init__(
        self,
        run: Run,
        cities: int,
        stretches: int,
        given_size: int | None,
        fitting: Callable[[int], int],
        planar: bool = True,
    ) -> None:
        self.run, self.cities, self.given_size = run, cities, given_size
        self._fitting = fitting
        self._pace = tuning.GENERATIONS_PER_SQRT_POPULATION * (1 if planar else tuning.SLOWER_OFF_THE_PLANE)
        if not planar:
            self._pace *= math.sqrt(max(1.0, cities / tuning.COMBINED_IN_FULL_UP_TO))
        cached = planar and cities < tuning.CACHED_BELOW
        self._building_work = tuning.CACHED_BUILDING_GENERATIONS if cached else tuning.BUILDING_GENERATIONS
        self.start_seconds = self.rate = self._start_work = 0.0
        self._stretches = stretches  # the teams that cross one tour
        self._filling = 1  # the tours that fill the device: fewer take no less time per generation
        self._ceiling = math.inf
        self._renewals = 0
        self._agreeing: list[float] = []

    def measure_start(self, building: float, mending: float, teams: int, width: int) -> None:
        """Takes the seconds that `teams` teams spent on one starting tour, where `width` can run at once."""
        self.start_seconds = building + mending
        self._start_work = self._building_work * (1 + mending / max(building, 1e-6))
        self._measure_rate(self._building_work, building, teams, width)
        self._ceiling = max(tuning.SMALL_POPULATION, self.cities / tuning.CITIES_PER_TOUR, self._filling)

    def measure(self, plan: Plan, generations: int, seconds: float, length: float, width: int) -> None:
        """`length` is the best that the population found by itself."""
        if plan.size >= tuning.FEWEST_PILOT_TOURS:
            work = plan.size * (generations + self._start_work)
            self._measure_rate(work, seconds, plan.size * self._stretches, width)
        if plan.size >= self._bounded(self._ceiling):
            self._ceiling = min(self._ceiling * tuning.GROWTH, tuning.MOST_TOURS)
            self._renewals += 1
        # A lone tour goes on from the best one, so it is no second opinion.
        if 1 < plan.size >= min(self._bounded(tuning.AGREEING_SIZE), self.given_size or tuning.AGREEING_SIZE):
            self._agreeing.append(length)

    def natural_generations(self, size: int) -> int:
        return round(self._pace * math.sqrt(max(size, tuning.FEWEST_PILOT_TOURS)))

    def affordable(self, plan: Plan, generations: float) -> int:
        """The size for a population that turns out to have time for only this many generations."""
        wanted = tuning.LEAST_GENERATIONS_SHARE * self.natural_generations(plan.size)
        size = max(
            tuning.FEWEST_PILOT_TOURS, self._filling, int(plan.size * (generations / wanted) ** (2 / 3))
        )
        return (
            size if self.given_size is None and size < (1 - tuning.LEAST_DROPPED) * plan.size else plan.size
        )

    def continued(self, size: int) -> Plan:
        """For a population that an earlier search left."""
        limit, seconds = self.run.iteration_limit, self.run.seconds_left
        generations = min(
            self.natural_generations(size), math.inf if limit is None else limit - self.run.iterations
        )
        return Plan(size, int(generations), math.inf if seconds is None else seconds)

    def suffices(self, size: int) -> bool:
        """Whether a search may end with a population of this size."""
        return self.run.unlimited and size >= (self.given_size or self._usual_size())

    def plans(self) -> Iterator[Plan]:
        """The limits are read for each plan, since a run that was paused may have new ones."""
        run = self.run
        if run.unlimited and not self.given_size and self._usual_size() >= 5 * tuning.FEWEST_PILOT_TOURS:
            yield Plan(
                tuning.FEWEST_PILOT_TOURS, self.natural_generations(tuning.FEWEST_PILOT_TOURS), math.inf
            )
        if run.iteration_limit is None:
            yield from self._pilots()
        # A given tour's length is measured without the kernels' fixed point, so the last digits may differ.
        while (
            sum(each <= run.length * (1 + SAME_LENGTH) for each in self._agreeing)
            < tuning.AGREEING_POPULATIONS
        ):
            yield (plan := self._next())
            if self.suffices(plan.size):
                return

    def _pilots(self) -> Iterator[Plan]:
        """Short runs before the main one, which has nothing better to deliver until it is well under way."""
        for depth in (3, 2, 1):
            seconds = self.run.seconds_left or 0
            pilot = self._timed(seconds * tuning.PILOT_SHARE**depth)
            if pilot.size < tuning.FEWEST_PILOT_TOURS:
                building = self._timed(seconds, self.given_size).size * self._start_work / self.rate
                if depth > 1 or building < tuning.LONG_WAIT:
                    continue
                pilot = self._timed(seconds * tuning.LARGEST_PILOT_SHARE)
            if pilot.size < (self.given_size or math.inf):
                yield pilot

    def _size_for(self, work: float) -> float:
        """The P for which P·(natural generations + the work of a start) is the work."""
        size = 1.0
        for _ in range(20):  # each step at least halves the error
            size = min(work, 1e18) / (self._pace * math.sqrt(size) + self._start_work)
        return size

    def _measure_rate(self, work: float, seconds: float, teams: int, width: int) -> None:
        """The rate is that of the full device, which fewer teams leave partly idle."""
        self.rate = work / max(seconds, 1e-6) * max(1.0, width / teams)
        self._filling = max(1, width // self._stretches)

    def _next(self) -> Plan:
        """A time limit that leaves room for the iterations has no say in them, so such a run repeats too."""
        seconds, limit = self.run.seconds_left, self.run.iteration_limit
        if self.run.unlimited:
            size = self.given_size or self._usual_size()
            return Plan(size, self.natural_generations(size), math.inf)
        if limit is None:
            return self._timed(seconds or 0, self.given_size)
        counted = self._counted(limit - self.run.iterations)
        work = max(counted.size, self._filling) * (counted.generations + self._start_work)
        if seconds is None or work < seconds * self.rate:
            return counted
        timed = self._timed(seconds, self.given_size)
        return timed._replace(generations=min(timed.generations, counted.generations))

    def _bounded(self, size: float) -> int:
        return self._fitting(int(min(size, max(self.cities, tuning.SMALL_POPULATION), tuning.MOST_TOURS)))

    def _usual_size(self) -> int:
        share = min(1.0, tuning.USUAL_TOURS_UP_TO / self.cities) ** tuning.USUAL_TOURS_DECAY
        return self._bounded(round(tuning.USUAL_TOURS * share))

    def _counted(self, generations: int) -> Plan:
        natural = max(tuning.FEWEST_PILOT_TOURS, int(generations / self._pace) ** 2)
        size = self.given_size or self._bounded(min(natural, 4 * self._usual_size()))
        return Plan(size, min(generations, tuning.LONGEST_LIFE * self.natural_generations(size)), math.inf)

    def _timed(self, seconds: float, size: int | None = None) -> Plan:
        affordable = self._size_for(seconds * self.rate)
        if size is None and affordable > tuning.GROWTH * self._ceiling:  # one of several populations
            size = self._bounded(self._ceiling)
            return Plan(
                size,
                self.natural_generations(size),
                seconds,
                tuning.WARMTHS[self._renewals % len(tuning.WARMTHS)],
            )
        if (
            affordable < tuning.FEWEST_TOURS or seconds < 3 * self.start_seconds
        ):  # a second start is no shorter
            affordable = 1
        else:  # wide and short, where the tours cost nothing
            affordable = max(affordable, self._filling)
        size = size or self._bounded(affordable)
        return Plan(size, tuning.LONGEST_LIFE * self.natural_generations(size), seconds)
