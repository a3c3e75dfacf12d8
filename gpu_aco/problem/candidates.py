"""Candidate lists: for each city, the few others that a good tour is likely to join it to."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import Delaunay, KDTree, QhullError

from gpu_aco.problem.metrics import Floats, Ints
from gpu_aco.problem.problem import Problem

Cities = NDArray[np.int32]

ALWAYS_NEAREST = 4  # candidates that no far Delaunay neighbour displaces
MERGE_ABOVE = 50  # cities; below it copies stay apart, since with rounding a second visit can be a short cut
SHAKE = 0.01  # of the distance to the nearest neighbour
ROWS_AT_ONCE = 1 << 22  # matrix entries sorted in one piece


class Neighbourhood:
    """The cities as the search numbers them: neighbours get close numbers, and copies of a point just one.

    `original[city]` is the problem's index of a city, and `restore` turns a tour back into the problem's.
    """

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.space = problem.space()
        self.original: Ints = np.arange(problem.cities)
        self._stand_in = self.original
        if self.space is None:
            return
        if problem.cities > MERGE_ABOVE:
            self._stand_in = _first_copies(self.space)
            self.original = np.flatnonzero(self._stand_in == self.original)
        self.original = self.original[KDTree(self.space[self.original], compact_nodes=False).indices]
        self.space = self.space[self.original]

    @property
    def cities(self) -> int:
        return len(self.original)

    def distance(self, a: NDArray[np.integer], b: NDArray[np.integer]) -> NDArray[np.int64 | np.float64]:
        return self.problem.distance(self.original[a], self.original[b])

    def restore(self, tour: NDArray[np.integer]) -> Ints:
        """The problem's tour, from its first city, with each copy next to the city that stood in for it."""
        step = np.empty(self.problem.cities, np.int64)
        step[self.original[tour]] = np.arange(self.cities)
        return np.argsort((step[self._stand_in] - step[0]) % self.cities, kind="stable")

    def nearest(self, count: int) -> Cities:
        """The `count` nearest others of each city, or all of them if there are fewer; nearest first."""
        count = min(count, self.cities - 1)
        if self.space is None:
            pieces = np.array_split(self.problem.numbers, 1 + self.cities**2 // ROWS_AT_ONCE)
            found = np.concatenate([np.argpartition(rows, count)[:, : count + 1] for rows in pieces])
        else:
            found = np.reshape(self._tree.query(self.space, count + 1)[1], (self.cities, -1))
        # Among equally near cities the city itself can be anywhere, or crowded out.
        own = found == np.arange(self.cities)[:, None]
        own[:, -1] |= ~own.any(axis=1)
        return self._by_distance(found[~own].reshape(self.cities, count))

    def bridging(self, count: int) -> Cities:
        """As `nearest`, but Delaunay neighbours come before the merely near: they lead out of clusters."""
        near = self.nearest(count)
        if self._plane is None or self.cities <= count + 1:
            return near
        # Grids and circles are slow to triangulate unless shaken. Qhull's own shaking goes by the whole
        # extent, so one far city would make it larger than the spacing of the rest.
        spacing = np.abs(self._plane - self._plane[near[:, 0]]).max(axis=1, keepdims=True)
        shaken = self._plane + SHAKE * spacing * np.random.default_rng(0).uniform(-1, 1, self._plane.shape)
        try:
            starts, others = Delaunay(shaken).vertex_neighbor_vertices
        except QhullError:  # as good as collinear
            return near
        cities = np.repeat(np.arange(self.cities), np.diff(starts))
        precious = np.zeros(near.shape, bool)
        precious[:, :ALWAYS_NEAREST] = True
        missing = np.ones(len(cities), bool)
        for rank in range(count):
            found = near[:, rank][cities] == others
            precious[cities[found], rank] = True
            missing &= ~found

        # A city's k-th nearest missing neighbour takes its k-th farthest slot that is not precious.
        cities, others = cities[missing], others[missing]
        by_city = np.lexsort((self.distance(cities, others), cities))
        cities, others = cities[by_city], others[by_city]
        turn = np.arange(len(cities)) - np.searchsorted(cities, cities)
        slots = ~precious[cities] & (np.cumsum(~precious[cities, ::-1], axis=1)[:, ::-1] == turn[:, None] + 1)
        edge, slot = np.nonzero(slots)
        near[cities[edge], slot] = others[edge]
        changed = np.unique(cities)
        near[changed] = self._by_distance(near[changed], changed)
        return near

    def _by_distance(self, others: NDArray[np.integer], cities: Ints | None = None) -> Cities:
        cities = np.arange(self.cities) if cities is None else cities
        ranks = np.argsort(self.distance(cities[:, None], others), axis=1, kind="stable")
        return np.take_along_axis(others, ranks, axis=1).astype(np.int32)

    @cached_property
    def _tree(self) -> KDTree:
        assert self.space is not None
        return KDTree(self.space, compact_nodes=False)

    @cached_property
    def _plane(self) -> Floats | None:
        """The points to triangulate, centred and scaled for Qhull; None for matrices and solids."""
        if self.space is None:
            return None
        flat = self.space
        if self.problem.metric.spherical:  # stereographic projection keeps circles, and so the triangulation
            flat = flat[:, :2] / np.maximum(1 + flat[:, 2:] * np.copysign(1, flat[:, 2].sum()), 1e-6)
        flat = flat[:, np.ptp(flat, axis=0) > 0]
        if flat.shape[1] != 2:
            return None
        return np.asarray((flat - np.median(flat, axis=0)) / np.ptp(flat, axis=0).max())


def _first_copies(points: Floats) -> Ints:
    """For each point, the lowest index at which it occurs."""
    order = np.lexsort(points.T)
    fresh = np.r_[True, (np.diff(points[order], axis=0) != 0).any(axis=1)]
    first = np.empty_like(order)
    first[order] = order[fresh][np.cumsum(fresh) - 1]
    return first
