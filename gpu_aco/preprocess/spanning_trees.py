"""Minimum 1-trees under node penalties, as launches of `kernels/preprocess/spanning_tree.cuh`."""

import math
from collections.abc import Generator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gpu_aco.device.launcher import Launcher
from gpu_aco.device.layout import CONSTANTS
from gpu_aco.preprocess.cycle_form import Cities
from gpu_aco.preprocess.dendrogram import Dendrogram, dendrogram
from gpu_aco.preprocess.graph import bound_kd_tree
from gpu_aco.problem.metrics import Ints

EDGE_BLOCK, NEAR, GROUP = CONSTANTS["EDGE_BLOCK"], CONSTANTS["NEAR"], CONSTANTS["GROUP"]
MOST_EDGES_PER_CITY = 4 * NEAR  # in the sparse graph
_ARRAYS = (
    *("pi", "ends", "cost", "crossing", "crossings", "component", "hook", "cheapest", "limit", "foreign"),
    *("foreign_weight", "node_labels", "tree_box", "tree_edge", "degree", "totals", "relatives"),
)
BYTES_PER_CITY = 400  # with about seven edges per city in the sparse graph


class OneTree(NamedTuple):
    bound: int  # its cost, plus the sum of π·(degree − 2)
    excess: NDArray[np.int32]  # each city's degree less 2, which is a subgradient of the bound


