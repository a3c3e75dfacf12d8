"""ACS with the nonlinear pheromone update (Lalbakhsh, Zaeri and Lalbakhsh, 2013)."""

from collections.abc import Iterator

from gpu_aco.algorithms.run import Run
from gpu_aco.algorithms.whole_tour import begin, build_tours, initial_pheromone
from gpu_aco.backends.ants import Ants, Update
from gpu_aco.settings import Nonlinear


def search(ants: Ants, settings: Nonlinear, run: Run) -> Iterator[None]:
    unit = yield from begin(ants, run)
    ants.lay_trails(initial_pheromone(ants))
    while True:
        yield from build_tours(ants, settings, run)
        # With Δ = 1/L*: τ ← (1 − ρ1)τ + Δ on the best tour, and τ ← (1 − ρ2)τ + Δ/N on the N runners-up
        deposit = unit / ants.best_length
        ants.reinforce(
            Update(1 - settings.rho, deposit),
            settings.runners_up,
            Update(1 - settings.rho2, deposit / settings.runners_up),
        )
