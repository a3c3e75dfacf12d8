"""What points, matrices and tours must satisfy. Messages name cities by their ids."""

import numpy as np
from numpy.typing import ArrayLike

from gpu_aco.errors import InputError
from gpu_aco.problem.metrics import EARTH_RADIUS_M, Floats, Ints, Metric, unrounded

MAX_VALUE = 2**53  # below it float64 holds every whole number
MAX_LENGTH = 2**62  # two tour lengths add up within int64


def checked_ids(ids: ArrayLike | None, cities: int) -> Ints:
    if cities == 0:
        raise InputError("the problem has no cities")
    given = np.arange(1, cities + 1) if ids is None else np.asarray(ids)
    if given.shape != (cities,) or given.dtype.kind not in "iu":
        raise InputError(f"{cities} cities need {cities} whole numbers as ids")
    ordered = np.sort(given)
    if (repeats := ordered[1:][ordered[1:] == ordered[:-1]]).size:
        raise InputError(f"node {repeats[0]} is given twice")
    if ordered[0] < 0:
        raise InputError(f"node {ordered[0]} has a negative id")
    return given.astype(np.int64)


def check_points(points: Floats, metric: Metric, ids: Ints) -> None:
    if not (usable := np.abs(points) < MAX_VALUE).all():
        city, axis = np.argwhere(~usable)[0]
        raise InputError(
            f"node {ids[city]} has the coordinate {points[city, axis]}; "
            "coordinates must be finite and smaller than 2^53"
        )
    if metric.spherical:
        _check_longest(np.pi * EARTH_RADIUS_M, len(ids))
    else:
        box = np.array([(axis.min(), axis.max()) for axis in points.T])
        _check_longest(float(unrounded(metric, box[:, 0], box[:, 1])), len(ids))


def check_matrix(matrix: Floats, ids: Ints) -> None:
    if not (usable := np.isfinite(matrix) & (matrix >= 0)).all():
        a, b = np.unravel_index(usable.argmin(), matrix.shape)
        raise InputError(
            f"the weight from node {ids[a]} to node {ids[b]} is {matrix[a, b]:.15g}; "
            "weights must be finite and not negative"
        )
    if not (mirrored := matrix == matrix.T).all():
        a, b = np.unravel_index(mirrored.argmin(), matrix.shape)
        there, back = (np.format_float_positional(weight, trim="-") for weight in matrix[[a, b], [b, a]])
        raise InputError(
            f"the matrix is not symmetric: node {ids[a]} to node {ids[b]} is {there} and the way back is "
            f"{back}; asymmetric problems (TYPE ATSP) are not supported yet"
        )
    _check_longest(float(matrix.max()), len(ids))


def _check_longest(edge: float, cities: int) -> None:
    if edge >= MAX_VALUE or edge * cities >= MAX_LENGTH:
        raise InputError(
            f"distances of up to {edge:.3g} between {cities} cities are too large to add up exactly: "
            "an edge must stay below 2^53, and cities × the longest edge below 2^62; scale the values down"
        )


def checked_tour(tour: ArrayLike, ids: Ints) -> Ints:
    """The tour as indices, if it visits every city once."""
    order, cities = np.asarray(tour), len(ids)
    if order.ndim != 1 or (order.size and order.dtype.kind not in "iu"):
        raise InputError("a tour must be a flat sequence of whole numbers")
    if (outside := order[(order < 0) | (order >= cities)]).size:
        raise InputError(f"the tour has the index {outside[0]}, outside 0 to {cities - 1}")
    order = order.astype(np.int64)
    visits = np.bincount(order, minlength=cities)
    faults = []
    if visits.max() > 1:
        faults.append(f"visits node {ids[visits.argmax()]} more than once")
    if visits.min() == 0:
        faults.append(f"misses node {ids[visits.argmin()]}")
    if faults:
        raise InputError(f"the tour {' and '.join(faults)} ({len(order)} stops for {cities} cities)")
    return order