class SpanningTrees:
    """Costs and penalties are whole numbers: `precision` times the kernels' lengths, rounded down.

    A 1-tree is a spanning tree of all cities but the `special` one, and that city's two cheapest edges.
    """

    def __init__(self, launcher: Launcher) -> None:
        self.launcher, graph, cities = launcher, launcher.graph, launcher.cities
        self._struct = struct = launcher.state.tree
        struct.edge_bits = (MOST_EDGES_PER_CITY * cities).bit_length()
        self.ceiling = struct.ceiling = min(2 ** (61 - struct.edge_bits), 2**52)
        # Penalties may need to be several times the longest edge, since they add up along a chain.
        bits = math.floor(math.log2(self.ceiling / (8 * graph.longest)))
        self.precision, struct.finer, struct.coarser = 2.0**bits, max(bits, 0), max(-bits, 0)
        self.fixed_weight = -2 * self.ceiling - 1  # below that of any other edge
        self.special = struct.special = max(graph.form.hub, 0)
        self._sparse = np.empty(0, np.int64)  # the sparse graph's edges, each as one number
        self._special_edges = np.full((2, 2), self.special, np.int32)  # of the last 1-tree
        launcher.require(BYTES_PER_CITY * cities)
        by_city = ("pi", "component", "hook", "cheapest", "limit", "foreign", "foreign_weight", "degree")
        launcher.allocate(struct, tree_edge=(cities, 2), totals=(2,), **dict.fromkeys(by_city, (cities,)))
        if graph.form.matrix is None:
            bound_kd_tree(launcher)
            launcher.allocate(struct, node_labels=(launcher.arrays["tree_box"].shape[0], 2))
        others = np.arange(cities)
        self._special_costs = self.costs(np.full(cities, self.special), others)
        self._special_costs[self.special] = 4 * self.ceiling

    def costs(self, a: NDArray[np.integer], b: NDArray[np.integer]) -> Ints:
        """Those of the edges from `a` to `b`, as the host measures them. A fixed edge has none."""
        graph = self.launcher.graph
        costs = np.minimum(graph.form.distance(a, b) * (graph.scale * self.precision), 4 * self.ceiling)
        return np.where(graph.form.is_fixed(a, b), 0, costs).astype(np.int64)

    def extend_graph(self, edges: Cities | None = None, near: Cities | None = None) -> None:
        """Adds edges, and each city's candidates, to the sparse graph. A candidate of -1 is left out.

        A graph that would get too large starts anew, so the edges should be enough to connect it.
        """
        launcher, struct, cities = self.launcher, self._struct, self.launcher.cities
        a, b = np.empty((2, 0), np.int64) if edges is None else edges.T.astype(np.int64)
        if near is not None:
            a, b = np.r_[a, np.repeat(np.arange(cities), near.shape[1])], np.r_[b, near.ravel()]
        usable = (a != self.special) & (b != self.special) & (b >= 0)
        numbers = (np.minimum(a, b) * cities + np.maximum(a, b))[usable]
        if len(self._sparse) + len(numbers) <= MOST_EDGES_PER_CITY * cities:
            numbers = np.r_[self._sparse, numbers]
        numbers.sort()
        self._sparse = numbers[np.r_[True, numbers[1:] != numbers[:-1]]]
        ends = np.column_stack(np.divmod(self._sparse, cities)).astype(np.int32)
        struct.edges = len(ends)
        blocks = math.ceil(len(ends) / EDGE_BLOCK)
        launcher.upload(struct, "ends", ends)
        launcher.allocate(struct, cost=(len(ends),), crossing=(len(ends), 2), crossings=(blocks,))
        launcher.launch("measure_edges", blocks)

    def one_tree(self, pi: Ints, sparse: bool) -> Generator[None, None, OneTree]:
        """The cheapest. Only one over all edges gives a true bound."""
        cost = yield from self._span(pi, len(self._sparse) * sparse)
        excess = self.launcher.read("degree") - 2
        weights, partner = self._special_costs + pi, self.launcher.graph.form.partner
        if partner is not None and partner[self.special] >= 0:
            weights[partner[self.special]] = -4 * self.ceiling
        for edge in self._special_edges:
            edge[1] = city = weights.argmin()
            cost += int(self._special_costs[city])
            excess[city] += 1
            weights[city] = 8 * self.ceiling
        excess[self.special] = 0
        return OneTree(cost + int(np.dot(pi, excess)), excess)

    def edges(self) -> Cities:
        """Those of the last 1-tree. All but the last make a spanning tree."""
        joined = self.launcher.read("hook") != np.arange(self.launcher.cities)
        return np.vstack([self.launcher.read("tree_edge").compress(joined, axis=0), self._special_edges])

    def find_relative_neighbours(self) -> Generator[None, None, Cities]:
        """Of a matrix, with -1 where a city has no more. They will be among its α-nearest."""
        launcher, rows = self.launcher, self.launcher.arrays["matrix"].shape[0]
        launcher.set(self._struct, relatives=np.full((launcher.cities, CONSTANTS["RELATIVES"]), -1))
        yield from launcher.run("find_relative_neighbours", range(math.ceil(rows / CONSTANTS["LEAF"])))
        return launcher.read("relatives")

    def dendrogram(self, edges: Cities, pi: Ints) -> Dendrogram:
        """Of a 1-tree's edges."""
        a, b = edges[:-1].T
        weights = self.costs(a, b) + pi[a] + pi[b]
        weights[self.launcher.graph.form.is_fixed(a, b)] = self.fixed_weight
        return dendrogram(edges[:-1], weights)

    def close(self) -> None:
        self.launcher.release(*_ARRAYS)

    def _span(self, pi: Ints, edges: int) -> Generator[None, None, int]:
        """Returns the tree's cost. With no `edges` of the sparse graph to go by, it may use any."""
        launcher, struct = self.launcher, self._struct
        struct.edges, struct.merges = edges, 0
        launcher.write("pi", pi)
        launcher.launch("plant_tree", launcher.blocks)
        while True:
            if edges:
                launcher.launch("offer_edges", math.ceil(edges / EDGE_BLOCK))
            else:
                if "node_labels" in launcher.arrays:
                    launcher.launch("label_leaves", math.ceil(launcher.cities / GROUP))
                    launcher.launch("label_tree", 1)
                launcher.launch("limit_components", launcher.blocks)
                yield from launcher.run("find_cheapest_edges", range(launcher.leaves))
            launcher.launch("hook_components", launcher.blocks)
            launcher.launch("merge_components", launcher.blocks)
            struct.merges += 1
            joined, cost = launcher.read("totals").tolist()
            if joined == launcher.cities - 2:
                return int(cost)
            assert struct.merges < 32, "each round at least halves the components"
