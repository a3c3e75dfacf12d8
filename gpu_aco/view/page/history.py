"""Undo and redo. Both keep what the search has found since the step that they take back."""

from collections import deque
from typing import NamedTuple

import numpy as np

from gpu_aco.problem import Problem
from gpu_aco.problem.metrics import Ints
from gpu_aco.view.page.cities import Cities

MOST_STEPS = 50  # 320 MB at the most cities that the page takes


class Snapshot(NamedTuple):
    cities: Cities
    tour: Ints | None


class History:
    def __init__(self) -> None:
        self.past: deque[Snapshot] = deque(maxlen=MOST_STEPS)
        self.future: deque[Snapshot] = deque(maxlen=MOST_STEPS)

    def record(self, before: Snapshot) -> None:
        self.past.append(before)
        self.future.clear()

    def undo(self, now: Snapshot) -> Snapshot:
        self.future.append(now)
        return _with_shorter_tour(self.past.pop(), now)

    def redo(self, now: Snapshot) -> Snapshot:
        self.past.append(now)
        return _with_shorter_tour(self.future.pop(), now)


def _with_shorter_tour(saved: Snapshot, now: Snapshot) -> Snapshot:
    """The saved cities, with the saved tour or the present one adapted to them, whichever is shorter."""
    problem, present = saved.cities.problem, now.cities.problem
    if not (problem and present) or now.tour is None or saved.cities.serial != now.cities.serial:
        return saved
    tours = [tour for tour in (saved.tour, adapted(now.tour, present, problem)) if tour is not None]
    return Snapshot(saved.cities, min(tours, key=problem.tour_length))


def adapted(tour: Ints, old: Problem, new: Problem) -> Ints:
    """A tour of `old` as a tour of `new`, with the added and moved cities placed by cheapest insertion.

    It needs no solver, so the page keeps a valid tour even when the search cannot run.
    """
    if new is old:
        return tour
    tour = tour[np.isin(old.ids[tour], new.ids)]
    order = new.index_of(old.ids[tour])
    constrained = [*new.fixed.ravel(), *(city for city in (new.start, new.end) if city is not None)]
    order = order[(new.numbers[order] == old.numbers[tour]).all(axis=1) | np.isin(order, constrained)]
    for city in np.setdiff1d(np.arange(new.cities), order).tolist():
        order = np.insert(order, _cheapest_position(new, order, city) if len(order) else 0, city)
    return order


def _cheapest_position(problem: Problem, order: Ints, city: int) -> int:
    following = np.roll(order, -1)
    reach = problem.distance(order, city).astype(float)
    detours = reach + np.roll(reach, -1) - problem.distance(order, following)
    fixed = np.vstack([problem.fixed, problem.fixed[:, ::-1]]) @ [problem.cities, 1]
    detours[np.isin(order * problem.cities + following, fixed)] = np.inf
    if problem.open:
        detours[-1] = reach[-1] if problem.end is None else np.inf
        if problem.start is None and reach[0] < detours.min():
            return 0
    return int(detours.argmin()) + 1
