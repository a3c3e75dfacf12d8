"""`hybrid` on a batch of small problems. Their populations evolve in step, and each stops when it is done."""

import itertools
import math
import time
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gpu_aco.device.batch import BatchLauncher
from gpu_aco.device.launcher import Work, run_through
from gpu_aco.device.layout import CONSTANTS
from gpu_aco.hybrid import tuning
from gpu_aco.hybrid.evolution import evolve
from gpu_aco.hybrid.population import Population
from gpu_aco.hybrid.schedule import Plan
from gpu_aco.preprocess.cycle_form import Cities
from gpu_aco.preprocess.distance_tables import DistanceTables
from gpu_aco.settings import Hybrid

_NONE_YET = np.iinfo(np.int64).max


def size_class(cities: int) -> int:
    """Problems within a factor of √2 share a batch, and the schedule for this number of cities.

    So a problem's result does not depend on the others in its batch.
    """
    return round(2 ** ((int(2 * math.log2(cities)) + 0.5) / 2))


def schedule_for(cities: int) -> tuning.BatchSchedule:
    known = list(tuning.BATCH_SCHEDULES)
    return tuning.BatchSchedule(
        *(
            np.interp(size_class(cities), known, column)
            for column in zip(*tuning.BATCH_SCHEDULES.values(), strict=True)
        )
    )


class Records:
    """How each problem of a batch stands. `seconds` is one problem's share of the time."""

    def __init__(self, problems: int, began: float) -> None:
        self._began = began
        self.lengths = np.full(problems, _NONE_YET)  # in the kernels' units
        self.tours = np.empty((problems, 0), np.int32)  # at the end; smaller problems use the start of a row
        self.iterations, self.best_iterations = np.zeros((2, problems), np.int64)
        self.best_seconds = np.zeros(problems)
        self.stopped_by = np.full(problems, "converged", object)
        self.elite = np.zeros(problems, np.int64)

    @property
    def seconds(self) -> float:
        return (time.monotonic() - self._began) / len(self.lengths)

    def note(self, active: NDArray[np.integer], shortest: NDArray[np.integer]) -> None:
        """Takes the best lengths that these problems' populations now have."""
        better = shortest < self.lengths[active]
        improved = active[better]
        self.lengths[improved], self.best_seconds[improved] = shortest[better], self.seconds
        self.best_iterations[improved] = self.iterations[improved]


class Populations(Population):
    """One for each problem. Iterated local search takes the place of the perturbation ants."""

    launcher: BatchLauncher

    def __init__(self, batch: BatchLauncher, settings: Hybrid, schedule: tuning.BatchSchedule) -> None:
        super().__init__(batch, settings)
        own = batch.state.batch
        own.bridges = round(schedule.bridges)
        own.kicks = math.ceil(schedule.kicks * (settings.scouts / Hybrid.scouts))
        if settings.local_search == "none":  # kicks are of no use without it
            own.kicks = 0
        batch.allocate(own, best_order=(batch.cities,))
        batch.upload(own, "best_length", np.array([_NONE_YET]))
        self.crowding = settings.crowding * (
            tuning.TABLE_WARMTH if isinstance(batch.graph, DistanceTables) else 1
        )

    def resize(self, size: int, focus: Cities | None = None) -> None:
        super().resize(size)
        self.launcher.allocate(
            self.launcher.state.batch, trials=(size, CONSTANTS["TRIAL_ARRAYS"], self.cities)
        )

    def admit(self, tours: Sequence[NDArray[np.integer]]) -> Work:
        """Puts a given tour in the place of each population's first, and takes it to a local optimum.

        `tours` has an array for each of the batch's graphs, with a row per problem.
        """
        batch, state, first = self.launcher, self.launcher.state, 0
        orders = batch.read("order")
        for part in tours:
            orders[first : first + len(part), 0, : part.shape[1]] = part
            first += len(part)
        batch.write("order", orders)
        batch.launch("link_tour", state.commits.blocks)
        if state.exchanges:
            state.begin = 0
            batch.launch("improve_region", 1)
            batch.launch("link_tour", state.commits.blocks)
        yield from self.count_edges()

    def generation(
        self, temperature: float, extra_cycles: int, perturbing: bool = True, intensified: bool = False
    ) -> Work:
        yield from super().generation(temperature, extra_cycles, perturbing, intensified)
        if self.launcher.state.batch.kicks:
            yield from self.launcher.run("iterate_search", range(self.size))
            self.launcher.launch("relink_tours", self.size)

    def keep_best(self, active: NDArray[np.integer]) -> NDArray[np.integer]:
        """Saves each problem's best tour so far, and returns the lengths of these problems' tours."""
        self.launcher.launch("keep_best", 1)
        return np.asarray(self.launcher.read("length")[active])

    def _kicks(self, size: int) -> float:
        """There are no perturbation ants."""
        return 0


