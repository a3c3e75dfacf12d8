"""python -m bench.width [--only WORD]... [--seed N]"""

import secrets
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import click
import numpy as np

from bench.markdown import table
from bench.width import files, inputs, interfaces
from gpu_aco.problem import Metric
from gpu_aco.settings import ALGORITHMS

SMALL, POINTS, ROWS, MANY = 50, 20_000, 1_000, 100_000
# The same work in every row, so that a slow feature stands out.
WORK = {"iterations": 5, "seed": 1, "backend": "cpu", "threads": 1}
PLAIN = inputs.tsplib(Metric.EUC_2D)

type Maker = Callable[[inputs.Writer, int], Path]  # writes an input of a size


class Feature(NamedTuple):
    name: str
    write: inputs.Writer
    large: int = POINTS
    options: tuple[tuple[str, Any], ...] = ()
    page: bool = False  # the page only wraps `solve`, so a few features stand for all
    suffix: str = "tour"  # of the route that is written
    second: tuple[str, inputs.Writer] | None = None  # an option that names another file, and that file


def _features() -> Iterator[Feature]:
    yield Feature("TSPLIB, EUC_2D", PLAIN, page=True)
    for metric in Metric:
        if metric not in (Metric.EUC_2D, Metric.EXPLICIT, Metric.GREAT_CIRCLE):
            yield Feature(f"TSPLIB, {metric}", inputs.tsplib(metric))
    yield Feature("TSPLIB, gzipped", inputs.tsplib(Metric.EUC_2D, packed=True))
    yield Feature("Table, x and y", inputs.plain_table)
    yield Feature("In: CSV of named places", inputs.places, page=True)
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
    yield from _formats()
    yield from _jobs()


def _formats() -> Iterator[Feature]:
    for name, suffix in ("Excel", ".xlsx"), ("GeoJSON", ".geojson"), ("GPX", ".gpx"):
        yield Feature(f"In: {name}", files.converted(suffix))
    yield Feature("In: KML", files.kml)
    yield Feature("In: OSRM table", files.osrm_table, ROWS)
    yield Feature("In: origin-destination rows", files.origin_destination_rows, ROWS)
    yield Feature("In: condensed distances", files.condensed, ROWS, (("matrix", True),))
    yield Feature("In: sparse matrix, with `--revisit`", files.sparse_matrix, ROWS, (("revisit", True),))
    for suffix in "sol", "csv", "xlsx", "json", "geojson", "gpx", "svg", "html":
        yield Feature(f"Out: `.{suffix}`", inputs.places, suffix=suffix)


def _jobs() -> Iterator[Feature]:
    revisit, roads = (("revisit", True),), ("costs", files.road_network)
    yield Feature("Job: `--costs`", inputs.places, ROWS, second=("costs", files.osrm_table))
    yield Feature("Job: `--revisit` on an edge list", files.edge_list, ROWS, revisit)
    yield Feature("Job: `--costs` with junctions", inputs.places, ROWS, revisit, second=roads)
    yield Feature("Job: strokes", files.strokes, POINTS // 2)
    yield Feature("Job: directed strokes", files.strokes, ROWS, (("directed", True),))
    yield Feature("Job: `--metric cityblock`", inputs.array, options=(("metric", "cityblock"),))
    yield Feature("Job: `--metric cosine`", files.vectors, ROWS, (("metric", "cosine"),))
    yield Feature("Job: `--bound`", inputs.places, options=(("bound", True),))
    yield Feature(
        "Job: `--initial-tour`, random", inputs.places, 2 * ROWS, second=("initial_tour", inputs.random_tour)
    )


def _row(large: int, *columns: Iterable[float]) -> list[str]:
    cells = [" / ".join(f"{seconds:.2f}" for seconds in column) for column in columns]
    return [f"{large:,}" * bool(large), *cells, *[""] * (4 - len(cells))]


def _solving(feature: Feature, made: Maker) -> list[str]:
    runs = []
    for size in SMALL, feature.large:
        second = {feature.second[0]: made(feature.second[1], size)} if feature.second else {}
        runs.append((made(feature.write, size), WORK | dict(feature.options) | second))
    ways = interfaces.cli, interfaces.python, interfaces.batch
    columns = [[way(*run, feature.suffix) for run in runs] for way in ways]
    return _row(feature.large, *columns, [interfaces.page(*run) for run in runs if feature.page])


def _solving_sets(improving: bool, made: Maker) -> list[str]:
    """The sizes count problems. Only Python improves a set's tours."""
    sets = [made(files.set_with_tours, count) for count in (SMALL, ROWS)]
    python = [interfaces.python_set(file, WORK, improving) for file in sets]
    return _row(ROWS, [], python, [interfaces.batch(file, WORK, "tour") for file in sets if not improving])


def _commands(made: Maker) -> dict[str, tuple[Callable[[int], list[Any]], int]]:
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
@click.option("--only", multiple=True, metavar="WORD", help="Time only the rows whose name has such a word.")
@click.option("--seed", type=click.IntRange(0), help="Of the inputs.  [default: a fresh one]")
def main(only: tuple[str, ...], seed: int | None) -> None:
    seed = secrets.randbits(32) if seed is None else seed
    random = np.random.default_rng(seed)
    with TemporaryDirectory() as name:
        folder = Path(name)

        def made(write: inputs.Writer, size: int) -> Path:
            write(path := folder / secrets.token_hex(4), random, size)
            return path

        def running(arguments: Callable[[int], list[Any]], large: int) -> list[str]:
            seconds = [interfaces.command(*arguments(size), folder=folder) for size in (SMALL, large) if size]
            return _row(large, seconds)

        jobs = {name: partial(running, *command) for name, command in _commands(made).items()}
        jobs |= {feature.name: partial(_solving, feature, made) for feature in _features()}
        jobs["Job: `solve_many`"] = partial(_solving_sets, False, made)
        jobs["Job: `improve`"] = partial(_solving_sets, True, made)
        rows = []
        for name in (name for name in jobs if any(word.lower() in name.lower() for word in only or [""])):
            rows.append([name, *jobs[name]()])
            click.echo(" | ".join(rows[-1]), err=True)
    click.echo(f"CPU seconds at size {SMALL} / at the large size, with seed {seed}.")
    click.echo("The page's seconds are by the wall clock.\n")
    click.echo(table(["Feature", "Large", "Command", "Python", "`batch`", "Page"], rows))


if __name__ == "__main__":
    main()
