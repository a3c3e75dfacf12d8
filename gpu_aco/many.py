"""`solve_many`: small problems, many to a launch."""

import math
import secrets
import time as clock
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from gpu_aco import backends
from gpu_aco.algorithms import hybrid_many
from gpu_aco.backends.device import Device
from gpu_aco.backends.fleet import Fleet, kind_of
from gpu_aco.backends.graph import Graph
from gpu_aco.errors import InputError
from gpu_aco.formats.given import as_problem
from gpu_aco.method import Method, check_options
from gpu_aco.problem import Problem, checks
from gpu_aco.result import Result
from gpu_aco.search import Search
from gpu_aco.settings import Hybrid

MOST_CITIES = 1000  # a larger problem keeps a device busy by itself
CITIES_A_TEAM = 64  # in a fleet, for each team that the device runs at once
FEWEST_CITIES = 8000  # in a fleet: Python's share of a launch is then small, and the arrays fit a CPU's cache
MOST_PROBLEMS = 65_535  # the rows of a CUDA grid
_CONSTRAINTS = ("open", "start", "end", "fixed")


def solve_many(
    problems: Any,
    *,
    time: float | None = None,
    iterations: int | None = None,
    target: float | None = None,
    seed: int | None = None,
    backend: str = "auto",
    threads: int | None = None,
    device: int | None = None,
    algorithm: str | None = None,
    **options: Any,
) -> list[Result]:
    """Solves an array of the shape (count, n, 2 or 3), or a list of whatever `solve` takes.

    `time` is each problem's share of the seconds. The options are `solve`'s, and hold for every problem.
    """
    check_options(time=time, iterations=iterations, target=target)
    check_options(seed=seed, backend=backend, threads=threads, device=device)
    given = _problems(problems, options)
    seed = secrets.randbits(32) if seed is None else int(seed)
    large = backends.repays_gpu(sum(problem.cities for problem in given), time and time * len(given), threads)
    opened, notice = backends.open_device(backend, threads, device, large)
    try:
        method = Method.chosen(algorithm, options, compiled=opened is not None, notice=notice)
        together = opened is not None and method.algorithm.name == "hybrid" and target is None
        results: dict[int, Result] = {}
        for batch in _batches(given, opened.width if opened else 1):
            began = clock.monotonic()
            fleets: dict[tuple[str, ...], dict[int, tuple[Search, Graph]]] = defaultdict(dict)
            for index in batch:
                with _faults_of(index):
                    search = Search(given[index], method, opened, seed)
                    if together and given[index].cities <= MOST_CITIES and not search.ring.has_one_tour:
                        graph = Graph(search.ring)
                        fleets[kind_of(graph)][index] = search, graph
                    else:
                        results[index] = search.advance(clock.monotonic(), time, iterations, target, None)
                        began += results[index].seconds
            for members in fleets.values():
                assert opened and isinstance(method.settings, Hybrid)
                searches, graphs = zip(*members.values(), strict=True)
                stopped_by = _sail(opened, method.settings, searches, graphs, seed, began, time, iterations)
                for index, search in zip(members, searches, strict=True):
                    with _faults_of(index):
                        results[index] = search.result(stopped_by)
                began = clock.monotonic()
        return [results[index] for index in range(len(given))]
    finally:
        if opened:
            opened.close()


def _problems(given: Any, options: dict[str, Any]) -> list[Problem]:
    """Takes the options that are the problems' own."""
    if hasattr(given, "shape") and (given := checks.as_array(given)).ndim != 3:
        raise InputError(f"solve_many takes an array of the shape (count, n, 2), not {given.shape}")
    if not isinstance(given, Iterable) or isinstance(given, str):
        raise InputError(f"solve_many takes an array or a list of problems, not {type(given).__name__}")
    distances = options.pop("distances", None)
    constraints = {name: options.pop(name) for name in _CONSTRAINTS if name in options}
    problems = []
    for index, each in enumerate(given):
        with _faults_of(index):
            problems.append(as_problem(each, distances).constrained(**constraints))
    return problems


@contextmanager
def _faults_of(index: int) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"problem {index}: {error}") from None


def _batches(problems: list[Problem], width: int) -> Iterator[list[int]]:
    """Indices of problems of like size. They are set up a batch at a time, so that memory stays bounded."""
    room = max(FEWEST_CITIES, CITIES_A_TEAM * width)
    by_size = defaultdict(list)
    for index, problem in enumerate(problems):
        by_size[int(2 * math.log2(problem.cities))].append(index)
    for indices in by_size.values():
        count = min(math.ceil(room / problems[indices[0]].cities), MOST_PROBLEMS)
        yield from (indices[first : first + count] for first in range(0, len(indices), count))


def _sail(
    device: Device,
    settings: Hybrid,
    searches: tuple[Search, ...],
    graphs: tuple[Graph, ...],
    seed: int,
    began: float,
    seconds: float | None,
    iterations: int | None,
) -> str:
    """Runs colonies until a limit is reached, and says which. Each search is charged its share."""
    fleet, rounds, runs = Fleet(device, graphs, seed), 0, [search.run for search in searches]
    for colony in hybrid_many.colonies(fleet.cities, settings, iterations):
        for done, _ in enumerate(hybrid_many.start(fleet, settings, colony)):
            rounds += done > 0
            spent = (clock.monotonic() - began) / len(runs)
            if late := seconds is not None and spent >= seconds:
                break
        for run, best in zip(runs, fleet.best_tours(), strict=True):
            run.charge(spent, rounds)
            run.offer(*best)
            run.derived["elite"] = colony.size
        if late or iterations or seconds is None:
            break
    return "time" if late else "iterations" if iterations else "converged"
