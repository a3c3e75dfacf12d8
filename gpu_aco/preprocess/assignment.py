"""The assignment problem: every city picks a successor, and the cycles may be many.

It relaxes asymmetric problems closely where their two directions have little to do with each other, and its
dual values are the first penalties of any matrix. `kernels/preprocess/auction.cuh` solves it.
"""

import itertools
import math
import time
from collections.abc import Generator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gpu_aco.device.launcher import Launcher, Work
from gpu_aco.device.layout import CONSTANTS
from gpu_aco.problem.metrics import Floats, Ints

SCALING = 6  # by which ε falls from one auction to the next; Bertsekas advises 4 to 10
# The first ε, as a share of the spacing of a city's candidates. With a larger one, most bids read whole rows.
FIRST_INCREMENT = 0.1
# That is too small if prices must move far. So the first auction raises ε after this many bids per row, or
# after the second number if all but a few rows have a column.
BIDS_PER_ROW, BIDS_PER_ROW_AT_THE_END, FEW = 8, 40, 0.02
ENTRIES_PER_LAUNCH = 50_000_000  # if each bid read its whole row, which takes a core about 40 ms
# How close the auction gets to the optimum, as a share of it. Whole lengths come out exactly. For a symmetric
# matrix the dual values only start the ascent.
PRECISION, SYMMETRIC_PRECISION = 1e-7, 0.02


class Assignment(NamedTuple):
    """No entry of the matrix is less than the sum of its row's and its column's dual values."""

    successor: Ints
    row_duals: Floats  # in the kernels' units
    column_duals: Floats
    bound: float  # the sum of them all


def assignment(launcher: Launcher, deadline: float = math.inf) -> Generator[None, None, Assignment]:
    """Needs three rows or more. ε falls from one auction to the next, and the prices are kept.

    No auction begins after the deadline. The last one is within rows × ε of the optimum, and its bound holds.
    """
    graph, auction = launcher.graph, launcher.state.auction
    problem, matrix = graph.form.problem, graph.fields["matrix"]
    rows, everyone = len(matrix), np.arange(len(matrix))
    # With entries that are multiples of more than the number of rows, an auction at ε = 1 is optimal.
    multiplier = auction.multiplier = int(max(1, min(rows + 1, 2**58 // graph.longest)))
    buckets = rows, CONSTANTS["BUCKETS"]
    launcher.allocate(auction, price=(rows,), its_cost=buckets, others_low=buckets)
    launcher.set(auction, favourite=np.full(buckets, -1))
    precision = SYMMETRIC_PRECISION if problem.symmetric else 0 if problem.integral else PRECISION
    auction.increment = max(1, int(FIRST_INCREMENT * graph.spacing * multiplier))
    for done in itertools.count():
        yield from _auction(launcher, rows, 0 if done else int(graph.longest) * multiplier)
        successor, price, increment = (
            launcher.read("owner").argsort(),
            launcher.read("price"),
            auction.increment,
        )
        launcher.write("others_low", launcher.read("others_low") - price.min())
        launcher.write("price", price := price - price.min())
        costs = matrix[everyone, successor].astype(np.int64) * multiplier
        total, slack = sum(costs.tolist()), rows * increment
        if increment == 1 or slack < precision * total or time.monotonic() > deadline:
            break
        auction.increment = max(1, increment // SCALING)
    launcher.release("price", "favourite", "its_cost", "others_low", "owner", "bidders")
    row_duals = (costs + price[successor] - increment) / multiplier
    return Assignment(successor, row_duals, -price / multiplier, -((slack - total) // multiplier))


def _auction(launcher: Launcher, rows: int, most_increment: int) -> Work:
    """Gives every row a column. If that goes slowly, ε rises up to the given limit."""
    auction, bids = launcher.state.auction, 0
    launcher.set(auction, owner=np.full(rows, -1), bidders=np.r_[rows, :rows])
    while waiting := launcher.read("bidders")[0]:
        if bids >= rows * (BIDS_PER_ROW if waiting > FEW * rows else BIDS_PER_ROW_AT_THE_END):
            auction.increment, bids = (
                max(auction.increment, min(auction.increment * SCALING, most_increment)),
                0,
            )
        launcher.state.end = min(BIDS_PER_ROW * rows, ENTRIES_PER_LAUNCH // rows)
        bids += launcher.state.end
        yield from launcher.run("bid", range(1))


def patched(costs: NDArray[Any], successor: Ints) -> Ints | None:
    """A tour from the assignment (Karp, 1979), unless it has so many cycles that the tour would be poor.

    The smallest cycle joins another by the cheapest exchange of two successors, until one cycle is left.
    """
    rows, successor, cycle = np.arange(len(costs)), successor.copy(), np.full(len(costs), -1)
    for row in rows.tolist():
        if cycle[row] < 0:
            cycle[_cycle_from(row, successor)] = row
    if (cycle == rows).sum() > math.sqrt(len(rows)):
        return None
    paid = costs[rows, successor]
    while (sizes := np.bincount(cycle)).max() < len(rows):
        inside = cycle == np.where(sizes, sizes, len(rows)).argmin()
        a, b = rows[inside], rows[~inside]
        change = costs[np.ix_(a, successor[b])] + costs[np.ix_(b, successor[a])].T - paid[a, None] - paid[b]
        one, other = np.unravel_index(change.argmin(), change.shape)
        both = np.array([a[one], b[other]])
        successor[both] = successor[both[::-1]]
        paid[both], cycle[a] = costs[both, successor[both]], cycle[b[other]]
    return np.array(_cycle_from(0, successor))


def _cycle_from(first: int, successor: Ints) -> list[int]:
    cycle = [first]
    while (following := int(successor[cycle[-1]])) != first:
        cycle.append(following)
    return cycle
