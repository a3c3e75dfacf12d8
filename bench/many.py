"""`solve_many` and `gpu-aco batch` beside the LKH program, on sets of small problems and one core.

python -m bench.many --lkh PATH [--kind points] [--cities 100] [--effort 1] [--seed N]
"""

import json
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import click
import numpy as np
from numpy.typing import NDArray

from bench.markdown import table
from gpu_aco import Problem, solve_many
from gpu_aco.batch.job_queue import MANY_FILES

SCALE = 10**6  # LKH takes whole distances, and a hundred times each must fit 32 bits
# By kind and number of cities: the problems that LKH solves, and those that gpu-aco solves, which begin with
# the same ones. The whole comparison then takes about three minutes.
COUNTS = {
    "points": {20: (1000, 20_000), 50: (1000, 4000), 100: (500, 1000), 500: (12, 24), 1000: (6, 8)},
    "random": {20: (300, 5000), 50: (100, 2000), 100: (40, 500)},
    "triangle": {20: (300, 5000), 50: (100, 2000), 100: (40, 500)},
    "streets": {20: (300, 600), 50: (100, 100), 100: (30, 30)},
}
MOST_FILES = 5000
TIE = 2e-6  # lengths this close count as equal, since LKH works on rounded distances
SEARCH: dict[str, Any] = {"backend": "cpu", "seed": 1, "threads": 1}


def generated(kind: str, count: int, cities: int, seed: int) -> NDArray[Any]:
    """Points in the unit square, or asymmetric matrices of whole numbers. docs/reference/many.md has more."""
    random = np.random.default_rng([seed, cities])
    if kind == "points":
        return random.random((count, cities, 2))
    if kind == "streets":
        points = random.random((count, cities, 2))
        straight = np.linalg.norm(points[:, :, None] - points[:, None], axis=3)
        return np.asarray(np.ceil(SCALE * straight * random.uniform(1, 1.3, straight.shape)), np.int32)
    matrices = random.integers(1, SCALE, (count, cities, cities), np.int32)
    matrices[:, range(cities), range(cities)] = 0
    for via in range(cities if kind == "triangle" else 0):  # shortest paths, by Floyd and Warshall
        detours = matrices[:, :, via, None] + matrices[:, None, via]
        np.minimum(matrices, detours, out=matrices)
    return matrices


def tsplib_text(name: str, numbers: NDArray[Any]) -> str:
    if numbers.shape[1] == 2:
        kind, weights = "TSP", "EUC_2D\nNODE_COORD_SECTION"
        rows = [f"{city} {x:.3f} {y:.3f}" for city, (x, y) in enumerate((numbers * SCALE).tolist(), 1)]
    else:
        kind, weights = "ATSP", "EXPLICIT\nEDGE_WEIGHT_FORMAT : FULL_MATRIX\nEDGE_WEIGHT_SECTION"
        rows = [" ".join(map(str, row)) for row in numbers.tolist()]
    head = f"NAME : {name}\nTYPE : {kind}\nDIMENSION : {len(numbers)}\nEDGE_WEIGHT_TYPE : {weights}"
    return "\n".join([head, *rows, "EOF\n"])


def write_files(folder: Path, problems: NDArray[Any]) -> list[Path]:
    folder.mkdir()
    for number, numbers in enumerate(problems):
        (folder / f"p{number:07}.tsp").write_text(tsplib_text(f"p{number}", numbers))
    return sorted(folder.iterdir())


def run(command: list[Any], folder: Path) -> float:
    """Returns the CPU seconds, user and system, of the command and its own children."""
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    subprocess.run(command, cwd=folder, stdout=subprocess.DEVNULL, check=True)
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def by_lkh(program: Path, files: list[Path], problems: NDArray[Any]) -> tuple[float, list[float]]:
    """One process and one run per problem, with all other parameters at their defaults."""
    folder, seconds, lengths = files[0].parent.parent, 0.0, []
    for file, numbers in zip(files, problems, strict=False):
        parameters = f"PROBLEM_FILE = {file.relative_to(folder)}\nTOUR_FILE = lkh.tour\n"
        (folder / "lkh.par").write_text(f"{parameters}RUNS = 1\nTRACE_LEVEL = 0\n")
        seconds += run([program, "lkh.par"], folder)
        tour = (folder / "lkh.tour").read_text().partition("TOUR_SECTION")[2].split()[: len(numbers)]
        problem = Problem.from_points(numbers) if numbers.shape[1] == 2 else Problem.from_matrix(numbers)
        lengths.append(problem.tour_length(np.array(tour, int) - 1))
    return seconds, lengths


