"""Runs one solver once, and reads off what it had at each budget."""

import math
import re
import tempfile
from bisect import bisect_left
from pathlib import Path

from bench.peers.process import Trace, watch
from bench.peers.results import Run, Sample
from bench.peers.solvers import Job, Solver
from gpu_aco import Problem

# A solver with a time limit is killed this far past it. linkern's limit leaves out its set-up.
MARGIN_SECONDS, MARGIN_SHARE = 2.0, 0.1
# A saved curve keeps one point for each 2% of time: finer than the plot can show.
CURVE_STEP = 1.02

type Curve = list[tuple[float, float]]


def measure(
    solver: Solver, program: str, path: Path, problem: Problem, budgets: list[float], seed: int, core: int
) -> Run:
    """One run, as long as the last of the rising `budgets`."""
    limit = budgets[-1]
    if problem.cities > solver.max_cities:
        samples = [Sample(budget, 0.0, None, False) for budget in budgets]
        return Run(path.stem, solver.name, seed, samples, error=f"not run above {solver.max_cities:,} cities")
    deadline = limit + (MARGIN_SECONDS + MARGIN_SHARE * limit if solver.keeps_time else solver.lag)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        command = solver.command(Job(program, path.absolute(), folder, limit, seed, core))
        trace = watch(command, folder, deadline, terminal=solver.progress is not None)
        measured, error = _written_length(solver, problem, folder, trace)

    curve = [] if error else _printed_curve(solver, trace)
    # A killed solver may have saved an earlier tour than the last that it printed.
    claims = [length for _, length in (curve if trace.status is None else curve[-1:])]
    if measured is not None and claims and claims[-1] < measured and measured not in claims:
        curve, error = [], f"printed {curve[-1][1]:.0f}, but its tour measures {measured:.0f}"
    if measured is not None and (not curve or measured < curve[-1][1]):
        curve.append((trace.seconds, measured))

    samples = []
    for budget in budgets:
        # The run was told to stop at the last budget: its result counts, with the time that it took.
        ended = trace.status == 0 and (budget == limit or trace.seconds <= budget)
        seconds = trace.seconds if ended else _reading_time(curve, budget, solver.lag)
        length = min((length for at, length in curve if at <= seconds), default=None)
        samples.append(Sample(budget, seconds, length, length is not None and length == measured))
    return Run(path.stem, solver.name, seed, samples, _thinned(curve, budgets), trace.peak_mb, error)


def _written_length(
    solver: Solver, problem: Problem, folder: Path, trace: Trace
) -> tuple[float | None, str | None]:
    """The length of the tour that the solver left, or what went wrong."""
    printed = "\n".join(line for _, line in trace.lines[-3:])
    last_words = (trace.errors.strip() or printed.strip()).rpartition("\n")[2][:200]
    if trace.status:
        return None, f"exit status {trace.status}: {last_words}"
    if solver.read_tour is None:
        silent = trace.status == 0 and not _printed_curve(solver, trace)
        return None, f"no tour: {last_words}" if silent else None
    try:
        return float(problem.tour_length(solver.read_tour(folder, trace, problem))), None
    except (OSError, ValueError, KeyError) as error:
        # The kill may come before the tour is written, or in the middle.
        return None, None if trace.status is None else f"no valid tour: {error}"


def _printed_curve(solver: Solver, trace: Trace) -> Curve:
    curve: Curve = []
    for seconds, line in trace.lines:
        found = solver.progress and re.search(solver.progress, line)
        if found and (not curve or float(found[1]) < curve[-1][1]):
            curve.append((seconds, float(found[1])))
    return curve


def _reading_time(curve: Curve, budget: float, lag: float) -> float:
    """A solver that prints seldom is read at its next line, so that a stale one does not count against it."""
    return next((seconds for seconds, _ in curve if budget <= seconds <= budget + lag), budget)


def _thinned(curve: Curve, budgets: list[float]) -> Curve:
    last = {(bisect_left(budgets, at), math.floor(math.log(at, CURVE_STEP))): (at, n) for at, n in curve}
    return [(round(seconds, 4), length) for seconds, length in last.values()]
