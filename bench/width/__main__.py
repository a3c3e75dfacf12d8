"""python -m bench.width [--only WORD] [--seed N]"""

import secrets
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import click
import numpy as np

from bench.markdown import table
from bench.width import inputs, interfaces
from gpu_aco.problem import Metric
from gpu_aco.settings import ALGORITHMS

SMALL, POINTS, ROWS, MANY = 50, 20_000, 1_000, 100_000
# The same work in every row, so that a slow feature stands out.
WORK = {"iterations": 5, "seed": 1, "backend": "cpu", "threads": 1}
PLAIN = inputs.tsplib(Metric.EUC_2D)


class Feature(NamedTuple):
    name: str
    write: inputs.Writer
    large: int = POINTS
    options: tuple[tuple[str, Any], ...] = ()
    everywhere: bool = False  # batch and the page only wrap `solve`, so a few features stand for all


def _features() -> Iterator[Feature]:
    yield Feature("TSPLIB, EUC_2D", PLAIN, everywhere=True)
    for metric in Metric:
        if metric not in (Metric.EUC_2D, Metric.EXPLICIT, Metric.GREAT_CIRCLE):
            yield Feature(f"TSPLIB, {metric}", inputs.tsplib(metric))
    yield Feature("TSPLIB, gzipped", inputs.tsplib(Metric.EUC_2D, packed=True))
    yield Feature("Table, x and y", inputs.plain_table)
    yield Feature("Table, named places", inputs.places, everywhere=True)
    yield Feature("Array", inputs.array)
    yield Feature("Matrix", inputs.tsplib_matrix(one_way=False), ROWS)
    yield Feature("Matrix, asymmetric", inputs.tsplib_matrix(one_way=True), ROWS)
    yield Feature("Matrix, forbidden edges", inputs.sparse_table, ROWS, (("matrix", True),))
    yield Feature("Open path", PLAIN, options=(("open", True),))
    yield Feature("Given ends", PLAIN, options=(("start", "1"), ("end", "2")))
    yield Feature("Fixed edges", inputs.tsplib(Metric.EUC_2D, fixed=True))
    for name in list(ALGORITHMS)[1:]:
        yield Feature(f"`{name}`, 5 ants", PLAIN, options=(("algorithm", name), ("ants", 5)))
    numpy = ("backend", "numpy"), ("algorithm", "nonlinear"), ("ants", 5)
    yield Feature("`numpy` backend, 5 ants", PLAIN, ROWS, numpy)


def _solving(feature: Feature, made: Callable[[inputs.Writer, int], Path]) -> list[str]:
    files = [made(feature.write, cities) for cities in (SMALL, feature.large)]
    ways = [interfaces.cli, interfaces.python, *[interfaces.batch, interfaces.page] * feature.everywhere]
    cells = [" / ".join(f"{way(file, WORK | dict(feature.options)):.2f}" for file in files) for way in ways]
    return [f"{feature.large:,}", *cells, *[""] * (4 - len(ways))]


def _commands(
    made: Callable[[inputs.Writer, int], Path],
) -> dict[str, tuple[Callable[[int], list[Any]], int]]:
    """Each command's arguments for a size, and its large size."""

    def solved(cities: int) -> list[Path]:
        file = made(PLAIN, cities)
        tour = file.with_suffix(".tour")
        interfaces.command("solve", file, "-q", "-o", tour, "--elite=1", "--iterations=1", folder=file.parent)
        return [file, tour]

    return {
        "`--help`": (lambda _: ["--help"], 0),
        "`solve`, all defaults": (lambda cities: ["solve", made(PLAIN, cities)], ROWS),
        "`length`": (lambda cities: ["length", *solved(cities)], MANY),
        "`plot`": (lambda cities: ["plot", *solved(cities)], MANY),
        "`rules fit`": (lambda rows: ["rules", "fit", made(inputs.labelled_rows, rows)], MANY),
    }


@click.command()
@click.option("--only", default="", metavar="WORD", help="Time only the rows whose name has this word.")
@click.option("--seed", type=click.IntRange(0), help="Of the inputs.  [default: a fresh one]")
def main(only: str, seed: int | None) -> None:
    seed = secrets.randbits(32) if seed is None else seed
    random = np.random.default_rng(seed)
    with TemporaryDirectory() as name:
        folder = Path(name)

        def made(write: inputs.Writer, size: int) -> Path:
            write(path := folder / secrets.token_hex(4), random, size)
            return path

        def running(arguments: Callable[[int], list[Any]], large: int) -> list[str]:
            seconds = [interfaces.command(*arguments(size), folder=folder) for size in (SMALL, large) if size]
            return [f"{large:,}" * bool(large), " / ".join(f"{each:.2f}" for each in seconds), "", "", ""]

        jobs = {name: partial(running, *command) for name, command in _commands(made).items()}
        jobs |= {feature.name: partial(_solving, feature, made) for feature in _features()}
        rows = [[name, *job()] for name, job in jobs.items() if only.lower() in name.lower()]
    click.echo(f"Seconds at size {SMALL} / at the large size, with seed {seed}.\n")
    click.echo(table(["Feature", "Large", "Command", "Python", "`batch`", "Page"], rows))


if __name__ == "__main__":
    main()
