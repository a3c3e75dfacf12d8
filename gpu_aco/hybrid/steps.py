"""A population's start and life within a run, to which each step offers its best tour."""

import math
from collections.abc import Generator

import numpy as np
from numpy.typing import NDArray

from gpu_aco.algorithms.run import Run
from gpu_aco.device.launcher import Work, run_through
from gpu_aco.hybrid import tuning
from gpu_aco.hybrid.evolution import evolve
from gpu_aco.hybrid.population import Population
from gpu_aco.hybrid.schedule import Plan, Schedule
from gpu_aco.preprocess.cycle_form import Cities


def start(population: Population, size: int, run: Run) -> Generator[None, None, tuple[float, float]]:
    """Builds this many new tours. Returns the seconds that building and mending took."""
    run.tours = run.trails = None
    population.resize(size)
    population.partition()  # not timed, since it is no measure of the machine
    began = run.seconds
    yield from population.build()
    offer_best(population, run)
    built = run.seconds
    yield
    yield from mend(population, run)
    return built - began, run.seconds - built


def settle(population: Population, tours: NDArray[np.integer], run: Run, focus: Cities | None = None) -> Work:
    """Makes these tours the population, with the best so far in the place of the first."""
    run.tours = run.trails = None
    yield from population.become([run.tour, *tours[1:]], focus)


def mend(population: Population, run: Run, cities: Cities | None = None) -> Work:
    """The tours are whole wherever it stops, so a short run keeps what each pass has gained."""
    for _ in population.mend(cities):
        offer_best(population, run)
        yield
    offer_best(population, run)


def converge(
    population: Population, plan: Plan, schedule: Schedule, entropy_weight: float, deadline: float
) -> Generator[None, None, float]:
    """Evolves the population until it has converged or its time is up.

    Returns the best length that it found by itself. Only at the end does the best tour so far become a donor:
    sooner, that tour would take over.
    """
    run = schedule.run
    run.tours, run.trails = population.tours, population.trails
    best, own_best, idle, first, reviewed = math.inf, None, 0, run.iterations, deadline == math.inf
    for stage in evolve(population, plan, entropy_weight, lambda: deadline - run.seconds):
        if stage is None:
            yield
            continue
        run.iterations += 1
        length = offer_best(population, run)
        yield
        idle = idle + 1 if stage.cold and length >= best else 0
        best = min(best, length) if stage.cold else math.inf
        if run.seconds >= deadline or idle >= tuning.PATIENCE:
            break
        # The run may not stop in the two changes below, since the lengths are not whole meanwhile.
        if not reviewed and stage.elapsed >= tuning.REVIEW_AT:
            size, reviewed = schedule.affordable(plan, (run.iterations - first) / stage.elapsed), True
            if size < population.size:
                run_through(population.shrink(size))
        if (
            own_best is None
            and (idle >= tuning.PATIENCE // 2 or stage.elapsed >= tuning.JOIN_BY)
            and run.length < length
        ):
            own_best, idle = best, 0
            run_through(population.make_donor(run.tour))
    return best if own_best is None else own_best


def offer_best(population: Population, run: Run) -> float:
    """Returns the best length among the population's own tours, which leaves out the incumbent."""
    lengths = population.lengths()
    best = int(lengths.argmin())
    if lengths[best] < run.length:
        run.offer(float(lengths[best]), population.tour(best))
    return float(lengths[population.incumbents :].min())
