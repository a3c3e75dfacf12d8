"""A list of edges, as every reader of networks hands it on, and the problem that it poses."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gpu_aco.errors import InputError
from gpu_aco.formats.choices import Choice, OpenReading
from gpu_aco.formats.loaded import Loaded
from gpu_aco.formats.options import Reading
from gpu_aco.formats.text import quoted, require_matrix
from gpu_aco.formats.tsplib.numbers import are_ids
from gpu_aco.problem import Problem, names
from gpu_aco.problem.metrics import Floats, Ints
from gpu_aco.problem.network import Network

DISTINCT_EDGES = 0.75  # the least share of a list's rows; points in layers repeat their x and y more often


@dataclass(frozen=True, eq=False)
class Graph:
    """Stays sparse until `posed`, so that a large road network can give the costs between a few stops."""

    name: str
    ends: Ints  # (edges, 2) indices of nodes. Each edge is directed, and given once
    weights: Floats
    ids: Ints
    labels: Sequence[str] | None
    description: str

    @classmethod
    def of(
        cls, name: str, nodes: Sequence[str], ends: Ints, weights: NDArray[Any] | None, directed: bool | None
    ) -> Graph:
        """`ends` indexes `nodes`. Unless `directed` says, edges are directed if all are listed both ways."""
        if not len(nodes):
            raise InputError("the problem has no cities")
        notes = ["each of weight 1"] if weights is None else []
        costs = np.ones(len(ends)) if weights is None else weights.astype(float)
        for a, b in ends[~(costs > -np.inf) & (ends[:, 0] != ends[:, 1])][:1]:
            raise InputError(f"the weight from {quoted(nodes[a])} to {quoted(nodes[b])} is not a number")
        if (loops := ends[:, 0] == ends[:, 1]).any():
            ends, costs = ends[~loops], costs[~loops]
            notes.append(f"passed over: {loops.sum()} from a node to itself")
        if directed is None:
            directed = _is_directed(nodes, ends)
        listed = len(ends)
        ends, costs = _cheapest(ends if directed else np.sort(ends), costs, len(nodes))
        notes += [f"passed over: {listed - len(ends)} that repeat an edge at no lower cost"] * (
            listed > len(ends)
        )
        if (absent := costs == np.inf).any():
            ends, costs = ends[~absent], costs[~absent]
            notes.append(f"{absent.sum()} with no weight are no link")
        kind = f"{len(ends)} {'one-way' if directed else 'two-way'} edges between {len(nodes)} nodes"
        if not directed:
            ends, costs = np.vstack([ends, ends[:, ::-1]]), np.tile(costs, 2)
        return cls(name, ends, costs, *names.ids_and_labels(nodes), "; ".join([kind, *notes]))

    @classmethod
    def of_numbers(cls, name: str, ends: Ints, weights: NDArray[Any] | None, reading: Reading) -> Graph:
        """The nodes are the numbers in `ends`, in rising order."""
        reading.allow("a list of edges", "edges", "columns", "weight", "directed")
        ids, indices = np.unique(ends, return_inverse=True)
        return cls.of(name, list(map(str, ids.tolist())), indices.reshape(-1, 2), weights, reading.directed)

    @classmethod
    def of_names(cls, name: str, ends: list[str], weights: NDArray[Any] | None, reading: Reading) -> Graph:
        """`ends` has two names per edge. The nodes are in order of appearance, unless they are numbers."""
        ids, labels = names.ids_and_labels(spellings := list(dict.fromkeys(ends)))
        if labels is None:
            number = dict(zip(spellings, ids.tolist(), strict=True))
            return cls.of_numbers(
                name, np.array([number[end] for end in ends]).reshape(-1, 2), weights, reading
            )
        reading.allow("a list of edges", "edges", "columns", "weight", "directed")
        index = {spelling: at for at, spelling in enumerate(spellings)}
        if len(set(keys := list(map(names.folded, spellings)))) < len(keys):
            last = dict(zip(keys, spellings, strict=True))
            one, other = next(
                (a, last[key]) for a, key in zip(spellings, keys, strict=True) if last[key] != a
            )
            raise InputError(f"{quoted(one)} and {quoted(other)} may be one node or two; rename one of them")
        indices = np.array([index[end] for end in ends]).reshape(-1, 2)
        return cls.of(name, spellings, indices, weights, reading.directed)

    @classmethod
    def of_matrix(cls, problem: Problem, description: str) -> Graph:
        linked = (problem.numbers < np.inf) & ~np.eye(problem.cities, dtype=bool)
        weights = problem.numbers[linked].astype(float)
        return cls(problem.name, np.argwhere(linked), weights, problem.ids, problem.labels, description)

    def noted(self, *notes: str) -> Graph:
        return replace(self, description="; ".join([self.description, *filter(None, notes)]))

    def posed(self, reading: Reading, cities: Ints | None = None) -> Problem:
        """The problem of visiting these nodes, or all. With `revisit`, its costs are shortest paths."""
        nodes = np.arange(len(self.ids))
        count = len(nodes if cities is None else cities)
        require_matrix(count**2)
        order = nodes if cities is None else np.r_[cities, np.setdiff1d(nodes, cities)]
        ends, ids = np.argsort(order)[self.ends], self.ids[order]
        labels = self.labels and [self.labels[node] for node in order.tolist()]
        network = None
        if reading.revisit:
            from scipy.sparse import csr_array

            edges = csr_array((self.weights, tuple(ends.T.astype(np.int32))), shape=(len(nodes),) * 2)
            network, matrix = Network.shortest_paths(edges, count, ids, labels)
        else:
            within, matrix = (ends < count).all(axis=1), np.full((count, count), np.inf)
            matrix[tuple(ends[within].T)] = self.weights[within]
        problem = Problem.from_matrix(
            matrix,
            name=self.name,
            ids=ids[:count],
            labels=labels and labels[:count],
            distances=reading.distances,
        )
        return replace(problem, network=network)


type Found = Loaded | Graph  # what a reader returns


def could_be_edges(rows: NDArray[Any]) -> bool:
    """Whether three columns of numbers would make one connected network, in which few edges repeat."""
    if len(rows) < 2 or not (are_ids(rows[:100, :2].astype(float)) and are_ids(rows[:, :2].astype(float))):
        return False
    if ((rows[:, 0] == rows[:, 1]) & (rows[:, 2] != 0)).any():
        return False
    ids, ends = np.unique(rows[:, :2], return_inverse=True)
    ends = ends.reshape(-1, 2)
    if not 2 < len(ids) <= len(rows) + 1 or len(np.unique(ends @ (len(ids), 1))) < DISTINCT_EDGES * len(rows):
        return False
    from scipy.sparse import coo_array, csgraph

    links = coo_array((np.ones(len(ends)), tuple(ends.T.astype(np.int32))), shape=(len(ids),) * 2)
    return bool(csgraph.connected_components(links, directed=False)[0] == 1)


def _is_directed(nodes: Sequence[str], ends: Ints) -> bool:
    returns = np.isin(ends @ (1, len(nodes)), ends @ (len(nodes), 1))
    if returns.any() and not returns.all():
        a, b = (quoted(nodes[node]) for node in ends[returns.argmin()])
        raise OpenReading(
            f"some edges are listed both ways, but the one from {a} to {b} is not",
            [Choice("one-way edges", {"directed": True}), Choice("two-way edges", {"directed": False})],
        )
    return bool(returns.any())


def _cheapest(ends: Ints, weights: Floats, nodes: int) -> tuple[Ints, Floats]:
    """A tour takes the cheapest of parallel edges."""
    by_weight = np.argsort(weights, kind="stable")
    kept = by_weight[np.unique(ends[by_weight] @ (nodes, 1), return_index=True)[1]]
    return ends[kept], weights[kept]