def by_solve_many(problems: Any) -> tuple[float, list[float]]:
    began = time.process_time()
    results = solve_many(problems, **SEARCH)
    return time.process_time() - began, [result.length for result in results]


def by_batch(source: Path) -> tuple[float, list[float]]:
    """The whole command with one worker, on a stack or a folder."""
    options = [word for option, value in SEARCH.items() for word in (f"--{option}", str(value))]
    out = Path(tempfile.mkdtemp(dir=source.parent))
    command = [sys.executable, "-m", "gpu_aco.cli", "batch", source, "--out", out, "--workers", "1", "-q"]
    seconds = run([*command, *options], Path.cwd())
    lines = map(json.loads, (out / "results.jsonl").read_text().splitlines())
    in_order = sorted(lines, key=lambda line: (line["input"], line["instance"]))
    return seconds, [line["length"] for line in in_order]


def compared(lkh: Path, folder: Path, problems: NDArray[Any], sample: int) -> list[str]:
    files = write_files(folder / "files", problems[:MOST_FILES])
    np.save(folder / "stack.npy", problems)
    lkh_seconds, theirs = by_lkh(lkh, files, problems[:sample])
    runs = [by_solve_many(problems), by_batch(folder / "stack.npy")]
    ours, their_rate = np.array(runs[0][1]), len(theirs) / lkh_seconds
    if runs[0][1] != runs[1][1]:
        raise click.ClickException("gpu-aco batch and solve_many gave different lengths for one seed")
    if len(files) >= MANY_FILES:  # fewer would get the longer search of `solve`
        runs.append(by_batch(folder / "files"))
        unit = SCALE if problems.shape[2] == 2 else 1
        if not np.isclose(np.mean(runs[2][1]) / unit, ours[: len(files)].mean(), rtol=1e-4):
            raise click.ClickException("the folder and the stack gave different mean lengths")
    excess = (ours[: len(theirs)] - theirs) / np.mean(theirs)
    rates = [len(lengths) / max(seconds, 1e-9) for seconds, lengths in runs]
    return [
        f"{problems.shape[1]:,}",
        f"{len(theirs):,}",
        f"{100 * excess.mean():+.4f}% ± {100 * excess.std(ddof=1) / len(theirs) ** 0.5:.4f}",
        f"{(excess < -TIE).sum()} / {(excess > TIE).sum()}",
        _figure(their_rate),
        *(f"{_figure(rate)} ({rate / their_rate:.1f}×)" for rate in rates),
        *["-"] * (3 - len(rates)),
    ]


def _figure(rate: float) -> str:
    return f"{rate:,.0f}" if rate >= 100 else f"{rate:.3g}"


@click.command(context_settings={"show_default": True})
@click.option(
    "--lkh",
    type=click.Path(exists=True, dir_okay=False, executable=True, resolve_path=True, path_type=Path),
    required=True,
    help="The LKH program.",
)
@click.option("--kind", type=click.Choice(list(COUNTS)), multiple=True, help="A kind; all by default.")
@click.option(
    "--cities",
    type=click.Choice(list(map(str, COUNTS["points"]))),
    multiple=True,
    help="A problem size; all by default.",
)
@click.option(
    "--effort", type=click.FloatRange(0, min_open=True), default=1.0, help="Scales the numbers of problems."
)
@click.option("--seed", type=click.IntRange(0), default=1, help="The seed of the problems.")
def main(lkh: Path, kind: tuple[str, ...], cities: tuple[str, ...], effort: float, seed: int) -> None:
    rows = []
    by_solve_many(generated("points", 1, 50, seed))  # the imports are no part of its time
    for name in kind or COUNTS:
        for size in (size for size in COUNTS[name] if str(size) in cities or not cities):
            sample, count = (max(2, round(effort * each)) for each in COUNTS[name][size])
            with tempfile.TemporaryDirectory(
                dir="."
            ) as folder:  # /tmp may be in memory, where writing is free
                problems = generated(name, count, size, seed)
                rows.append([name, *compared(lkh, Path(folder).resolve(), problems, sample)])
    lengths = ["Kind", "Cities", "Problems compared", "Mean length over LKH's", "Shorter / longer"]
    click.echo(
        table([*lengths, "LKH, per second", "`solve_many`", "`batch`, a stack", "`batch`, a folder"], rows)
    )


if __name__ == "__main__":
    main()
