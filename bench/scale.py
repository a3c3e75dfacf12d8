"""How time and memory per city grow with the number of cities, for the same search on one core.

python -m bench.scale [--cities 10000,100000,1000000]
"""

import resource
from multiprocessing import get_context

import click
import numpy as np

from bench.gpu_check.outcome import solve_on
from bench.markdown import table
from bench.points import LAYOUTS
from gpu_aco import Problem
from gpu_aco.device.cpu import Cpu

TOURS, GENERATIONS = 8, 20
STEPS = {
    "Starting tours": ("build_region", "improve_region", "link_region", "join_regions", "mend"),
    "Crossover": ("crossover",),
    "Perturbation": ("perturb",),
    "Commit": (
        "count_edges",
        "find_conflicts",
        "combine",
        "commit",
        "walk_sublists",
        "rank_sublists",
        "write_positions",
        "write_order",
    ),
}
HEADER = "Points", "Cities", "First tour", *STEPS, "In all", "Bytes"


def measure(layout: str, cities: int) -> list[str]:
    """Microseconds and bytes per city."""
    before = _peak_bytes()
    problem = Problem.from_points(LAYOUTS[layout](np.random.default_rng(1), cities))
    result, launcher = solve_on(Cpu(1), problem, elite=TOURS, iterations=GENERATIONS)
    steps = [sum(launcher.seconds.get(kernel, 0) for kernel in kernels) for kernels in STEPS.values()]
    times = [
        f"{1e6 * seconds / cities:.1f}" for seconds in (result.history[0].seconds, *steps, result.seconds)
    ]
    return [layout, f"{cities:,}", *times, f"{(_peak_bytes() - before) / cities:,.0f}"]


def _peak_bytes() -> int:
    return 1024 * resource.getrusage(resource.RUSAGE_SELF).ru_maxrss


@click.command(context_settings={"show_default": True})
@click.option("--cities", default="10000,100000,1000000", metavar="A,B")
@click.option("--layouts", default="uniform,clustered", metavar="A,B")
def main(cities: str, layouts: str) -> None:
    jobs = [(layout, int(count)) for layout in layouts.split(",") for count in cities.split(",")]
    with get_context("spawn").Pool(1, maxtasksperchild=1) as pool:  # a process each, for its peak memory
        click.echo(table(list(HEADER), pool.starmap(measure, jobs, chunksize=1)))


if __name__ == "__main__":
    main()
