"""The shortest tours of tiny problems, by Bellman, Held and Karp's dynamic programme on whole numbers.

An open path is a tour through one more city, the hub. Each tour has as few forbidden edges as can be.
"""

from collections.abc import Sequence
from fractions import Fraction
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gpu_aco.problem import Problem
from gpu_aco.problem.metrics import Floats, Ints

MOST_CITIES = 12  # they take about as long as a search would: each further city more than doubles the time

# Lengths are scaled to this many bits, which leaves room in 64 for forbidden and fixed edges and for sums.
LENGTH_BITS = 46
# They may be rounded if the shortest keeps this many bits. If it would not, as beside a penalty, the problem
# is solved in Python's unbounded integers, which takes about fifty times as long.
FEWEST_BITS = 30
PATHS_AT_ONCE = 1 << 19  # over all the problems that are solved together, so that they stay in the cache


def shortest_tour(problem: Problem) -> Ints:
    """No length is rounded, so this tour's length is a true lower bound."""
    cities = np.arange(problem.cities)
    lengths = problem.distance(cities[:, None], cities)
    return np.asarray(shortest_tours(lengths[None], [problem], may_round=False)[0])


def shortest_tours(lengths: NDArray[Any], problems: Sequence[Problem], may_round: bool = True) -> Ints:
    """Takes a matrix of lengths per problem. Either all the problems are paths, or none is.

    The `problems` give the constraints. If there are none, one problem may stand for all.
    """
    count, cities, _ = lengths.shape
    is_open = problems[0].open
    lengths = np.pad(lengths.astype(float), [(0, 0), (0, int(is_open)), (0, int(is_open))])
    forbidden, fixed = np.isinf(lengths), np.zeros(lengths.shape, bool)
    lengths[forbidden] = 0
    for row, problem in enumerate(problems):
        for a, b in _fixed_edges(problem):
            fixed[row, a, b] = True

    scaled = np.ldexp(lengths, LENGTH_BITS - np.frexp(np.abs(lengths).max(axis=(1, 2), keepdims=True))[1])
    whole = np.rint(scaled)
    fits = (whole == scaled) & ((whole != 0) == (lengths != 0))  # the second fails on an underflow
    fitting = (fits | (may_round & (np.abs(scaled) >= 2**FEWEST_BITS))).all(axis=(1, 2))

    tours = np.empty((count, cities + is_open), np.int64)
    together, quick = max(1, PATHS_AT_ONCE // (cities << cities - 1 + is_open)), np.flatnonzero(fitting)
    for rows in (quick[first : first + together] for first in range(0, len(quick), together)):
        tours[rows] = _solved(whole[rows].astype(np.int64), forbidden[rows], fixed[rows])
    for rows in np.flatnonzero(~fitting)[:, None]:
        tours[rows] = _solved(_unbounded(lengths[rows]), forbidden[rows], fixed[rows])
    return tours[:, :cities]


def _fixed_edges(problem: Problem) -> list[Any]:
    """Directed edges, in which -1 is the hub."""
    edges = problem.fixed.tolist()
    edges += [edge[::-1] for edge in edges if problem.symmetric]
    if problem.open:
        edges += [edge for edge in ((-1, problem.start), (problem.end, -1)) if None not in edge]
    return list(edges)


def _unbounded(lengths: Floats) -> NDArray[Any]:
    """The lengths as Python's integers, on a scale that keeps every digit."""
    fractions = list(map(Fraction, lengths.ravel().tolist()))
    scale = max(each.denominator for each in fractions)  # all are powers of two
    return np.array([int(each * scale) for each in fractions], object).reshape(lengths.shape)


def _solved(costs: NDArray[Any], forbidden: NDArray[np.bool_], fixed: NDArray[np.bool_]) -> Ints:
    """Returns a tour per problem, which ends at the last city. The paths all set out from that city."""
    count, cities, _ = costs.shape
    # A forbidden edge outweighs any tour, and a fixed edge outweighs any number of forbidden ones.
    costs[forbidden] = barrier = 2 * cities * max(int(np.abs(costs).max()), 2**LENGTH_BITS) + 1
    costs[fixed] -= 2 * cities * barrier
    costs = np.ascontiguousarray(costs.transpose(1, 2, 0))  # NumPy is fastest along the last axis
    others, problems = cities - 1, np.arange(count)

    # By set of cities and by its last city: the length of the shortest path through the set.
    shortest = np.full((1 << others, others, count), 4 * cities**2 * barrier, costs.dtype)
    shortest[1 << np.arange(others), np.arange(others)] = costs[-1, :-1]
    paths = shortest.reshape(-1, count)
    for last, longer, shorter, before in _extensions(others):
        ways = paths.take(shorter, axis=0)
        ways += costs[:, last].take(before, axis=0)
        paths[longer] = ways.min(axis=0)

    tours, left = np.full((count, cities), others), np.full(count, (1 << others) - 1)
    for step in reversed(range(others)):
        ways = shortest[left, :, problems] + costs[:-1, tours[:, step + 1], problems].T
        tours[:, step] = ways.argmin(axis=1)
        left ^= 1 << tours[:, step]
    return tours


@cache
def _extensions(cities: int) -> list[tuple[int, Ints, Ints, Ints]]:
    """The steps of the programme, from small sets to large. A path's number is set × cities + last city.

    Each step has a city, the paths of one size that end at it, and for each such path a column of the paths
    that it may extend and of those paths' last cities.
    """
    sets, steps = np.arange(1 << cities), []
    members = (sets[:, None] >> np.arange(cities) & 1).astype(bool)
    sizes = members.sum(axis=1)
    for size in range(1, cities):
        for last in range(cities):
            rest = sets[(sizes == size) & ~members[:, last]]
            before = np.nonzero(members[rest])[1].reshape(-1, size).T.copy()
            steps.append((last, (rest | 1 << last) * cities + last, rest * cities + before, before))
    return steps
