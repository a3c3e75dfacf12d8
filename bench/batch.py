"""What `gpu-aco batch` costs beyond the search: on many small files, and on a stack of instances.

Each figure is the whole command's time on one worker, start-up included, less that of the same searches
called from Python on problems that are already in memory.
"""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click
import numpy as np

import gpu_aco
from bench.markdown import table

SEARCH: dict[str, Any] = {"iterations": 5, "seed": 1, "threads": 1}


def write_files(folder: Path, stack: np.ndarray) -> list[Path]:
    folder.mkdir()
    for number, points in enumerate(stack):
        head = f"NAME : p{number}\nTYPE : TSP\nDIMENSION : {len(points)}\nEDGE_WEIGHT_TYPE : EUC_2D\n"
        rows = "".join(f"{city} {1e6 * x:.0f} {1e6 * y:.0f}\n" for city, (x, y) in enumerate(points, 1))
        (folder / f"p{number:05}.tsp").write_text(f"{head}NODE_COORD_SECTION\n{rows}EOF\n")
    return sorted(folder.iterdir())


def row(name: str, source: Path, direct: Callable[[], list[gpu_aco.Result]], repeats: int) -> list[str]:
    options = [word for option, value in SEARCH.items() for word in (f"--{option}", str(value))]
    command = [
        sys.executable,
        "-m",
        "gpu_aco.cli",
        "batch",
        str(source),
        "--backend",
        "cpu",
        "--workers",
        "1",
    ]
    searches, commands = [], []
    for repeat in range(repeats):
        out = source.parent / f"out-{source.stem}-{repeat}"
        began = time.perf_counter()
        results = direct()
        between = time.perf_counter()
        subprocess.run([*command, *options, "--out", str(out), "-q"], check=True, stdout=subprocess.DEVNULL)
        searches.append(between - began)
        commands.append(time.perf_counter() - between)
        lengths = [json.loads(line)["length"] for line in (out / "results.jsonl").read_text().splitlines()]
        if lengths != [result.length for result in results]:
            raise click.ClickException(f"{name}: the batch did not do the same searches")
    search, whole = statistics.median(searches), statistics.median(commands)
    return [name, f"{search:.2f} s", f"{whole:.2f} s", f"{1000 * (whole - search) / len(lengths):.2f} ms"]


@click.command(help=__doc__, context_settings={"show_default": True})
@click.option("--files", type=click.IntRange(1), default=200)
@click.option("--instances", type=click.IntRange(1), default=2000, help="In the stack.")
@click.option("--cities", type=click.IntRange(5), default=50, help="In each file and instance.")
@click.option("--repeats", type=click.IntRange(1), default=3, help="The median is shown.")
def main(files: int, instances: int, cities: int, repeats: int) -> None:
    random = np.random.default_rng(1)
    stack = random.random((instances, cities, 2))
    with tempfile.TemporaryDirectory(dir=".") as name:  # /tmp may be in memory, where fsync is free
        folder = Path(name)
        paths = write_files(folder / "files", random.random((files, cities, 2)))
        problems = [gpu_aco.load(path) for path in paths]
        np.save(folder / "stack.npy", stack)
        gpu_aco.solve_many(problems[:1], backend="cpu", **SEARCH)  # the imports are no part of the search

        def each() -> list[gpu_aco.Result]:
            return [gpu_aco.solve(problem, backend="cpu", **SEARCH) for problem in problems]

        def many() -> list[gpu_aco.Result]:
            return gpu_aco.solve_many(stack, backend="cpu", **SEARCH)

        rows = [
            row(f"{files:,} files of {cities} cities", folder / "files", each, repeats),
            row(f"a stack of {instances:,} such instances", folder / "stack.npy", many, repeats),
        ]
    click.echo(table(["Input", "The searches alone", "The command", "Beyond the search, each"], rows))


if __name__ == "__main__":
    main()
