"""Costs that keep tours off an edge: inf, and the huge penalties that people write in its place.

The kernels add up 64-bit whole numbers, which cannot hold both 1e18 and the digits of a real edge. So each
level of penalties is lowered until it only just outweighs all that lies below it, which ranks tours alike.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gpu_aco.problem.extremes import Extremes
from gpu_aco.problem.metrics import Floats

# A weight counts as a penalty if it is this many times the cost of a tour of ordinary edges. Smaller weights
# leave the ordinary edges enough digits as they are.
HUGE = 1000
# Where the penalties of one level are not multiples of their least difference, that difference is resolved
# into this many parts.
FINENESS = 32
ROOM = 2.0**49  # the longest tour, in ordinary edges, that leaves such an edge 12 of the kernels' 61 bits
SAMPLE = 256  # rows that show what an ordinary edge costs
SPARSE = 16  # allowed edges per city, up to which a tour is hard to find and forbidden edges are graded
# The least diameter, in multiples of log2(cities), at which grading helps. In a random graph all are close.
MAP_LIKE = 1.5
LANDMARKS = 4  # cities from which the others' distances are counted; on a map they lie near its corners


class Lowered(NamedTuple):
    """The matrix has no negative entry. The two limits are on tours' lengths in it."""

    matrix: NDArray[Any]
    shift: float  # no true weight is less than its entry plus this
    true_below: float  # in a shorter tour, each true weight is exactly its entry plus the shift
    allowed_below: float  # a tour this long has a forbidden edge


def lowered(extremes: Extremes) -> Lowered:
    """A forbidden edge comes to cost more than any tour without one."""
    matrix, lowest, top = extremes.matrix, extremes.least, extremes.greatest_finite
    cities, true_below, allowed_below, forbids = (
        len(matrix),
        math.inf,
        math.inf,
        extremes.greatest == math.inf,
    )
    ordinary = _ordinary(matrix)
    if max(top, -lowest) > (limit := HUGE * 2 * cities * ordinary):
        large = (np.abs(matrix) > limit) & (matrix < np.inf)
        rest = matrix[np.abs(matrix) <= limit]
        values = np.unique(np.r_[matrix[large], rest.min(), 0, rest.max()].astype(float))
        # Where many levels leave no room, a penalty outweighs fewer edges than a whole tour has.
        weight = 2 * cities
        room = ROOM * ordinary / cities / (2 * cities if forbids else 1)
        new = _compressed(values, cities, ordinary, weight)
        while new is not values and np.ptp(new) > room and weight > 2:
            new = _compressed(values, cities, ordinary, weight := weight // 2)
        if (changed := new != values).any():
            new = np.where(changed, np.rint(new), new) if matrix.dtype.kind == "i" or ordinary >= 1 else new
            matrix = matrix.copy()
            matrix[large] = new[np.searchsorted(values, matrix[large])]
            true_below = float(new[changed].min())
    if lowest < 0:
        matrix = matrix - matrix.min()
        np.fill_diagonal(matrix, 0)
    if forbids:
        penalty = Extremes(matrix).longest_edge  # twice the most that an allowed tour can cost
        matrix, allowed_below = _graded(matrix, penalty), 0.625 * penalty
    return Lowered(matrix, lowest, true_below, allowed_below)


def _graded(matrix: NDArray[Any], penalty: float) -> NDArray[Any]:
    """Gives each forbidden edge from 0.8 to 1 times the penalty: the closer its ends, the less.

    If all cost the same, nothing would draw the ends of a tour's last forbidden edge together, and in a
    sparse graph the search would leave them far apart. Closeness is the number of allowed edges between two
    cities, as estimated by the triangle inequality from a few landmarks.
    """
    cities, allowed = len(matrix), matrix < np.inf
    graded: NDArray[Any] = np.minimum(matrix, penalty)
    if np.count_nonzero(allowed) > SPARSE * cities or not matrix[allowed].any():
        return graded
    from scipy.sparse import csgraph, csr_array

    links, hops = csr_array(allowed), np.zeros((LANDMARKS, cities), np.int32)
    for known in range(LANDMARKS):  # each landmark is the city farthest from those before it
        landmark = hops[: max(known, 1)].min(axis=0).argmax()
        hops[known] = csgraph.dijkstra(links, directed=False, indices=landmark, unweighted=True).clip(
            0, cities
        )
    if hops.max() < MAP_LIKE * math.log2(cities):
        return graded
    farthest = min(int(hops.max()), cities // 5)
    costs = penalty - penalty / cities * (farthest - np.arange(cities + 1)).clip(0)
    for city, row in enumerate(graded):
        np.copyto(row, costs[np.abs(hops - hops[:, city, None]).max(axis=0)], where=~allowed[city])
    return graded


def _ordinary(matrix: NDArray[Any]) -> float:
    """The size of a typical row's least weight that is not zero."""
    sizes = np.abs(matrix[:: 1 + len(matrix) // SAMPLE]).astype(float)
    least = np.sort(sizes.min(axis=1, where=sizes > 0, initial=np.inf))
    return float(least[((least < np.inf).sum() - 1) // 2])


def _compressed(values: Floats, cities: int, ordinary: float, weight: int) -> Floats:
    """New values for these, which are sorted and include zero. It is the same array if none can be lowered.

    If they fall into groups that lie far apart, each value is its group's base plus a remainder. The bases
    are scaled down together, until their least difference is `weight` times the range of the remainders.
    """
    gaps = np.diff(values)
    exponents = np.frexp(gaps)[1]
    # A gap within a group is part of the remainders' range, which rules out most groupings without a pass.
    sizes = np.unique(exponents)
    within = np.maximum(np.r_[0, np.ldexp(0.5, sizes[:-1])], ordinary)
    for exponent in sizes[np.ldexp(1.0, sizes) > HUGE * 2 * cities * within][::-1]:
        group = np.r_[0, (exponents >= exponent).cumsum()]
        bases = values[np.searchsorted(group, np.arange(group[-1] + 1))]
        bases[group[np.searchsorted(values, 0)]] = 0
        remainders = values - bases[group]
        if gaps[exponents >= exponent].min() > HUGE * 2 * cities * max(np.ptp(remainders), ordinary):
            distinct, which = np.unique(remainders, return_inverse=True)
            remainders = _compressed(distinct, cities, ordinary, weight)[which]
            unit = np.diff(bases).min()
            unit /= FINENESS if (bases % unit).any() else 1
            return np.asarray(remainders + bases[group] / unit * weight * max(np.ptp(remainders), ordinary))
    return values
