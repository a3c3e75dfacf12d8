"""Elite tours, improved by ants that each propose a small edit. docs/hybrid.md describes it."""

import math
from collections.abc import Generator

from gpu_aco.algorithms.run import Run
from gpu_aco.algorithms.schedule import Plan, Schedule
from gpu_aco.backends.elite import Elite
from gpu_aco.backends.machine import Machine, Work
from gpu_aco.settings import Hybrid

# Shares of a colony's life.
EXTRA_CYCLES_FROM = 0.65  # from the start, they cost a quarter more and gained nothing
COLD_FROM = 0.8
RALLY_FROM = 0.85  # every second round is then the best tour's alone: gaps about a tenth smaller

EXTRA_CYCLES = 8  # 3 did worse, 24 no better
EASY_ROUNDS = 20  # at first plain followers gain most: scouts wait this long, and extra cycles twice as long
PATIENCE = 10  # cold rounds with no shorter tour, after which a colony has converged

# The first rounds run cold, and their gain shows how much there is to choose between edges. Most problems
# gain 0.65 to 1.1%. Evenly stippled art gains 0.3%, and its tours came out best at a fifth of the usual T.
GAUGE_ROUNDS, USUAL_GAIN, COOLEST = 2, 0.007, 0.15


def search(machine: Machine, settings: Hybrid, run: Run) -> Work:
    elite = Elite(machine, settings)
    schedule = Schedule(run, machine.cities, settings.elite, elite.fitting)

    # One tour first: the run then has something to deliver, and the schedule a measure of the machine.
    began = run.seconds
    elite.resize(1)
    yield from _start(elite, run)
    schedule.measure_start(run.seconds - began, machine.device.speed_up)

    for plan in schedule.plans():
        began, first_round = run.seconds, run.iterations
        run.derived["elite"] = max(plan.size, run.derived.get("elite", 0))
        elite.resize(plan.size)
        if plan.size > 1:
            yield from _start(elite, run)
        else:
            elite.place(0, run.tour)
        length = yield from _anneal(elite, plan, settings.crowding, run, began + plan.seconds)
        schedule.measure_colony(plan, run.iterations - first_round, run.seconds - began, length)


def _start(elite: Elite, run: Run) -> Work:
    for step in (elite.build, elite.improve):
        yield from step()
        _offer_best(elite, run)
        yield


def _anneal(
    elite: Elite, plan: Plan, crowding: float, run: Run, deadline: float
) -> Generator[None, None, float]:
    """Runs rounds while T falls to zero, and then until the colony converges or its time is up.

    Returns the best length that the colony found by itself. Only once it has converged does the best tour of
    earlier colonies join it: sooner, that tour would take over.
    """
    yield from elite.enlist()
    began, start_length = run.seconds, elite.lengths().mean()
    best, own_best, idle, hottest = math.inf, None, 0, 0.0
    for done in range(2 * plan.rounds):
        if done == GAUGE_ROUNDS:
            gain = 1 - elite.lengths().mean() / start_length
            hottest = crowding * plan.warmth * min(1.0, max(COOLEST, (gain / USUAL_GAIN) ** 2))
        progress = max((done + 1) / plan.rounds, (run.seconds - began) / max(deadline - began, 1e-9))
        yield from _round(elite, plan, done, progress, hottest)
        run.iterations += 1
        length = _offer_best(elite, run)
        yield
        idle = idle + 1 if progress >= COLD_FROM and length >= best else 0
        best = min(best, length) if progress >= COLD_FROM else math.inf
        if run.seconds >= deadline or idle >= PATIENCE:
            break
        if own_best is None and idle >= PATIENCE // 2 and run.length < best:
            own_best, idle = best, 0
            elite.place(int(elite.lengths().argmax()), run.tour)
            yield from elite.enlist()
    return best if own_best is None else own_best


def _round(elite: Elite, plan: Plan, done: int, progress: float, hottest: float) -> Work:
    temperature = hottest * max(0.0, 1 - progress / COLD_FROM)
    scouting = done >= min(EASY_ROUNDS, plan.rounds // 3)
    locked = done >= min(2 * EASY_ROUNDS, plan.rounds // 3) and progress >= EXTRA_CYCLES_FROM
    rally = int(elite.lengths().argmin()) if progress >= RALLY_FROM and done % 2 == 0 else None
    yield from elite.propose(temperature, EXTRA_CYCLES if locked or rally is not None else 0, scouting, rally)
    yield from elite.commit()


def _offer_best(elite: Elite, run: Run) -> float:
    lengths = elite.lengths()
    best = int(lengths.argmin())
    if lengths[best] < run.length:
        run.offer(float(lengths[best]), elite.tour(best))
    return float(lengths[best])
