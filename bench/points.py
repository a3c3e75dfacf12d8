"""Generated points in the unit square."""

from collections.abc import Callable

import numpy as np

from gpu_aco.problem.metrics import Floats

CITIES_A_CLUSTER = 100


def uniform(random: np.random.Generator, cities: int) -> Floats:
    return random.random((cities, 2))


def clustered(random: np.random.Generator, cities: int) -> Floats:
    """Normal around uniform centres, with a deviation of 1/√n, as in the DIMACS challenge."""
    centres = random.random((max(1, cities // CITIES_A_CLUSTER), 2))
    return np.asarray(random.choice(centres, cities) + random.normal(0, cities**-0.5, (cities, 2)))


LAYOUTS: dict[str, Callable[[np.random.Generator, int], Floats]] = {
    "uniform": uniform,
    "clustered": clustered,
}
