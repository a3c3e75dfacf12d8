"""One method at work on one problem: it advances until a limit is reached, and reports."""

import math
from collections.abc import Callable, Generator, Iterator
from dataclasses import asdict
from functools import partial
from typing import Any

from gpu_aco import memory
from gpu_aco.algorithms.run import Run
from gpu_aco.algorithms.warm_start import WarmStart, carried_over
from gpu_aco.device.cpu import Cpu
from gpu_aco.device.launcher import Launcher, run_through
from gpu_aco.errors import DeviceFault
from gpu_aco.preprocess.candidates import CandidateSet
from gpu_aco.preprocess.graph import Graph
from gpu_aco.preprocess.preferred import preferred_candidates
from gpu_aco.problem import Problem
from gpu_aco.problem.changes import Changes
from gpu_aco.problem.metrics import Ints
from gpu_aco.result import Edges, Progress, Result
from gpu_aco.solver.optimum import Optimum
from gpu_aco.solver.setup import Setup

SET_UP_BYTES_PER_CITY = 200  # measured at a million points
SET_UP_COPIES = 3  # the most copies of a matrix that set-up holds at once

BOUND_SHARE = 0.4  # the largest share of the time limit that the lower bound may take

type Callback = Callable[[Progress], bool | None]


class Search:
    def __init__(
        self, problem: Problem, setup: Setup, initial: Ints | None = None, candidate_edges: Any = ...
    ) -> None:
        """`candidate_edges` are the setup's unless they are given."""
        memory.require_host(
            max(SET_UP_BYTES_PER_CITY * problem.cities, SET_UP_COPIES * problem.numbers.nbytes)
        )
        self.problem, self._setup, self._initial = problem, setup, initial
        self.form, self.run = CandidateSet(problem, setup.device), Run()
        edges = setup.candidate_edges if candidate_edges is ... else candidate_edges
        self._preferred = None if edges is None else preferred_candidates(self.form, edges)
        self._optimum = Optimum(self.form, self.run)
        self._graph: Graph | None = None
        self._launcher: Launcher | None = None
        self._work: Iterator[None] | None = None
        if initial is not None and not self.form.has_one_tour:
            self._start_from(WarmStart(self.form.reduce(initial)[None]))

    def after(self, changes: Changes) -> "Search":
        """A search of the changed problem, which starts from this one's tours and pheromone."""
        changed = self._setup.retried(lambda: Search(changes.problem, self._setup, None, None))
        if (snapshot := self._surviving(self.run.snapshot)) and not (
            changed.form.has_one_tour or self.form.has_one_tour
        ):
            changed._start_from(carried_over(snapshot, self.form, changed.form, changes))
        self.close()
        return changed

    def graph(self, seconds: float | None) -> Graph:
        """The problem as a member of a batch, with its bound worked out if that is wanted."""
        if self._setup.bound:
            run_through(self.run.relaxation.work_out(self._load(), seconds and BOUND_SHARE * seconds))
        if self.form.matrix is not None:
            run_through(self._setup.method.prepare_for_batch(self._load(), self.run))
        self.close()
        return self._made_graph()

    def bound_alone(self, seconds: float | None) -> int | float:
        """The lower bound, with no search."""
        if self._optimum.is_tiny:
            self._optimum.solve_tiny()
        else:
            run_through(self.run.relaxation.work_out(self._load(), seconds))
        self._optimum.check_a_tour_may_exist()
        return self._optimum.lower_bound()

    def advance(
        self,
        started: float,
        seconds: float | None,
        iterations: int | None,
        target: float | None,
        progress: Callback | None,
    ) -> Result:
        self.run.resume(started, seconds, iterations)
        try:
            stopped_by = None
            while not stopped_by:
                try:
                    stopped_by = self._drive(target, progress)
                except DeviceFault as fault:
                    self._recover(fault)
                    stopped_by = self._reason_to_stop(target, progress)
        finally:
            self.run.pause()
        return self.result(stopped_by)

    def tour(self) -> Ints:
        tour = self.form.restore(self.run.tour)
        # The search's lengths are only close: they are in fixed point, and omit copies of a point.
        return tour if self._initial is None else min(self._initial, tour, key=self.problem.tour_length)

    def trails(self) -> Edges:
        if not (trails := self._surviving(lambda: self.run.trails and self.run.trails())):
            return Edges.none()
        ends, strength = trails.strengths()
        ends = self.form.original[ends]
        real = (ends < self.problem.cities).all(axis=1) & (ends[:, 0] != ends[:, 1]) & (strength > 0)
        return Edges(ends[real], strength[real])

    def branching_factor(self) -> float | None:
        return self._surviving(lambda: self._setup.method.branching_factor(self.run))

    def result(self, stopped_by: str) -> Result:
        run, problem, method = self.run, self.problem, self._setup.method
        self._optimum.check_a_tour_was_found()
        tour, branching_factor = self.tour(), self.branching_factor()
        length = problem.tour_length(tour)
        return Result.of(
            problem,
            tour,
            length=length,
            gap_percent=self._gap(length),
            algorithm=method.name,
            backend=self._setup.backend,
            seed=self._setup.seed,
            iterations=run.iterations,
            seconds=run.seconds,
            stopped_by="optimal" if self._setup.bound and self._optimum.is_reached() else stopped_by,
            settings=asdict(method.settings) | run.derived,
            history=tuple(  # shifted to end at the true length
                step._replace(length=length + type(length)(step.length - run.length))
                for step in run.history
                if step.length < self.form.allowed_below
            ),
            branching_factor=branching_factor,
            notice=self._setup.notice,
            lower_bound=self._optimum.lower_bound() if self._setup.bound else None,
        )

    def close(self) -> None:
        """A stored exception may keep this object alive, but not the device's memory."""
        if self._launcher:
            self._launcher.release(*self._launcher.arrays)
        self._work = self._launcher = self.run.trails = self.run.tours = None

    def _gap(self, length: float) -> float | None:
        return 100 * (length / known - 1) if (known := self.problem.best_known) else None

    def _start_from(self, warm_start: WarmStart | None) -> None:
        if warm_start:
            self.run.warm_start = warm_start
            self.run.offer(self.form.length(warm_start.tours[0]), warm_start.tours[0])

    def _made_graph(self) -> Graph:
        self._graph = self._graph or Graph(self.form, self._preferred)
        return self._graph

    def _load(self) -> Launcher:
        """The `numpy` backend has no kernels, so it borrows the CPU's for a bound."""
        setup = self._setup
        self._launcher = self._launcher or Launcher(setup.device or Cpu(1), self._made_graph(), setup.seed)
        return self._launcher

    def _begin(self) -> Iterator[None]:
        run, setup = self.run, self._setup
        if self.form.has_one_tour or (self._optimum.is_tiny and setup.method.solves_tiny_exactly):
            self._optimum.solve_tiny()
            return iter([None])
        if run.length == 0:
            return iter([None])
        if run.iterations:
            run.warm_start, run.trails, run.tours = run.snapshot(), None, None
        search = partial(
            setup.method.search, self.form, self._load() if setup.device else None, setup.seed, run
        )
        return self._bounded(search, self._load()) if setup.bound else search()

    def _bounded(self, search: Callable[[], Iterator[None]], launcher: Launcher) -> Iterator[None]:
        """A first tour, so that there is something to deliver; then the bound; and then the whole search."""
        run = self.run
        for _ in search() if run.length == math.inf else ():
            yield
            if run.length < math.inf:
                break
        yield from run.relaxation.work_out(launcher, run.seconds_left and BOUND_SHARE * run.seconds_left)
        yield from search()

    def _drive(self, target: float | None, progress: Callback | None) -> str | None:
        """Says what stopped the search, or None if it must begin again."""
        run, method = self.run, self._setup.method
        work, self._work = self._work or self._begin(), None  # an error leaves nothing to go on with
        if run.unlimited and (default := method.default_seconds(self.form.cities)):
            run.time_limit = run.seconds + default
        launcher, checked = self._launcher, math.inf
        try:
            for _ in work:
                reason = self._reason_to_stop(target if run.length < checked else None, progress)
                if self._launcher is not launcher:  # the GPU failed while `progress` read from it
                    return reason
                checked = run.length
                if reason:
                    paused = reason in ("interrupt", "target") or not method.plans_for_limits
                    # Update rules divide by the length, so a search cannot go on from zero.
                    self._work = work if paused and run.length else None
                    return reason
        finally:
            # A stored exception could keep the work alive, to free the next run's arrays when it ends.
            if work is not self._work and isinstance(work, Generator):
                work.close()
        return "converged"

    def _reason_to_stop(self, target: float | None, progress: Callback | None) -> str | None:
        """There is none before the first tour. `progress` hears only of tours with no forbidden edge."""
        run = self.run
        if run.length >= self.form.allowed_below:
            if run.length < math.inf:
                self._optimum.check_a_tour_may_exist()
        else:
            if progress and progress(self._progress()):
                return "interrupt"
            if target is not None and self._reaches(target):
                return "target"
            if run.length == 0 or self._optimum.is_reached():
                return "converged"
        return run.limit_reached

    def _recover(self, fault: DeviceFault) -> None:
        """Drops what was on the GPU, so that the search begins again on the CPU, from its best tour."""
        self._setup.fall_back(fault)
        self.close()
        self.run.warm_start = self.run.snapshot()

    def _surviving[Outcome](self, read: Callable[[], Outcome]) -> Outcome:
        """Reads from the search. If the GPU fails meanwhile, reads from what is kept on the host."""
        try:
            return read()
        except DeviceFault as fault:
            self._recover(fault)
        return read()

    def _reaches(self, target: float) -> bool:
        close = self.run.length <= (target - self.form.shift) * (1 + 1e-5)
        return close and self.problem.tour_length(self.tour()) <= target

    def _progress(self) -> Progress:
        run, name, device = self.run, self._setup.method.name, self._setup.device
        length = round(run.length) if self.problem.integral else run.length
        if length >= self.form.true_below or self.form.shift:
            length = self.problem.tour_length(self.tour())
        times = run.iterations, run.seconds, run.seconds_left
        return Progress(
            length, self._gap(length), *times, device.name if device else "numpy", name, self.tour
        )
