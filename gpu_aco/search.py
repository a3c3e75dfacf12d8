"""One method at work on one problem: it advances until a limit is reached, and reports."""

import math
from collections.abc import Callable, Iterator
from dataclasses import asdict

import numpy as np

from gpu_aco import memory
from gpu_aco.algorithms.heritage import Heritage, carried_over
from gpu_aco.algorithms.run import Run
from gpu_aco.backends.ants import candidate_lists
from gpu_aco.backends.device import Device
from gpu_aco.backends.graph import Graph
from gpu_aco.backends.kernel_ants import KernelAnts
from gpu_aco.backends.machine import Machine
from gpu_aco.backends.numpy_ants import NumpyAnts
from gpu_aco.errors import InputError
from gpu_aco.method import Method
from gpu_aco.problem import Problem
from gpu_aco.problem.candidates import Neighbourhood
from gpu_aco.problem.changes import Changes
from gpu_aco.problem.metrics import Ints
from gpu_aco.result import Edges, Progress, Result
from gpu_aco.settings import WholeTour

SET_UP_BYTES_A_CITY = 800  # measured at a million points; most of it is the triangulation's
SET_UP_COPIES = 3  # of a matrix


class Search:
    def __init__(
        self, problem: Problem, method: Method, device: Device | None, seed: int, initial: Ints | None = None
    ) -> None:
        memory.require_host(max(SET_UP_BYTES_A_CITY * problem.cities, SET_UP_COPIES * problem.numbers.nbytes))
        self.problem, self.method, self._device, self._seed = problem, method, device, seed
        self.ring, self.run = Neighbourhood(problem), Run()
        self._initial, self._whole_tour = initial, isinstance(method.settings, WholeTour)
        self._machine: Machine | None = None
        self._work: Iterator[None] | None = None
        if (
            not self._whole_tour and (patched := self.ring.relax()) is not None
        ):  # η = 1/d needs the true costs
            self.run.offer(self.ring.length(patched), patched)
        if initial is not None:
            self._inherit(Heritage(self.ring.reduce(initial)[None]))

    def after(self, changes: Changes) -> "Search":
        """A search of the changed problem, which starts from this one's tours and pheromone."""
        heir = Search(changes.problem, self.method, self._device, self._seed)
        if (bequest := self.run.bequest()) and not (heir.ring.has_one_tour or self.ring.has_one_tour):
            heir._inherit(carried_over(bequest, self.ring, heir.ring, changes))
        self.close()
        return heir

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
            self._work = work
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
        run, problem, allowed = self.run, self.problem, self.ring.allows
        if not allowed(run.length):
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
            algorithm=self.method.algorithm.name,
            backend=self._backend,
            seed=self._seed,
            iterations=run.iterations,
            seconds=run.seconds,
            stopped_by=stopped_by,
            settings=asdict(self.method.settings) | run.derived,
            history=tuple(  # shifted to end at the true length
                step._replace(length=length + type(length)(step.length - run.length))
                for step in run.history
                if allowed(step.length)
            ),
            branching_factor=self.branching_factor(),
            notice=self.method.notice,
        )

    def close(self) -> None:
        """A stored exception may keep this object alive, but not the device's memory."""
        if self._machine:
            self._machine.arrays.clear()
        self._work = self._machine = self.run.trails = self.run.tours = None

    @property
    def _backend(self) -> str:
        return self._device.name if self._device else "numpy"

    def _gap(self, length: float) -> float | None:
        return 100 * (length / known - 1) if (known := self.problem.best_known) else None

    def _inherit(self, heritage: Heritage) -> None:
        self.run.heritage = heritage
        self.run.offer(self.ring.length(heritage.tours[0]), heritage.tours[0])

    def _begin(self) -> Iterator[None]:
        ring, run, settings, search = self.ring, self.run, self.method.settings, self.method.algorithm.search
        if ring.has_one_tour:
            run.offer(ring.length(tour := np.arange(ring.cities)), tour)
            return iter([None])
        if run.iterations:
            run.heritage, run.trails, run.tours = run.bequest(), None, None
        if self._device and not self._machine:
            self._machine = Machine(self._device, Graph(ring), self._seed)
        if not isinstance(settings, WholeTour):
            return search(self._machine, settings, run)
        candidates = candidate_lists(ring, settings.candidates)
        run.derived["candidates"] = candidates.shape[1]
        shared = settings.ants, candidates, settings.alpha, settings.beta
        ants = KernelAnts(self._machine, *shared) if self._machine else NumpyAnts(ring, self._seed, *shared)
        return search(ants, settings, run)

    def _drive(
        self, work: Iterator[None], target: float | None, progress: Callable[[Progress], bool | None] | None
    ) -> str:
        """Says what stopped the search. Nothing does before the first tour."""
        run, checked = self.run, math.inf
        for _ in work:
            if run.length == math.inf:
                continue
            if self.ring.allows(run.length):
                if progress and progress(self._progress()):
                    return "interrupt"
                close = target is not None and run.length < checked and run.length <= target * (1 + 1e-5)
                if close and self.problem.tour_length(self.tour()) <= (target or 0):
                    return "target"
            checked = run.length
            if run.length == 0:
                break
            if run.iterations == run.iteration_limit:
                return "iterations"
            if run.seconds_left == 0:
                return "time"
        return "converged"

    def _progress(self) -> Progress:
        run = self.run
        length = round(run.length) if self.problem.integral else run.length
        times = run.iterations, run.seconds, run.seconds_left
        return Progress(
            length, self._gap(length), *times, self._backend, self.method.algorithm.name, self.tour
        )
