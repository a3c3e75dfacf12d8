"""`hybrid` on one problem: populations in turn, as the schedule plans them. See docs/reference/hybrid.md."""

import math

from gpu_aco.algorithms.run import Run
from gpu_aco.device.launcher import Launcher, Work
from gpu_aco.hybrid import long_edges, matrices, steps, tuning, warm
from gpu_aco.hybrid.population import Population
from gpu_aco.hybrid.schedule import Schedule
from gpu_aco.settings import Hybrid


def search(launcher: Launcher, settings: Hybrid, run: Run) -> Work:
    form, population = launcher.graph.form, Population(launcher, settings)
    many_fixed = len(form.problem.fixed) >= tuning.MANY_FIXED * form.cities
    winding = many_fixed and form.cities > tuning.COMBINED_IN_FULL_UP_TO
    planar = form.matrix is None and form.problem.metric.axes == 2 and not winding
    schedule = Schedule(
        run, launcher.cities, population.stretches, settings.elite, population.fitting, planar
    )

    if form.matrix is not None:
        if run.length == math.inf:  # something to deliver, should the run stop before the matrix is prepared
            yield from steps.start(population, 1, run)
        yield from matrices.prepare(launcher, run)
    if run.warm_start and schedule.suffices((yield from warm.go_on(population, schedule, run))):
        return

    # One tour first: the run then has something to deliver, and the schedule a measure of the machine.
    building, mending = yield from steps.start(population, 1, run)
    schedule.measure_start(building, mending, population.regions, launcher.device.concurrency)
    clustered = form.matrix is None and (
        yield from long_edges.reorder(launcher, lambda small, inner: search(small, Hybrid(), inner), run)
    )

    for plan in schedule.plans():
        began, first = run.seconds, run.iterations
        run.derived["elite"] = max(plan.size, run.derived.get("elite", 0))
        if plan.size < population.size:  # for a later search, the larger population is worth more
            run.warm_start = run.snapshot()
        if plan.size > 1:
            matrices.guide(population, run)
            yield from steps.start(population, plan.size, run)
            if plan.size >= tuning.FEWEST_PILOT_TOURS:
                # Among clusters a second copy is an ordinary tour, which passes on the order of the clusters.
                yield from population.adopt_incumbent(run.tour, copies=1 + clustered)
        else:
            yield from steps.settle(population, run.tour[None], run)
        length = yield from steps.converge(
            population, plan, schedule, settings.crowding, began + plan.seconds
        )
        generations, seconds = run.iterations - first, run.seconds - began
        schedule.measure(
            plan._replace(size=population.size), generations, seconds, length, launcher.device.concurrency
        )
