"""One method at work on one problem: it advances until a limit is reached, and reports."""

import math
from collections.abc import Callable, Iterator
from dataclasses import asdict

import numpy as np

from gpu_aco import memory
from gpu_aco.algorithms.heritage import Heritage, carried_over
from gpu_aco.algorithms.run import Run
from gpu_aco.backends.ants import candidate_lists
from gpu_aco.backends.graph import Graph
from gpu_aco.backends.kernel_ants import KernelAnts
from gpu_aco.backends.machine import Machine
from gpu_aco.backends.numpy_ants import NumpyAnts
from gpu_aco.engine import Engine
from gpu_aco.errors import InputError
from gpu_aco.problem import Problem
from gpu_aco.problem.candidates import Neighbourhood
from gpu_aco.problem.changes import Changes
from gpu_aco.problem.metrics import Ints
from gpu_aco.result import Edges, Progress, Result
from gpu_aco.settings import WholeTour

SET_UP_BYTES_A_CITY = 800  # measured at a million points; most of it is the triangulation's
SET_UP_COPIES = 3  # of a matrix


class Search:
    def __init__(self, problem: Problem, engine: Engine, initial: Ints | None = None) -> None:
        memory.require_host(max(SET_UP_BYTES_A_CITY * problem.cities, SET_UP_COPIES * problem.numbers.nbytes))
        self.problem, self._engine, self._initial = problem, engine, initial
        self.ring, self.run = Neighbourhood(problem), Run()
        self._whole_tour = isinstance(engine.method.settings, WholeTour)
        self._machine: Machine | None = None
        self._work: Iterator[None] | None = None
        if initial is not None and not self.ring.has_one_tour:
            self._inherit(Heritage(self.ring.reduce(initial)[None]))

    def after(self, changes: Changes) -> "Search":
        """A search of the changed problem, which starts from this one's tours and pheromone."""
        heir = Search(changes.problem, self._engine)
        if (bequest := self.run.bequest()) and not (heir.ring.has_one_tour or self.ring.has_one_tour):
            heir._inherit(carried_over(bequest, self.ring, heir.ring, changes))
        self.close()
        return heir

    def graph(self, seconds: float | None) -> Graph:
        """To be made once. Whole-tour ants need the true costs, for η = 1/distance."""
        if not self._whole_tour and (patched := self.ring.relax(seconds)) is not None:
            self.run.offer(self.ring.length(patched), patched)
        return Graph(self.ring)

    def advance(
        self,
        started: float,
        seconds: float | None,
        iterations: int | None,
        target: float | None,
        progress: Callable[[Progress], bool | None] | None,
    ) -> Result:
        run = self.run
        run.resume(started, seconds, iterations)
        work, self._work = self._work or self._begin(), None  # an error leaves nothing to go on with
        if self._whole_tour and run.unlimited:  # these ants never come to an end of their own
            run.time_limit = run.seconds + 0.3 + self.ring.cities / 1000
        try:
            stopped_by = self._drive(work, target, progress)
        finally:
            run.pause()
        # A colony of `hybrid` cools within its limits, so new limits need a new schedule.
        if stopped_by in ("interrupt", "target") or (self._whole_tour and stopped_by != "converged"):
            self._work = work if run.length else None  # no update rule may divide by a length of zero
        return self.result(stopped_by)

    def tour(self) -> Ints:
        tour = self.ring.restore(self.run.tour)
        # The search's lengths are only close: they have a fixed point, and leave copies of a point out.
        return tour if self._initial is None else min(self._initial, tour, key=self.problem.tour_length)

    def trails(self) -> Edges:
        if self.run.trails is None:
            return Edges.none()
        ends, strength = self.run.trails().strengths()
        ends = self.ring.original[ends]
        real = (ends < self.problem.cities).all(axis=1) & (ends[:, 0] != ends[:, 1]) & (strength > 0)
        return Edges(ends[real], strength[real])

    def branching_factor(self) -> float | None:
        return self.run.trails().branching_factor() if self._whole_tour and self.run.trails else None

    def result(self, stopped_by: str) -> Result:
        run, problem, method = self.run, self.problem, self._engine.method
        if run.length >= self.ring.allowed_below:
            raise InputError(
                "found no tour that avoids the forbidden edges; there may be none, or it may take more time"
            )
        tour = self.tour()
        length = problem.tour_length(tour)
        return Result(
            name=problem.name,
            cities=problem.cities,
            length=length,
            gap_percent=self._gap(length),
            tour=tour,
            ids=problem.ids[tour],
            open=problem.open,
            distances=problem.distances,
            algorithm=method.algorithm.name,
            backend=self._engine.backend,
            seed=self._engine.seed,
            iterations=run.iterations,
            seconds=run.seconds,
            stopped_by=stopped_by,
            settings=asdict(method.settings) | run.derived,
            history=tuple(  # shifted to end at the true length
                step._replace(length=length + type(length)(step.length - run.length))
                for step in run.history
                if step.length < self.ring.allowed_below
            ),
            branching_factor=self.branching_factor(),
            notice=method.notice,
        )

    def close(self) -> None:
        """A stored exception may keep this object alive, but not the device's memory."""
        if self._machine:
            self._machine.arrays.clear()
        self._work = self._machine = self.run.trails = self.run.tours = None

    def _gap(self, length: float) -> float | None:
        return 100 * (length / known - 1) if (known := self.problem.best_known) else None

    def _inherit(self, heritage: Heritage | None) -> None:
        if heritage:
            self.run.heritage = heritage
            self.run.offer(self.ring.length(heritage.tours[0]), heritage.tours[0])

    def _begin(self) -> Iterator[None]:
        ring, run, engine = self.ring, self.run, self._engine
        settings, search = engine.method.settings, engine.method.algorithm.search
        if ring.has_one_tour:
            tour = np.arange(ring.cities)
            run.offer(float(self.problem.legs(ring.restore(tour)).sum()), tour)
            return iter([None])
        if run.length == 0:
            return iter([None])
        if run.iterations:
            run.heritage, run.trails, run.tours = run.bequest(), None, None
        if engine.device and not self._machine:
            self._machine = Machine(engine.device, self.graph(run.seconds_left), engine.seed)
        if not isinstance(settings, WholeTour):
            return search(self._machine, settings, run)
        candidates = candidate_lists(ring, settings.candidates)
        run.derived["candidates"] = candidates.shape[1]
        shared = settings.ants, candidates, settings.alpha, settings.beta
        ants = KernelAnts(self._machine, *shared) if self._machine else NumpyAnts(ring, engine.seed, *shared)
        return search(ants, settings, run)

    def _drive(
        self, work: Iterator[None], target: float | None, progress: Callable[[Progress], bool | None] | None
    ) -> str:
        """Says what stopped the search. Nothing does before the first tour."""
        run, checked = self.run, math.inf
        for _ in work:
            if run.length < self.ring.allowed_below:
                if progress and progress(self._progress()):
                    return "interrupt"
                if target is not None and run.length < checked and self._reaches(target):
                    return "target"
            checked = run.length
            if run.length == 0:
                break
            if limit := run.limit_reached:
                return limit
        return "converged"

    def _reaches(self, target: float) -> bool:
        return self.run.length <= target * (1 + 1e-5) and self.problem.tour_length(self.tour()) <= target

    def _progress(self) -> Progress:
        run, name = self.run, self._engine.method.algorithm.name
        length = round(run.length) if self.problem.integral else run.length
        if length >= self.ring.true_below:
            length = self.problem.tour_length(self.tour())
        times = run.iterations, run.seconds, run.seconds_left
        return Progress(length, self._gap(length), *times, self._engine.backend, name, self.tour)
