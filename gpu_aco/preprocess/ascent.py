"""Held and Karp's ascent: node penalties π under which the cheapest 1-tree comes close to a tour.

It is subgradient optimisation with momentum on a sparse graph, which gains edges between its phases. Only a
1-tree over all edges gives a true bound.

Cities that lie together need to move together: a town must lower all its penalties by a good part of the way
to the next town, while each city's own steps must be as small as its streets. So each single-linkage cluster
that stands apart takes steps of its own, in proportion to the gap around it.
"""

import math
import time
from collections.abc import Generator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gpu_aco.device.launcher import Work
from gpu_aco.preprocess.alpha_nearness import alpha_nearest
from gpu_aco.preprocess.cycle_form import Cities
from gpu_aco.preprocess.dendrogram import Dendrogram
from gpu_aco.preprocess.graph import spacing_of
from gpu_aco.preprocess.spanning_trees import OneTree, SpanningTrees
from gpu_aco.problem.metrics import Floats, Ints

# Chosen on four TSPLIB instances, where 300 steps end within 0.02% of the Held-Karp bound.
FIRST_STEP, LAST_STEP = 0.5, 0.002  # times a city's spacing, or the gap around a cluster
ASYMMETRIC_FIRST_STEP = 2.5  # the penalties have further to go: this raised roads' bounds by up to 1%
MOMENTUM = 0.8  # 0.4 to 0.9 did nearly alike
STEPS_PER_PHASE, FEWEST_PHASES = 60, 2
APART = 0.3  # times its cities' spacing: the least gap around a cluster that takes steps; 0.15 did no better
LEAST_SPACING = 0.1  # of the median, for cities whose candidates are all equally far
# A matrix is read again, at most so many times, while another 1-tree may be cheaper than the sparse graph's
# by this share of the spacing per city.
MOST_READINGS, NEGLIGIBLE = 8, 0.02
READING_SHARE = 0.4  # of the time, at most, for the 1-trees over all edges that end the phases
SUPPORT_FROM = 0.75  # of the ascent: from here on its trees differ only where the optimum is fractional


class _Clusters:
    """The steps of the clusters that stand apart in a 1-tree."""

    def __init__(self, clusters: Dendrogram, spacing: Floats, fixed_weight: int) -> None:
        self._order, self._place = clusters.order, clusters.order.argsort()
        first, end, gap = clusters.first, clusters.first + clusters.size, clusters.outer - clusters.inner
        running = np.r_[0, spacing[self._order].cumsum()]
        apart = gap > APART * (running[end] - running[first]) / clusters.size
        apart &= clusters.inner > fixed_weight
        self._first, self._end, self._gap = first[apart], end[apart], gap[apart]
        self._direction = np.zeros(len(self._gap))

    def steps(self, excess: NDArray[np.int32]) -> Floats:
        """By city, the sum over the clusters that hold it. A cluster's excess is that of its cities."""
        places = len(excess) + 1
        running = np.zeros(places, np.int32)
        excess.take(self._order).cumsum(out=running[1:])
        within = (running[self._end] - running[self._first]).clip(-2, 2)
        self._direction += (1 - MOMENTUM) * (within - self._direction)
        steps = self._gap * self._direction
        changes = np.bincount(self._first, steps, places) - np.bincount(self._end, steps, places)
        return np.asarray(changes.cumsum().take(self._place))


class Attempt(NamedTuple):
    """What a search among all edges found under some penalties, in the trees' units."""

    pi: Ints
    bound: float
    edges: Cities  # of a 1-tree
    is_tour: bool  # a cheapest 1-tree that is a tour is a shortest one, so no bound can be higher
    near: Cities  # each city's candidates; in a matrix, by α-nearness
    clusters: Dendrogram | None


