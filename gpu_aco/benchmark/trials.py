"""The runs of a comparison."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from gpu_aco.benchmark.hardware import Backend, start_all
from gpu_aco.errors import InputError
from gpu_aco.problem import Problem
from gpu_aco.result import Progress, Result
from gpu_aco.settings import ALGORITHMS, WholeTour, share_out
from gpu_aco.solver import solve


class Trial(NamedTuple):
    result: Result
    tours_per_second: float | None  # None without whole-tour ants, or if no iteration ended


class Contest(NamedTuple):
    """One algorithm on one problem: its trials on each backend."""

    problem: Problem
    algorithm: str
    trials: dict[str, list[Trial]]


@dataclass(frozen=True)
class Comparison:
    backends: list[Backend]
    contests: list[Contest]
    runs: int
    seconds: float  # a run
    notices: list[str]  # what was left out, and why


def run_trial(problem: Problem, **options: Any) -> Trial:
    iterations, ended = 0, 0.0

    def note(progress: Progress) -> None:  # an iteration that the limit cuts short must not lower the rate
        nonlocal iterations, ended
        if progress.iterations > iterations:
            iterations, ended = progress.iterations, progress.seconds

    result = solve(problem, progress=note, **options)
    if not iterations or not issubclass(ALGORITHMS[result.algorithm], WholeTour):
        return Trial(result, None)
    began = max(step.seconds for step in result.history if step.iteration == 0)
    return Trial(result, iterations * result.settings["ants"] / (ended - began))


def compare(
    problems: Sequence[Problem],
    algorithms: list[str],
    backends: Sequence[str] | None,
    runs: int,
    seconds: float,
    *,
    seed: int,
    threads: int | None = None,
    device: int | None = None,
    announce: Callable[[str], None] = lambda _: None,
    **settings: Any,
) -> Comparison:
    """Backends take turns, seed by seed, so that a change in the machine's load falls on all alike."""
    shares = share_out(settings, algorithms)
    started, notices = start_all(backends, threads, device)
    names = [backend.name for backend in started]
    if device is not None and "cuda" not in names:
        raise InputError("device chooses a GPU, so it applies only to the cuda backend")
    able = dict.fromkeys(algorithms, names)
    for algorithm in algorithms:
        if "numpy" in names and not issubclass(ALGORITHMS[algorithm], WholeTour):
            able[algorithm] = [name for name in names if name != "numpy"]
            notices.append(f"{algorithm} does not run on the numpy backend")
    contests = [
        Contest(problem, algorithm, {name: [] for name in able[algorithm]})
        for problem in problems
        for algorithm in algorithms
        if able[algorithm]
    ]
    if not contests:
        raise InputError(f"nothing to compare: {notices[-1]}")

    for problem, algorithm, trials in contests:
        for number in range(runs):
            for name, done in trials.items():
                announce(f"{problem.name}: {algorithm} on {name}, run {number + 1} of {runs}")
                where = {"backend": name, "threads": threads, "device": device if name == "cuda" else None}
                options = {"algorithm": algorithm, "time": seconds, "seed": seed + number}
                done.append(run_trial(problem, **options, **where, **shares[algorithm]))
    return Comparison(started, contests, runs, seconds, notices)
