"""The steps that every whole-tour algorithm takes between its own pheromone updates."""

from collections.abc import Generator, Iterator

from gpu_aco.algorithms.run import Run
from gpu_aco.backends.ants import Ants, Update
from gpu_aco.settings import Acs, Nonlinear


def begin(ants: Ants, run: Run) -> Generator[None, None, float]:
    """Gives the run a first tour, by nearest neighbours, and returns its length L.

    Pheromone is counted in units of 1/L, which keeps it within float32 at any scale of distances.
    """
    yield from ants.nearest_neighbour()
    length = float(ants.lengths()[0])
    run.offer(length, ants.tour(0))
    yield
    return length


def initial_pheromone(ants: Ants) -> float:
    """τ0 = 1/(n·L)."""
    return 1 / ants.cities


def build_tours(ants: Ants, settings: Acs | Nonlinear, run: Run) -> Iterator[None]:
    """One iteration's construction and daemon. Its best tour is adopted unless a shorter one is known."""
    local = Update(1 - settings.xi, settings.xi * initial_pheromone(ants)) if settings.xi else None
    yield from ants.construct(settings.q0, local)
    yield from ants.improve(settings.local_search)
    lengths = ants.lengths()
    best = int(lengths.argmin())
    if lengths[best] < ants.best_length:
        ants.adopt(best)
        run.offer(ants.best_length, ants.tour(best))
    run.iterations += 1
    yield
