"""`solve`: a problem, an algorithm and a backend, run until a limit is reached."""

import math
import os
import secrets
import time as clock
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import asdict
from typing import Any

import numpy as np

from gpu_aco import backends, formats
from gpu_aco.algorithms import Algorithm, named
from gpu_aco.algorithms.run import Run
from gpu_aco.backends.ants import candidate_lists
from gpu_aco.backends.device import Device
from gpu_aco.backends.graph import Graph
from gpu_aco.backends.kernel_ants import KernelAnts
from gpu_aco.backends.machine import Machine
from gpu_aco.backends.numpy_ants import NumpyAnts
from gpu_aco.errors import InputError
from gpu_aco.problem import Problem
from gpu_aco.problem.candidates import Neighbourhood
from gpu_aco.result import Improvement, Progress, Result
from gpu_aco.settings import BACKENDS, Option, Settings, WholeTour, settings_for

_LIMITS = (
    Option("time", float, ""),
    Option("iterations", int, "", least=1),
    Option("target", float, ""),
    Option("seed", int, "", most=2**64 - 1),
    Option("backend", str, "", choices=BACKENDS),
    Option("threads", int, "", least=1, most=1024),
    Option("device", int, ""),
)


def solve(
    problem: Problem | str | os.PathLike[str],
    *,
    time: float | None = None,
    iterations: int | None = None,
    target: float | None = None,
    seed: int | None = None,
    backend: str = "auto",
    threads: int | None = None,
    device: int | None = None,
    algorithm: str | Algorithm | None = None,
    progress: Callable[[Progress], bool | None] | None = None,
    started: float | None = None,
    **settings: Any,
) -> Result:
    """Finds a short tour of a Problem, a TSPLIB file or a tsplib95 problem.

    The run ends after `time` seconds or `iterations`, at a length of `target` or less, or when `progress`
    returns True. Seconds count from `started`, a reading of `time.monotonic()`, or else from this call.
    `settings` are the algorithm's, as listed in docs/algorithms.md.
    """
    started = clock.monotonic() if started is None else started
    for option, value in zip(
        _LIMITS, (time, iterations, target, seed, backend, threads, device), strict=True
    ):
        if value is not None:
            option.checked(value)
    if device is not None and backend in ("cpu", "numpy"):
        raise InputError(f"device chooses a GPU, so it does not apply to the {backend} backend")
    problem = _as_problem(problem)
    seed = secrets.randbits(32) if seed is None else int(seed)
    run = Run(started, time, iterations)

    with ExitStack() as stack:
        large = backends.repays_gpu(problem.cities, time, threads)
        opened, notice = backends.open_device(backend, threads, device, large)
        if opened:
            stack.callback(opened.close)
        backend = opened.name if opened else "numpy"
        if algorithm is None:
            algorithm = "hybrid" if opened else "nonlinear"
            if notice and not opened:
                notice = f"running nonlinear instead of hybrid, {notice}"
        method = algorithm if isinstance(algorithm, Algorithm) else named(algorithm)
        chosen = settings_for(method.name, method.settings, settings)
        neighbourhood = Neighbourhood(problem)

        def gap(length: float) -> float | None:
            return 100 * (length / problem.best_known - 1) if problem.best_known else None

        def reached_target() -> bool:  # the search's fixed-point lengths are only close
            if target is None or run.length > target * (1 + 1e-5):
                return False
            return problem.tour_length(neighbourhood.restore(run.tour)) <= target

        def interrupted() -> bool:
            length = round(run.length) if problem.integral else run.length
            facts = length, gap(length), run.iterations, run.seconds, run.seconds_left, backend, method.name
            return bool(progress and progress(Progress(*facts)))

        work = _search(method, chosen, neighbourhood, opened, seed, run)
        stopped_by = _drive(work, run, reached_target, interrupted)
        branching_factor = run.trails().branching_factor() if run.trails else None

    tour = neighbourhood.restore(run.tour)
    length = problem.tour_length(tour)
    return Result(
        name=problem.name,
        cities=problem.cities,
        length=length,
        gap_percent=gap(length),
        tour=tour,
        ids=problem.ids[tour],
        distances=problem.distances,
        algorithm=method.name,
        backend=backend,
        seed=seed,
        iterations=run.iterations,
        seconds=run.seconds,
        stopped_by=stopped_by,
        settings=asdict(chosen) | run.derived,
        history=_history(run, length),
        branching_factor=branching_factor,
        notice=notice,
    )


def _history(run: Run, length: int | float) -> tuple[Improvement, ...]:
    """Shifted to end at `length`, from which the search's own differs by rounding and by merged copies."""
    kind = type(length)
    return tuple(step._replace(length=length + kind(step.length - run.length)) for step in run.history)


def _as_problem(given: Any) -> Problem:
    if isinstance(given, Problem):
        return given
    if isinstance(given, str | os.PathLike):
        return formats.load(given)
    if type(given).__module__.startswith("tsplib95"):
        return formats.from_tsplib95(given)
    raise InputError(f"solve takes a Problem, a path or a tsplib95 problem, not {type(given).__name__}")


def _search(
    algorithm: Algorithm,
    settings: Settings,
    neighbourhood: Neighbourhood,
    device: Device | None,
    seed: int,
    run: Run,
) -> Iterator[None]:
    cities = neighbourhood.cities
    if device is None and not isinstance(settings, WholeTour):
        raise InputError(
            f"{algorithm.name} needs the cpu or cuda backend; numpy runs the whole-tour algorithms"
        )
    if cities <= 3:  # there is only one tour
        tour = np.arange(cities)
        run.offer(neighbourhood.problem.tour_length(neighbourhood.restore(tour)), tour)
        return iter([None])

    search = algorithm.search
    machine = Machine(device, Graph(neighbourhood), seed) if device else None
    if not isinstance(settings, WholeTour):
        return search(machine, settings, run)
    run.derived["candidates"] = min(settings.candidates, cities - 1)
    shared = settings.ants, candidate_lists(neighbourhood, settings.candidates), settings.alpha, settings.beta
    if (
        run.time_limit is None and run.iteration_limit is None
    ):  # whole-tour ants never come to an end of their own
        run.time_limit = run.seconds + 0.3 + cities / 1000
    if machine:
        return search(KernelAnts(machine, *shared), settings, run)
    return search(NumpyAnts(neighbourhood, seed, *shared), settings, run)


def _drive(
    work: Iterator[None], run: Run, reached_target: Callable[[], bool], interrupted: Callable[[], bool]
) -> str:
    """Advances the search until something stops it, and says what did. Nothing does before the first tour."""
    checked = math.inf
    for _ in work:
        if run.length == math.inf:
            continue
        if interrupted():
            return "interrupt"
        if run.length < checked and reached_target():
            return "target"
        checked = run.length
        if run.length == 0:
            break
        if run.iterations == run.iteration_limit:
            return "iterations"
        if run.seconds_left == 0:
            return "time"
    return "converged"
