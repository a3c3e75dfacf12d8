"""`solve_many` and `improve`: small problems, many to a launch."""

import math
import time as clock
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import asdict, dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from gpu_aco.algorithms.method import Method
from gpu_aco.device.batch import BatchLauncher, kind_of
from gpu_aco.hybrid import many
from gpu_aco.preprocess import exact
from gpu_aco.preprocess.distance_tables import DistanceTables, preferred_rows
from gpu_aco.preprocess.graph import Graph
from gpu_aco.problem import Problem
from gpu_aco.problem.metrics import Ints
from gpu_aco.problem.stack import Stack
from gpu_aco.result import Improvement, Result
from gpu_aco.settings import Hybrid, check_options
from gpu_aco.solver.inputs import MOST_CITIES, Inputs, faults_of, is_tiny
from gpu_aco.solver.search import Search
from gpu_aco.solver.setup import Setup

__all__ = ["MOST_CITIES", "improve", "shares_launches", "solve_many"]

CITIES_PER_TEAM = 64  # in a batch, for each team that the device runs at once
FEWEST_CITIES = 3000  # in a batch: Python's share of a launch is then small, and the arrays fit a CPU's cache
MOST_THREADS = 64  # that are each sure of a problem in a batch, since its set-up takes only one
MOST_PROBLEMS = 65_535  # the rows of a CUDA grid


def solve_many(
    problems: Any,
    *,
    time: float | None = None,
    iterations: int | None = None,
    target: float | None = None,
    **options: Any,
) -> list[Result]:
    """Solves a (count, n, 2 or 3) array, a file of such a set, or a list of whatever `solve` takes.

    `time` is each problem's share of the seconds. The options are `solve`'s and hold for every problem,
    except that `candidate_edges` has one entry per problem. See docs/reference/many.md.
    """
    return _run(Inputs(problems, options), None, time, iterations, target, options)


def improve(
    problems: Any,
    tours: Any = None,
    *,
    time: float | None = None,
    iterations: int | None = None,
    target: float | None = None,
    **options: Any,
) -> list[Result]:
    """As `solve_many`, but starts from a tour of each problem, and never returns a longer one.

    A tour lists the cities by their indices from 0. The default is the tours in the problems' file.
    """
    given = Inputs(problems, options)
    return _run(given, given.check_tours(tours), time, iterations, target, options)


def shares_launches(cities: int, method: Method, target: float | None) -> bool:
    return cities <= MOST_CITIES and method.takes_batches and target is None


def _run(
    given: Inputs,
    initial: list[Ints] | None,
    seconds: float | None,
    iterations: int | None,
    target: float | None,
    options: dict[str, Any],
) -> list[Result]:
    check_options(time=seconds, iterations=iterations, target=target)
    results: dict[int, Result] = {}
    with closing(Setup(**options)) as setup:
        edges = (
            None
            if setup.candidate_edges is None
            else given.one_each(setup.candidate_edges, "candidate_edges")
        )
        sizes = given.sizes()
        small = target is None and any(cities <= MOST_CITIES for cities, _ in sizes)
        setup.start(sum(cities * count for cities, count in sizes), seconds and seconds * given.count, small)
        if setup.bound or not shares_launches(MOST_CITIES, setup.method, target):
            given.unstack()
        elif edges:  # a tiny problem needs none, but `solve` still checks them
            given.unstack(only_tiny=True)
        job = _Job(setup, seconds, iterations, target, initial, edges)
        for stacks in _batches_of_stacks(given.stacks, setup):
            results |= setup.retried(partial(job.solve_stacks, stacks))
        for batch in _batches_of_others(given.others, setup):
            results |= setup.retried(partial(job.solve_others, batch))
    if given.set:
        return [replace(results[index], name=f"{given.set.name}[{index}]") for index in range(given.count)]
    return [results[index] for index in range(given.count)]


