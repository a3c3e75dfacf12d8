"""`acs-nn` with the nonlinear pheromone update (Lalbakhsh, Zaeri and Lalbakhsh, 2013)."""

from collections.abc import Iterator

import numpy as np

from gpu_aco.algorithms import acs
from gpu_aco.algorithms.run import Run
from gpu_aco.backends.ants import Ants, Update
from gpu_aco.settings import Nonlinear


def search(ants: Ants, settings: Nonlinear, run: Run) -> Iterator[None]:
    yield from acs.begin(ants, settings, run)
    ants.adopt(0)
    while True:
        # With Δ = 1/L*: τ ← (1 − ρ1)τ + Δ on the best tour, and τ ← (1 − ρ2)τ + Δ/N on the N runners-up
        deposit = 1 / ants.best_length
        best, others = (
            Update(1 - settings.rho, deposit),
            Update(1 - settings.rho2, deposit / settings.runners_up),
        )
        if settings.runners_up_are == "edges":
            ants.reinforce(best, settings.runners_up, others)
        else:
            ranked = np.argsort(ants.lengths(), kind="stable")
            after_the_best = ranked[ants.lengths()[ranked] > ants.best_length]
            yield from ants.reinforce_ranked(best, after_the_best[: settings.runners_up], others)
        yield from acs.build_tours(ants, settings, run)