class Ascent:
    """`best` is the attempt that gave the highest bound."""

    def __init__(self, trees: SpanningTrees) -> None:
        self._trees, self._cities, graph = trees, trees.launcher.cities, trees.launcher.graph
        self._is_matrix = graph.form.matrix is not None
        self.best = Attempt(
            np.zeros(self._cities, np.int64), -math.inf, np.empty((0, 2), np.int32), False, graph.near, None
        )
        self.late_edges: list[Cities] = []  # of a matrix's last 1-trees
        self._attempt_seconds = 0.0

    def attempt(self, pi: Ints, deadline: float = math.inf) -> Generator[None, None, Attempt]:
        """A matrix needs a connected sparse graph, whose tree is then checked against all edges."""
        trees, launcher = self._trees, self._trees.launcher
        for _ in range(MOST_READINGS):
            began = time.monotonic()
            tree = yield from trees.one_tree(pi, sparse=self._is_matrix)
            edges, near, saving, clusters = trees.edges(), self.best.near, 0, None
            if self._is_matrix:
                near, saving = yield from alpha_nearest(launcher, pi, clusters := trees.dendrogram(edges, pi))
                trees.extend_graph(edges, near)
            self._attempt_seconds = time.monotonic() - began
            if not saving or saving < NEGLIGIBLE * launcher.graph.spacing * trees.precision * self._cities:
                break
            if time.monotonic() + self._attempt_seconds > deadline:
                break
        found = Attempt(pi, tree.bound - saving, edges, not saving and not tree.excess.any(), near, clusters)
        if found.bound > self.best.bound:
            self.best = found
        return found

    def climb(self, steps: int, deadline: float) -> Work:
        """Goes on from the best attempt. The steps shrink with their number, or else with the time left."""
        trees, last, began = self._trees, self.best, time.monotonic()
        affordable = READING_SHARE * (deadline - began) / self._attempt_seconds
        # A short phase gains the search more than the time that it takes.
        if self._is_matrix and affordable < 1:
            affordable, deadline = 1, began + 2 * self._attempt_seconds
        phases = int(min(max(FEWEST_PHASES, round(steps / STEPS_PER_PHASE)), affordable))
        if not phases or last.is_tour:
            return
        pi, direction, spacing = last.pi.astype(float), np.zeros(self._cities), self._spacing(last.near)
        stepping, stepped, progress = deadline - began - phases * self._attempt_seconds, 0.0, 0.0
        first_step = FIRST_STEP if trees.launcher.graph.form.problem.symmetric else ASYMMETRIC_FIRST_STEP
        for phase in range(phases):
            if not self._is_matrix:
                trees.extend_graph(last.edges, None if phase else last.near)
            clusters = _Clusters(
                last.clusters or trees.dendrogram(last.edges, last.pi), spacing, trees.fixed_weight
            )
            began = time.monotonic() - stepped
            while progress < (phase + 1) / phases:
                tree: OneTree = yield from trees.one_tree(pi.astype(np.int64), sparse=True)
                if not tree.excess.any():
                    break
                if self._is_matrix and progress >= SUPPORT_FROM:
                    self.late_edges.append(trees.edges())
                direction += (1 - MOMENTUM) * (tree.excess - direction)
                size = first_step * (LAST_STEP / first_step) ** progress
                pi += size * (spacing * direction + clusters.steps(tree.excess))
                pi.clip(-trees.ceiling, trees.ceiling, out=pi)
                stepped = time.monotonic() - began
                progress = max(progress + 1 / steps, stepped / stepping)
                yield
            last = yield from self.attempt(pi.astype(np.int64), deadline)
            if last.is_tour or time.monotonic() + self._attempt_seconds > deadline:
                return

    def _spacing(self, near: Cities) -> Floats:
        if self._trees.launcher.graph.form.places < self._cities:  # among points, the hub leads every row
            near = near[:, 1:]
        cities = np.arange(self._cities)
        spacing = spacing_of(
            np.column_stack([self._trees.costs(cities, end) + self.best.pi[end] for end in near.T])
        )
        typical = np.median(spacing[spacing > 0]) if spacing.any() else self._trees.precision
        return np.asarray(np.maximum(spacing, LEAST_SPACING * typical))