class _StoppingRule(NamedTuple):
    """Ends a population before its last generation. The arrays are from one_trees.cuh."""

    schedule: tuning.BatchSchedule
    bounds: NDArray[Any]
    spreads: NDArray[Any]  # 0 where the bound is no guide

    def are_done(
        self,
        active: NDArray[np.integer],
        lengths: NDArray[np.integer],
        best: NDArray[np.integer],
        waited: NDArray[np.integer],
    ) -> NDArray[np.bool_]:
        """`waited` counts the generations for which each population's `best` length has stood."""
        agreeing, size = (lengths == best[:, None]).sum(axis=1), lengths.shape[1]
        settled = (agreeing >= max(self.schedule.agreeing * size, 2)) & (waited >= self.schedule.patience)
        close = tuning.BATCH_CLOSE * self.spreads[active] * agreeing / size * (1 + waited)
        return np.asarray(settled | ((best - self.bounds[active] < close) & (agreeing > 1)))


def search(
    batch: BatchLauncher,
    settings: Hybrid,
    began: float,
    seconds: float | None,
    iterations: int | None,
    initial: Sequence[NDArray[np.integer]] = (),
) -> Records:
    """Runs one population for each problem, or with only a time limit, growing ones in turn.

    `initial` has the tours to start from, if there are any, as `Populations.admit` takes them.
    """
    schedule = schedule_for(batch.cities)
    bounds, spreads = np.zeros((2, len(batch.sizes)))
    if isinstance(batch.graph, DistanceTables) and "plane" in batch.graph.fields:
        bounds, spreads = batch.read("best_length").T  # as the set-up left it
    else:
        schedule = schedule._replace(
            patience=tuning.BATCH_HARDER_PATIENCE,
            tours=tuning.BATCH_HARDER * schedule.tours,
            generations=math.sqrt(tuning.BATCH_HARDER) * schedule.generations,
        )
    populations, records = Populations(batch, settings, schedule), Records(len(batch.sizes), began)
    active, agreeing = np.arange(len(batch.sizes)), np.zeros(len(batch.sizes), np.int64)
    if isinstance(batch.graph, DistanceTables):  # their set-up may have found shortest tours
        batch.write("best_order", solved := batch.read("tree_tour"))
        active, records.best_seconds[:] = np.flatnonzero(solved[:, 1] == 0), records.seconds
    limit = math.inf if seconds is None else seconds
    rule = None if iterations else _StoppingRule(schedule, bounds, spreads)
    for plan in _plans(schedule, batch.cities, settings, iterations) if len(active) else ():
        batch.narrow(active)
        populations.resize(plan.size)
        run_through(populations.build())
        if initial:
            run_through(populations.admit(initial))
        before, initial = records.lengths.copy(), ()
        found, unfinished = _live(populations, plan, records, active, limit, rule)
        records.elite[active] = plan.size
        if iterations or seconds is None:
            records.stopped_by[active] = "iterations" if iterations else "converged"
            records.stopped_by[unfinished] = "time"
            break
        agreeing = np.where(found < before, 1, agreeing + (found == before))
        active = active[agreeing[active] < tuning.BATCH_AGREEING_POPULATIONS]
        if not len(active) or records.seconds >= limit:
            records.stopped_by[active] = "time"
            break
    records.tours = batch.read("best_order")
    return records


def _live(
    populations: Populations,
    plan: Plan,
    records: Records,
    active: NDArray[np.integer],
    limit: float,
    rule: _StoppingRule | None,
) -> tuple[NDArray[np.integer], NDArray[np.integer]]:
    """Returns the best length that each population found, and the problems that the time limit cut short."""
    life = evolve(populations, plan, populations.crowding, lambda: max(limit - records.seconds, 0))
    stages, found = filter(None, life), np.full(len(records.lengths), _NONE_YET)
    waited = np.zeros(len(found), np.int64)  # generations since a population's best length fell
    for generation in itertools.count():
        lengths = populations.keep_best(active)
        shortest = lengths.min(axis=1)
        records.note(active, shortest)
        waited[active] = np.where(shortest < found[active], 0, waited[active] + 1)
        found[active] = np.minimum(found[active], shortest)
        done = np.full(len(active), generation == plan.generations)
        if rule:
            done |= rule.are_done(active, lengths, found[active], waited[active])
        if done.any():
            populations.launcher.narrow(active := active[~done])
        if not len(active) or records.seconds >= limit:
            break
        next(stages)
        records.iterations[active] += 1
    return found, active


def _plans(
    schedule: tuning.BatchSchedule, cities: int, settings: Hybrid, iterations: int | None
) -> Iterator[Plan]:
    size = schedule.tours
    while True:
        tours = settings.elite or round(size)
        generations = iterations or round(schedule.generations * math.sqrt(tours / schedule.tours))
        yield Plan(tours, generations, math.inf, gauged=False)
        size = min(size * tuning.BATCH_GROWTH, max(size, size_class(cities)))