@dataclass
class _Job:
    setup: Setup
    seconds: float | None
    iterations: int | None
    target: float | None
    initial: list[Ints] | None
    candidate_edges: list[Any] | None

    def solve_stacks(self, stacks: list[Stack]) -> dict[int, Result]:
        """Sets the problems up, searches them and measures their tours with operations on whole arrays."""
        began, setup, results = clock.monotonic(), self.setup, {}
        setup.restart_clock()
        initial = [np.array([self.initial[i] for i in stack.indices]) for stack in stacks if self.initial]
        if is_tiny(stacks[0].first):
            found = list(map(self._solve_exactly, stacks))
            records = many.Records(sum(map(len, stacks)), began)
            records.best_seconds[:] = records.seconds
        else:
            tables = list(map(self._tables, stacks))
            records = self._search(tables, list(map(DistanceTables.reduce, tables, initial)), began)
            parts = np.split(records.tours, np.cumsum(list(map(len, stacks))))
            found = list(map(DistanceTables.restore, tables, parts))
        common = {
            "algorithm": setup.method.name,
            "backend": setup.backend,
            "seed": setup.seed,
            "seconds": records.seconds,
            "branching_factor": None,
            "notice": setup.notice,
        }
        settings = asdict(setup.method.settings)
        columns = (
            records.iterations,
            records.stopped_by,
            records.elite,
            records.best_seconds,
            records.best_iterations,
        )
        rows = zip(*(column.tolist() for column in columns), strict=True)
        for place, stack in enumerate(stacks):
            lengths = stack.lengths(tours := stack.from_starts(found[place]))
            if initial:  # the search's lengths are rounded, so the true ones have the last word
                given = stack.from_starts(initial[place])
                # Beside a huge penalty two lengths may round to one, so a tie goes to an exact solution.
                is_kept = np.less if is_tiny(stack.first) else np.less_equal
                kept = is_kept(given_lengths := stack.lengths(given), lengths)
                tours[kept], lengths = given[kept], np.minimum(given_lengths, lengths).tolist()
            problems = stack.problems or [stack.first] * len(stack)
            for index, problem, tour, length, known, (iterations, stopped_by, elite, *best) in zip(
                stack.indices.tolist(), problems, tours, lengths, stack.best_known(), rows, strict=False
            ):
                results[index] = Result.of(
                    problem,
                    tour,
                    length=length,
                    gap_percent=100 * (length / known - 1) if known else None,
                    iterations=iterations,
                    stopped_by=stopped_by,
                    settings=settings | {"elite": elite or settings["elite"]},
                    history=(Improvement._make((*best, length)),),
                    **common,
                )
        return results

    def solve_others(self, batch: dict[int, Problem]) -> dict[int, Result]:
        """Sets each problem up by itself. The small ones then share launches."""
        began, setup, results = clock.monotonic(), self.setup, {}
        setup.restart_clock()
        kinds: dict[tuple[Any, ...], list[tuple[int, Search, Graph]]] = defaultdict(list)
        for index, problem in batch.items():
            with faults_of(index):
                own = (each[index] if each else None for each in (self.initial, self.candidate_edges))
                search = Search(problem, setup, *own)
                needs_search = not (is_tiny(problem) or search.form.has_one_tour)
                if needs_search and shares_launches(problem.cities, setup.method, self.target):
                    graph = search.graph(self.seconds)
                    kinds[many.size_class(graph.cities), kind_of(graph)].append((index, search, graph))
                else:
                    results[index] = self._solve_alone(search)
                    began += results[index].seconds
        for members in kinds.values():
            initial = [
                each.form.reduce(self.initial[index])[None] for index, each, _ in members if self.initial
            ]
            records = self._search([graph for *_, graph in members], initial, began)
            seconds = records.seconds
            for row, (index, search, graph) in enumerate(members):
                run, tour = search.run, records.tours[row, : graph.cities].copy()
                with faults_of(index):
                    if (length := search.form.length(tour)) >= search.form.allowed_below:
                        # The tour has a forbidden edge. The search of `solve` gets rid of those more surely.
                        results[index] = self._solve_alone(search)
                        continue
                    run.charge(float(records.best_seconds[row]), int(records.best_iterations[row]))
                    run.offer(length, tour)
                    run.charge(seconds, int(records.iterations[row]))
                    run.derived["elite"] = int(records.elite[row])
                    results[index] = search.result(records.stopped_by[row])
            began = clock.monotonic()
        return results

    def _solve_exactly(self, stack: Stack) -> Ints:
        cities = stack.first.cities
        lengths = stack.distances(*np.divmod(np.arange(cities**2), cities)).reshape(-1, cities, cities)
        tours = exact.shortest_tours(lengths, stack.problems or [stack.first])
        for row in np.flatnonzero(np.isinf(stack.legs(tours)).any(axis=1)).tolist():
            with faults_of(stack.indices[row]):  # there is no tour, and this raises the error that says so
                self._solve_alone(Search(stack.problem(row), self.setup))
        return tours

    def _solve_alone(self, search: Search) -> Result:
        return search.advance(clock.monotonic(), self.seconds, self.iterations, self.target, None)

    def _tables(self, stack: Stack) -> DistanceTables:
        if not self.candidate_edges:
            return DistanceTables(stack)
        preferred = []
        for row, index in enumerate(stack.indices):
            with faults_of(index):
                preferred.append(preferred_rows(stack.problem(row), self.candidate_edges[index]))
        return DistanceTables(stack, np.array(preferred))

    def _search(self, graphs: Sequence[Graph], initial: Sequence[Any], began: float) -> many.Records:
        setup, settings = self.setup, self.setup.method.settings
        assert setup.device
        assert isinstance(settings, Hybrid)
        batch = BatchLauncher(setup.device, graphs, setup.seed)
        return many.search(batch, settings, began, self.seconds, self.iterations, initial)


def _room(cities: int, count: int, setup: Setup) -> int:
    """How many of `count` problems go in one batch. Each batch is set up in turn, so memory stays bounded.

    The batches are of one size, since a small last one would take a GPU nearly as long as the others.
    """
    width = setup.placement.width if setup.placement else 1
    filling = max(max(FEWEST_CITIES, CITIES_PER_TEAM * width) / cities, min(width, MOST_THREADS))
    return min(math.ceil(count / max(1, round(count / filling))), MOST_PROBLEMS)


def _batches_of_stacks(stacks: list[Stack], setup: Setup) -> Iterator[list[Stack]]:
    kinds = defaultdict(list)
    for stack in stacks:
        first = stack.first
        size = many.size_class(first.cities * (2 - first.symmetric))  # as the kernels count cities
        kinds[size, is_tiny(first), first.metric, first.distances, first.symmetric].append(stack)
    for (cities, *_), like in kinds.items():
        batch: list[Stack] = []
        room = size = _room(cities, sum(map(len, like)), setup)
        for stack in like:
            taken = 0
            while taken < len(stack):
                batch.append(part := stack.part(slice(taken, taken + room)))
                taken, room = taken + len(part), room - len(part)
                if not room:
                    yield batch
                    batch, room = [], size
        if batch:
            yield batch


def _batches_of_others(problems: dict[int, Problem], setup: Setup) -> Iterator[dict[int, Problem]]:
    by_size = defaultdict(list)
    for index, problem in problems.items():
        by_size[many.size_class(problem.cities)].append(index)
    for cities, indices in by_size.items():
        count = _room(cities, len(indices), setup) if cities <= 2 * MOST_CITIES else 1
        while indices:
            yield {index: problems[index] for index in indices[:count]}
            del indices[:count]
