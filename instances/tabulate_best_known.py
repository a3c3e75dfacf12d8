"""Rebuilds best_known.csv from folders of TSPLIB files.

Each folder needs an index.csv with the columns `file` and `best_length`.
"""

import csv
from collections.abc import Iterator
from pathlib import Path

import click

from gpu_aco.formats import load
from gpu_aco.problem.best_known import TABLE, fingerprint


def rows_of(folder: Path) -> Iterator[tuple[str, int, int, str]]:
    with (folder / "index.csv").open(encoding="utf-8", newline="") as index:
        entries = [entry for entry in csv.DictReader(index) if entry["best_length"]]
    for entry in entries:
        path = folder / entry["file"]
        problem = load(path)
        yield path.stem, problem.cities, int(entry["best_length"]), fingerprint(problem)


@click.command(help=__doc__)
@click.argument("folders", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("-o", "--output", type=Path, default=Path(__file__).with_name(TABLE), help="Where to write.")
def main(folders: tuple[Path, ...], output: Path) -> None:
    rows = sorted(row for folder in folders for row in rows_of(folder))
    with output.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows([("name", "cities", "length", "fingerprint"), *rows])


if __name__ == "__main__":
    main()
