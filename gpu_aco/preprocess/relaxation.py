"""What the assignment problem and the ascent tell: a lower bound, and for a matrix how best to search it."""

import math
import time
from dataclasses import dataclass
from typing import Any

import numpy as np

from gpu_aco.device.launcher import Launcher, Work
from gpu_aco.preprocess.alpha_nearness import alpha_nearest
from gpu_aco.preprocess.ascent import Ascent
from gpu_aco.preprocess.assignment import assignment, patched
from gpu_aco.preprocess.cycle_form import Cities, both_sides
from gpu_aco.preprocess.graph import Graph
from gpu_aco.preprocess.ranks import ranks_among_equals
from gpu_aco.preprocess.spanning_trees import SpanningTrees
from gpu_aco.problem.metrics import Floats

# Steps of the ascent. Above 20,000 cities they are fewer, so that a million take under a minute. A small
# problem needs fewer too.
MOST_STEPS, FEWEST_STEPS, MOST_STEPS_UP_TO = 300, 100, 20_000
# What a core gets through for a matrix's assignment and first 1-tree. With less time than that, the
# candidates are only the nearest and the relative neighbours.
ENTRIES_PER_SECOND = 100_000_000
# The share of its time by which the auction may overrun, since it often gives a nearly optimal tour.
AUCTION_OVERTIME = 0.5
# The kernels' and the host's formulas for an arc may round apart. On a globe this much smaller they cannot.
SMALLER_GLOBE = 1 - 1e-7


def usual_steps(cities: int) -> int:
    return round(min(FEWEST_STEPS + cities, MOST_STEPS * min(1.0, MOST_STEPS_UP_TO / cities) ** 0.25))


@dataclass
class Relaxation:
    """Each field is set as soon as it is known. Only a matrix gets more than a bound."""

    bound: float = -math.inf  # on the search's lengths
    near: Cities | None = None  # each city's candidates, by α-nearness
    penalties: Floats | None = None  # π, in the kernels' units
    tour: Cities | None = None  # patched from the assignment
    # Each city's two likeliest neighbours in a shortest tour; None if the assignment came closer.
    likeliest: Cities | None = None
    _had: float | None = None  # the seconds that it was given

    def work_out(self, launcher: Launcher, seconds: float | None, steps: int | None = None) -> Work:
        """Does nothing if it has been done before, unless it was short of time then and has far more now."""
        began, given = time.monotonic(), math.inf if seconds is None else seconds
        if self._had is not None and given <= 2 * self._had:
            return
        launcher.graph.drop_penalties(launcher)
        struct, radius, trees = launcher.state.graph, launcher.state.graph.radius, SpanningTrees(launcher)
        struct.radius *= SMALLER_GLOBE
        try:
            ascent, steps = Ascent(trees), usual_steps(launcher.cities) if steps is None else steps
            work = self._of_points if launcher.graph.form.matrix is None else self._of_matrix
            for _ in work(trees, ascent, steps, began + given):
                self._raise_bound(launcher, ascent.best.bound / trees.precision)
                yield
            self._raise_bound(launcher, ascent.best.bound / trees.precision)
            self._had = math.inf if time.monotonic() - began < given / 4 else given
        finally:
            struct.radius = radius
            trees.close()

    def _of_points(self, trees: SpanningTrees, ascent: Ascent, steps: int, deadline: float) -> Work:
        yield from ascent.attempt(ascent.best.pi)
        yield from ascent.climb(steps, deadline)

    def _of_matrix(self, trees: SpanningTrees, ascent: Ascent, steps: int, deadline: float) -> Work:
        launcher, form = trees.launcher, trees.launcher.graph.form
        assert form.matrix is not None
        relatives = yield from trees.find_relative_neighbours()
        if time.monotonic() + form.matrix.size / ENTRIES_PER_SECOND > deadline:
            if self.near is None:  # the graph's candidates are still the nearest
                self._raise_bound(launcher, _nearest_bound(launcher.graph))
            self.near = (yield from alpha_nearest(launcher, ascent.best.pi, None)).near
            self.penalties = np.zeros(form.cities)
            return

        # The assignment's dual values are often far nearer to the best penalties than zero is.
        solved = yield from assignment(launcher, deadline + AUCTION_OVERTIME * (deadline - time.monotonic()))
        duals = np.column_stack([solved.column_duals, solved.row_duals])
        duals -= duals.mean(axis=0)
        # The first sparse graph must be connected and hold the fixed edges.
        cities = np.arange(form.cities)
        others: list[Any] = [launcher.graph.near, relatives, np.roll(cities, -1)]
        trees.extend_graph(near=np.column_stack(others if form.partner is None else [*others, form.partner]))
        if form.problem.symmetric:
            yield from ascent.attempt(ascent.best.pi, deadline)
        else:
            self._raise_bound(launcher, solved.bound)
            rows = patched(form.matrix, solved.successor)
            self.tour = None if rows is None else both_sides(rows)
        shift = int(not form.problem.symmetric)
        trees.extend_graph(np.column_stack([cities[shift :: 1 + shift], solved.successor << shift]))
        pi = -(duals.mean(axis=1) if form.problem.symmetric else duals.ravel()) * trees.precision
        first = yield from ascent.attempt(pi.clip(-trees.ceiling, trees.ceiling).astype(np.int64), deadline)
        if steps:
            yield from ascent.climb(steps, deadline)
        self.near, self.penalties = ascent.best.near, ascent.best.pi / trees.precision
        if self.tour is None or ascent.best is not first:
            self.likeliest = _commonest_neighbours([ascent.best.edges, *ascent.late_edges], self.near)

    def _raise_bound(self, launcher: Launcher, measured: float) -> None:
        """Allows for each way in which the kernels' lengths can exceed the true ones."""
        graph, form = launcher.graph, launcher.graph.form
        if form.problem.integral:
            bound = float(math.ceil(max(measured, 0)) - form.copy_savings)
        else:  # the kernels round each edge to their fixed point
            bound = (measured - form.cities) / graph.scale
        self.bound = max(self.bound, max(bound, 0) + form.offset)


def _nearest_bound(graph: Graph) -> float:
    """Half the sum of each city's two shortest edges, or of its shortest alone if it has a fixed edge."""
    form, near = graph.form, graph.near
    lengths = form.distance(np.arange(form.cities)[:, None], near)
    is_hub = form.original[near] == form.problem.cities
    lengths = np.sort(np.where(is_hub, np.inf, lengths), axis=1)[:, :2]
    if form.hub >= 0 and "preferred" in graph.fields:  # the hub is one of the two nearest that a city keeps
        lengths[:, 1] = lengths[:, 0]
    if form.partner is not None:
        lengths[form.partner >= 0, 1] = 0
    # The two ends of an open path each do without an edge.
    kept = np.sort(lengths, axis=None)[: lengths.size - 2 * form.problem.open]
    return math.fsum(kept.tolist()) * graph.scale / 2


def _commonest_neighbours(trees: list[Cities], near: Cities) -> Cities:
    """Each city's two most frequent neighbours in the trees. One that has only one keeps a candidate."""
    cities, (a, b) = len(near), np.concatenate(trees).astype(np.int64).T
    edges, counts = np.unique(np.r_[a * cities + b, b * cities + a], return_counts=True)
    a, b = np.divmod(edges[np.lexsort((-counts, edges // cities))], cities)
    rank, neighbours = ranks_among_equals(a), near[:, :2].copy()
    neighbours[a[rank < 2], rank[rank < 2]] = b[rank < 2]
    return neighbours
