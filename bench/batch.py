"""What `gpu-aco batch` costs beyond the search, on a stack of small problems and on a folder of them.

All times are CPU time, user and system, of the command and its one worker. The search alone is `solve_many`,
called on problems that are already in memory. Start-up is the whole command on a stack of one problem.
"""

import statistics
import tempfile
from pathlib import Path
from typing import Any

import click
import numpy as np

import gpu_aco
from bench.many import by_batch, by_solve_many, write_files
from bench.markdown import table


def row(name: str, source: Path, problems: Any, start_up: float, repeats: int) -> list[str]:
    searches, commands = [], []
    for _ in range(repeats):
        seconds, expected = by_solve_many(problems)
        searches.append(seconds)
        seconds, lengths = by_batch(source)
        commands.append(seconds)
        if lengths != expected:
            raise click.ClickException(f"{name}: the batch did not run the same searches")
    search, whole = statistics.median(searches), statistics.median(commands)
    added = (whole - search - start_up) / len(problems)
    return [name, f"{search:.2f} s", f"{whole:.2f} s", f"{1e6 * added:.0f} µs"]


@click.command(help=__doc__, context_settings={"show_default": True})
@click.option("--files", type=click.IntRange(100), default=5000, help="Problems in the folder.")
@click.option("--instances", type=click.IntRange(1), default=20_000, help="Problems in the stack.")
@click.option("--cities", type=click.IntRange(5, 1000), default=20, help="Cities per problem.")
@click.option("--repeats", type=click.IntRange(1), default=3, help="The median is shown.")
def main(files: int, instances: int, cities: int, repeats: int) -> None:
    random = np.random.default_rng(1)
    stack = random.random((instances, cities, 2))
    with tempfile.TemporaryDirectory(dir=".") as name:  # /tmp may be in memory, where flushing is free
        folder = Path(name)
        paths = write_files(folder / "files", random.random((files, cities, 2)))
        problems = [gpu_aco.load(path) for path in paths]
        np.save(folder / "stack.npy", stack)
        np.save(folder / "one.npy", stack[:1])
        by_solve_many(stack[:1])  # the imports are no part of the search
        start_up = statistics.median(by_batch(folder / "one.npy")[0] for _ in range(repeats))
        size = f"of {cities} cities"
        rows = [
            row(f"a stack of {instances:,} problems {size}", folder / "stack.npy", stack, start_up, repeats),
            row(f"{files:,} TSPLIB files {size}", folder / "files", problems, start_up, repeats),
        ]
    click.echo(table(["Input", "The search alone", "The command", "Added per problem"], rows))
    click.echo(f"Start-up, which is left out of the last column: {start_up:.2f} s")


if __name__ == "__main__":
    main()
