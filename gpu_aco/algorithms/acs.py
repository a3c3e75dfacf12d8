"""Ant Colony System (Dorigo and Gambardella, 1997)."""

from collections.abc import Iterator

from gpu_aco.algorithms.run import Run
from gpu_aco.algorithms.whole_tour import begin, build_tours, initial_pheromone
from gpu_aco.backends.ants import Ants, Update
from gpu_aco.settings import Acs


def search(ants: Ants, settings: Acs, run: Run) -> Iterator[None]:
    unit = yield from begin(ants, run)
    ants.lay_trails(initial_pheromone(ants))
    while True:
        yield from build_tours(ants, settings, run)
        # τ ← (1 − ρ)τ + ρ/L* on the best tour's edges
        ants.reinforce(Update(1 - settings.rho, settings.rho * unit / ants.best_length))
