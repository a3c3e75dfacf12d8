"""Delivers a result: the tour file, and a summary or JSON on standard output."""

import json
import os
import sys
from pathlib import Path

import click

from gpu_aco.errors import InputError
from gpu_aco.formats import atomic, tours
from gpu_aco.formats.text import STDIN
from gpu_aco.problem import Problem
from gpu_aco.result import Result

STDOUT = "-"
LONGEST_TOUR_ON_SCREEN = 200  # about ten lines


def checked_output(output: str | None, source: str, as_json: bool) -> str | None:
    """Refuses, before any search, a place where the tour could not or should not go."""
    if output is None:
        return None
    if output == STDOUT or same_file(output, 1):
        if as_json:
            raise InputError("--json and -o cannot both go to standard output")
        return STDOUT
    if same_file(output, 0 if source == STDIN else source):
        raise InputError(f"-o {output} is the input file; the tour would overwrite the problem")
    atomic.check_writable(output)
    return output


def deliver(problem: Problem, result: Result, output: str | None, as_json: bool) -> None:
    if output == STDOUT:
        click.echo(tours.tour_text(problem, result.tour), nl=False)
        return
    # The file comes first, so that a closed pipe cannot lose the tour; nor can a full disk.
    tour = None
    try:
        if output is not None:
            tours.save_tour(output, problem, result.tour)
            tour = f"written to {click.format_filename(output)}"
        elif sys.stdout and sys.stdout.isatty() and problem.cities > LONGEST_TOUR_ON_SCREEN:
            tour = f"{_ids_text(result, 8)} ...  (-o FILE or --json gives all of it)"
    finally:
        click.echo(json.dumps(result.to_dict()) if as_json else _summary(result, tour or _ids_text(result)))


def length_text(length: float) -> str:
    return str(length) if isinstance(length, int) else f"{length:.10g}"


def _summary(result: Result, tour: str) -> str:
    gap = result.gap_percent
    rows = {
        "problem": f"{result.name}, {result.cities} {'city' if result.cities == 1 else 'cities'}",
        "length": length_text(result.length) + ("" if result.distances == "tsplib" else " (exact distances)"),
        "gap": None if gap is None else f"{gap:.3f}% to the best known length",
        "search": f"{result.algorithm} on {result.backend}, seed {result.seed}",
        "stopped": f"by {result.stopped_by} after {result.seconds:.2f} s, at iteration {result.iterations}",
        "tour": tour,
    }
    return "\n".join(f"{label:<9}{value}" for label, value in rows.items() if value)


def _ids_text(result: Result, most: int | None = None) -> str:
    return " ".join(map(str, result.ids[:most].tolist()))


def same_file(path: str, other: str | int) -> bool:
    """`other` is a path or a descriptor. Devices such as /dev/null may be shared freely."""
    return Path(path).is_file() and os.path.exists(other) and os.path.samefile(path, other)  # noqa: PTH110, PTH121
