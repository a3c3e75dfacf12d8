import itertools

from gpu_aco.algorithms.run import Run
from gpu_aco.hybrid.schedule import Plan, Schedule
from gpu_aco.hybrid.tuning import AGREEING_POPULATIONS


def schedule(seconds, start_seconds=0.01, width=1, fitting=10**6):
    run = Run(seconds)
    planned = Schedule(run, 50_000, 25, None, lambda size: min(size, fitting))
    planned.measure_start(start_seconds, 0, 1, width)
    return planned


def main_plan(planned):
    return next(plan for plan in planned.plans() if plan.seconds == planned.run.time_limit)


def test_populations_grow_with_the_budget_and_the_machine_and_fit_its_memory():
    sizes = [main_plan(schedule(seconds)).size for seconds in (0.01, 1, 10, 100)]
    assert sizes[0] == 1
    assert sizes == sorted(set(sizes))
    assert main_plan(schedule(10, width=10)).size == sizes[3]
    assert main_plan(schedule(10, start_seconds=0.1)).size == sizes[1]
    assert main_plan(schedule(100, fitting=7)).size == 7


def test_a_long_budget_begins_with_short_populations():
    first, second, third = itertools.islice(schedule(600).plans(), 3)
    assert first.seconds < 1 < second.seconds < 60 < third.seconds


def test_only_large_populations_that_end_at_the_best_length_end_the_search():
    planned = schedule(0.1)
    planned.run.length = 500
    plans = planned.plans()
    for size, length in [(20, 500)] * 5 + [(200, 501)] * 5 + [(200, 500)] * AGREEING_POPULATIONS:
        assert next(plans, None)
        planned.measure(Plan(size, 1, 1), 1, 1, length, 1)
    assert next(plans, None) is None


def test_a_short_budget_on_a_wide_device_gets_as_many_tours_as_fill_it():
    planned = Schedule(Run(0.2), 10_000, 5, None, lambda size: size)
    planned.measure_start(0.06, 0, teams=1, width=4000)
    planned.measure(Plan(8, 25, 1), 25, seconds=0.1, length=1, width=4000)
    assert main_plan(planned).size == 4000 // 5


def test_a_population_that_is_slower_than_planned_keeps_fewer_tours():
    planned, plan = schedule(10), Plan(100, 390, 10)
    sizes = [planned.affordable(plan, generations) for generations in (1, 30, 60, 110, 500)]
    assert 8 == sizes[0] < sizes[1] < sizes[2] < sizes[3] == sizes[4] == 100


def test_a_population_that_takes_long_to_build_gets_a_pilot_even_if_that_is_small():
    pilot, main = itertools.islice(schedule(60, start_seconds=0.2).plans(), 2)
    assert pilot.size < 8 < main.size and pilot.seconds == 3
    assert next(schedule(6, start_seconds=0.02).plans()).seconds == 6
