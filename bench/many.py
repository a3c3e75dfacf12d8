"""`solve_many` beside LKH, through `elkai`, on one core.

python -m bench.many [--count 1000] [--cities 100] [--seed N]
"""

import time

import click
import numpy as np

from bench.markdown import table
from gpu_aco import Problem, solve_many

SCALE = 10**6  # LKH rounds distances to whole numbers, and takes 32 bits for a hundred times each


@click.command(context_settings={"show_default": True})
@click.option("--count", type=click.IntRange(1), default=1000)
@click.option("--cities", type=click.IntRange(4), default=100)
@click.option("--seed", type=click.IntRange(0), default=1, help="Of the uniform points.")
def main(count: int, cities: int, seed: int) -> None:
    import elkai

    instances = np.random.default_rng(seed).random((count, cities, 2))
    began = time.perf_counter()
    ours = [result.tour for result in solve_many(instances, backend="cpu", threads=1)]
    between = time.perf_counter()
    named = [
        {str(city): tuple(point) for city, point in enumerate(each)} for each in (instances * SCALE).tolist()
    ]
    theirs = [np.array(elkai.Coordinates2D(each).solve_tsp(runs=1)[:-1], int) for each in named]
    seconds = between - began, time.perf_counter() - between

    problems = [Problem.from_points(points) for points in instances]
    means = [np.mean(list(map(Problem.tour_length, problems, tours))) for tours in (ours, theirs)]
    rows = [
        [name, f"{mean:.6f}", f"{100 * (mean / means[1] - 1):+.4f}%", f"{count / spent:.1f}"]
        for name, mean, spent in zip(("`solve_many`", "LKH, one run"), means, seconds, strict=True)
    ]
    click.echo(table(["Solver", "Mean length", "Over LKH", "Instances a second"], rows))


if __name__ == "__main__":
    main()
