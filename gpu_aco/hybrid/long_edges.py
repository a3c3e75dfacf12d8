"""Reorders a tour's long edges, as a small problem of its own.

Where towns lie far apart, their order decides a tour's length. Local search cannot change that order, since
a city's candidates lead to the nearest cities of other towns, and not to where the tour enters them. So the
paths between the long edges become fixed edges, and only their ends are searched.
"""

import time
from collections.abc import Callable, Generator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gpu_aco.algorithms.run import Run
from gpu_aco.device.launcher import Launcher, Work
from gpu_aco.hybrid import tuning
from gpu_aco.preprocess.candidates import CandidateSet
from gpu_aco.preprocess.cycle_form import CycleForm
from gpu_aco.preprocess.graph import Graph
from gpu_aco.problem import Problem
from gpu_aco.problem.metrics import Ints


def _free_lengths(form: CycleForm, a: NDArray[np.integer], b: NDArray[np.integer]) -> NDArray[Any]:
    """The lengths of these edges, with 0 for a fixed one."""
    return np.where(form.is_fixed(a, b), 0, form.distance(a, b))


def _is_even(form: CycleForm, tour: NDArray[np.integer], length: float) -> bool:
    """Whether a sample shows that a large tour's ordinary edges make up nearly all of its length."""
    if len(tour) < 10 * tuning.SAMPLED_EDGES:
        return False
    places = np.linspace(1, len(tour) - 1, tuning.SAMPLED_EDGES).astype(int)
    lengths = _free_lengths(form, tour[places - 1], tour[places])
    ordinary = lengths[lengths <= tuning.LONG_EDGE * np.median(lengths)].sum() * len(tour) / len(places)
    return bool(ordinary > (1 - tuning.LONG_EDGES_SHARE / 2) * (length - form.offset))


def _dominant(form: CycleForm, tour: NDArray[np.integer]) -> Ints:
    """The positions in the tour that long edges lead to; none unless they are much of its length."""
    before = np.roll(tour, 1)
    lengths = _free_lengths(form, before, tour)
    if not lengths.any():
        return np.empty(0, np.int64)
    ranked = np.sort(lengths[lengths > 0])
    usual = tuning.LONG_EDGE * ranked[len(ranked) // 2]
    cuts = np.flatnonzero(lengths > max(usual, ranked[-min(tuning.MOST_LONG_EDGES, len(ranked))]))
    if form.hub >= 0:  # the ends of a path are to be chosen anew too
        at_hub = (tour == form.hub) | (before == form.hub)
        cuts = np.union1d(cuts, np.flatnonzero(at_hub & ~form.is_fixed(before, tour)))
    return cuts[
        : len(cuts) * (len(cuts) > 3 and lengths[cuts].sum() > tuning.LONG_EDGES_SHARE * ranked.sum())
    ]


def reorder(
    launcher: Launcher, search: Callable[[Launcher, Run], Work], run: Run
) -> Generator[None, None, bool]:
    """Offers the run its best tour with the long edges reordered. Returns whether it had any to speak of."""
    form = launcher.graph.form
    if _is_even(form, run.tour, run.length) or not len(cuts := _dominant(form, run.tour)):
        return False
    paths = np.split(np.roll(run.tour, -cuts[0]), cuts[1:] - cuts[0])
    ends = np.array([(path[0], path[-1]) for path in paths]).ravel()
    table = Problem.from_matrix(form.distance(ends[:, None], ends), symmetric=True)
    small, inner = CandidateSet(table.constrained(fixed=np.arange(len(ends)).reshape(-1, 2))), Run()
    left = run.seconds_left
    inner.resume(time.monotonic(), left and tuning.LONG_EDGES_TIME * left, tuning.LONG_EDGES_GENERATIONS)
    for _ in search(Launcher(launcher.device, Graph(small), launcher.state.seed), inner):
        if inner.limit_reached or inner.length <= inner.relaxation.bound:
            break
        yield
    order = small.original[inner.tour]
    entries = order[int(order[0] // 2 != order[1] // 2) :: 2]
    tour = np.concatenate([paths[end // 2][:: -1 if end % 2 else 1] for end in entries])
    run.offer(form.length(tour), tour)
    return True
