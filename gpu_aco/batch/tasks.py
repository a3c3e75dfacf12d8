"""What a worker does with a task. This is the same on one machine and on a cluster."""

import io
import json
import time
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from operator import itemgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gpu_aco import formats
from gpu_aco.batch import checkpoints
from gpu_aco.batch.messages import (
    SUMMARY_KEYS,
    TOUR_DTYPE,
    Cause,
    Finished,
    Outcome,
    ProgressReport,
    Solved,
    Stack,
    Task,
    Unfinished,
)
from gpu_aco.errors import DeviceFault, InputError
from gpu_aco.formats.tours.tsplib_tours import tour_text
from gpu_aco.formats.tsplib.alike import parse_alike
from gpu_aco.problem import Problem
from gpu_aco.result import Result
from gpu_aco.solver import solve
from gpu_aco.solver.many import MOST_CITIES, solve_many

# After a GPU fault, a new process or another GPU finishes the job sooner than this process's CPU would.
NO_FALL_BACK = {"fall_back": False}

_to_json = json.JSONEncoder(check_circular=False).encode
_summary_values = itemgetter(*SUMMARY_KEYS)


def perform(
    task: Task, send: Callable[[ProgressReport], None], stopping: Callable[[], bool]
) -> Finished | Unfinished:
    if (gpu := task.search.get("device")) is not None:  # compile before the job's clock starts
        from gpu_aco.device.cuda import Cuda

        with closing(Cuda(gpu)) as opened:
            opened.prepare(batches=not task.alone)
    began = time.monotonic()
    if task.alone:
        return _solve_one(task, began, send, stopping)
    return (
        _solve_stack(task.inputs, task, began)
        if isinstance(task.inputs, Stack)
        else _solve_files(task.inputs, task, began)
    )


def _solve_one(
    task: Task, began: float, send: Callable[[ProgressReport], None], stopping: Callable[[], bool]
) -> Finished | Unfinished:
    problem = _parsed(0, task)
    start = checkpoints.start_of(task, problem)
    search = task.search | NO_FALL_BACK
    if "iterations" in search:
        search["iterations"] = max(1, search["iterations"] - start.iterations)

    reporter = checkpoints.Reporter(problem, start, send, stopping)
    try:
        result = solve(
            problem, initial_tour=start.tour, progress=reporter, started=began - start.seconds, **search
        )
    except DeviceFault:
        if reporter.latest:
            reporter.save(reporter.latest.tour)
        raise
    if result.stopped_by == "interrupt":
        reporter.save(result.tour)
        return Unfinished(Cause.STOP)
    tours = (
        _tour_rows([result], task.inputs)
        if isinstance(task.inputs, Stack)
        else [tour_text(problem, result.tour)]
    )
    return Finished([_solved(result, start)], tours, time.monotonic() - began, result.notice)


def _solve_stack(stack: Stack, task: Task, began: float) -> Finished:
    results, (cities, width) = None, stack.arrays[0].shape
    reading = {name: value for name, value in task.reading.items() if name != "array"}
    if width <= 3 and not reading:  # bare points need no reader
        results = _results(stack.arrays, task)
    elif width == cities > 3 and reading.keys() <= {"matrix", "zeros"}:
        with suppress(InputError):  # the reader then names each fault in the words of the command line
            results = solve_many(stack.arrays, **reading | task.search | NO_FALL_BACK)
    if results is None:
        results = _results_of([_parsed_or_error(index, task) for index in range(len(stack.arrays))], task)
    return _finished(results, _tour_rows(results, stack), began)


def _solve_files(files: list[tuple[str, bytes]], task: Task, began: float) -> Finished:
    alike = parse_alike(files, task.reading)
    parsed = (alike.get(index) or _parsed_or_error(index, task) for index in range(len(files)))
    problems = [None if isinstance(each, Problem) and _needs_solve(each) else each for each in parsed]
    results = _results_of(problems, task)
    tours = [
        tour_text(problem, result.tour, length=result.length)
        for problem, result in zip(problems, results, strict=True)
        if isinstance(problem, Problem) and isinstance(result, Result)
    ]
    return _finished(results, tours, began)


def _needs_solve(problem: Problem) -> bool:
    """With forbidden edges, `solve` finds shorter tours than `solve_many` in the same time."""
    return problem.cities > MOST_CITIES or (problem.matrix is not None and problem.matrix.max() == np.inf)


def _results_of(parsed: Sequence[Problem | str | None], task: Task) -> Sequence[Result | str | None]:
    """Replaces each Problem by its result or its error, and leaves the other items as they are."""
    problems = [each for each in parsed if isinstance(each, Problem)]
    results = iter(_results(problems, task) if problems else ())
    return [next(results) if isinstance(each, Problem) else each for each in parsed]


def _results(problems: list[Any] | NDArray[Any], task: Task) -> Sequence[Result | str | None]:
    """`solve_many` refuses a whole call for one bad problem, so a refused call is halved to find it."""
    try:
        return solve_many(problems, **task.search | NO_FALL_BACK)
    except InputError as error:
        if len(problems) == 1:
            return [str(error).removeprefix("problem 0: ")]
    half = len(problems) // 2
    return [*_results(problems[:half], task), *_results(problems[half:], task)]


def _finished(results: Sequence[Result | str | None], tours: list[str] | bytes, began: float) -> Finished:
    outcomes: list[Outcome] = [_solved(each) if isinstance(each, Result) else each for each in results]
    notice = next((each.notice for each in results if isinstance(each, Result) and each.notice), None)
    return Finished(outcomes, tours, time.monotonic() - began, notice)


def _solved(result: Result, start: checkpoints.Start = checkpoints.FROM_SCRATCH) -> Solved:
    line = result.to_dict()
    del line["tour"], line["format_version"]  # the job log has a version of its own
    line["iterations"] += start.iterations
    line["best_iteration"] += start.iterations
    line["resumed_from"] = start.resumed_from
    return _to_json(line), _summary_values(line)


def _tour_rows(results: Sequence[Result | str | None], stack: Stack) -> bytes:
    rows = np.full((len(results), stack.cities), -1, TOUR_DTYPE)
    for row, result in enumerate(results):
        if isinstance(result, Result):
            rows[row, : result.cities] = result.tour
    return rows.tobytes()


def _parsed(index: int, task: Task) -> Problem:
    """One of the task's problems. An instance of a stack is read as if it were a .npy file of its own."""
    if isinstance(task.inputs, Stack):
        np.save(file := io.BytesIO(), task.inputs.arrays[index])
        name, data, reading = task.inputs.name, file.getvalue(), task.reading | {"array": None}
    else:
        (name, data), reading = task.inputs[index], task.reading
    try:
        return formats.parse(data, name, **reading).problem
    except InputError as error:  # the command adds the file's whole path
        raise InputError(str(error).removeprefix(f"{name}: ")) from None


def _parsed_or_error(index: int, task: Task) -> Problem | str:
    try:
        return _parsed(index, task)
    except InputError as error:
        return str(error)
