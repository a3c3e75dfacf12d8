"""What points, matrices and tours must satisfy. Messages name cities by their ids."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gpu_aco import memory
from gpu_aco.errors import InputError
from gpu_aco.problem import blocks
from gpu_aco.problem.extremes import Extremes
from gpu_aco.problem.metrics import EARTH_RADIUS_M, Floats, Ints, Metric, unrounded

MAX_CITIES = 100_000_000  # the kernels index up to 32 trails per city in 32 bits
MAX_VALUE = 2**53  # below it float64 holds every whole number
MAX_LENGTH = 2**62  # two tour lengths add up within int64
EXACT_RANGE = 1e-100, 1e100  # for the longest exact distance, so that squares and reciprocals fit a float
ROUNDING = 1e-5  # the two ways of an edge may differ by this share, as they do when computed in float32
COPIES = 2  # reading a table holds this many copies of its numbers at once


def as_array(values: Any) -> NDArray[Any]:
    """CuPy refuses to be copied to the host unasked."""
    return np.asarray(values.get() if type(values).__module__.startswith("cupy") else values)


def as_floats(values: Any, what: str) -> Floats:
    """A copy."""
    return _as_numbers(values, what, integers=False, copy=True)


def as_weights(values: Any, copy: bool) -> Floats | Ints:
    """A writable array in C order: int64 if that holds every value of their type, and float64 otherwise."""
    return _as_numbers(values, "a distance matrix", integers=True, copy=copy)


def _as_numbers(values: Any, what: str, integers: bool, copy: bool) -> NDArray[Any]:
    try:
        given = as_array(values)
        memory.require_host(COPIES * 8 * given.size)
        return given.astype(
            np.int64 if integers and np.can_cast(given.dtype, np.int64) else np.float64,
            order="C",
            casting="unsafe" if given.dtype == object else "same_kind",
            copy=copy or not given.flags.writeable,
        )
    except (TypeError, ValueError, OverflowError):
        raise InputError(f"{what} must be numbers, in rows of one length") from None


def checked_metric(name: str | None, shape: tuple[int, ...]) -> Metric:
    if shape[:1] == (0,):
        raise InputError("the problem has no cities")
    if name is None:
        if len(shape) != 2 or shape[1] not in (2, 3):
            square = len(shape) == 2 and shape[0] == shape[1]
            advice = "; give distances to Problem.from_matrix" if square else ""
            raise InputError(f"points need 2 or 3 coordinates per city, not the shape {shape}{advice}")
        return Metric(f"EUC_{shape[1]}D")
    if name not in list(Metric):
        raise InputError(f"the metric must be one of {', '.join(Metric)}, not {name!r}")
    if (metric := Metric(name)) is Metric.EXPLICIT:
        raise InputError("EXPLICIT distances need a matrix, not points")
    if len(shape) != 2 or shape[1] != metric.axes:
        raise InputError(f"{metric} needs {metric.axes} coordinates per city, not the shape {shape}")
    return metric


def checked_ids(ids: ArrayLike | None, cities: int) -> Ints:
    if cities == 0:
        raise InputError("the problem has no cities")
    if cities > MAX_CITIES:
        raise InputError(f"the problem has {cities:,} cities, and the limit is {MAX_CITIES:,}")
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
    if not (usable := np.abs(points) < EXACT_RANGE[1]).all():
        city, axis = np.argwhere(~usable)[0]
        raise InputError(
            f"node {ids[city]} has the coordinate {points[city, axis]}; "
            f"coordinates must be finite and smaller than {EXACT_RANGE[1]:g}"
        )
    if metric is Metric.GREAT_CIRCLE and not (usable := np.abs(points) <= (90, 360)).all():
        city, axis = np.argwhere(~usable)[0]
        raise InputError(
            f"node {ids[city]} has the {('latitude', 'longitude')[axis]} {points[city, axis]}; "
            "latitude comes first and is within ±90 degrees, and longitude within ±360"
        )


def check_matrix(extremes: Extremes, ids: Ints) -> None:
    if not extremes.least > -np.inf:  # it is NaN if any weight is
        matrix = extremes.matrix
        a, b = np.unravel_index((matrix > -np.inf).argmin(), matrix.shape)
        raise InputError(
            f"the weight from node {ids[a]} to node {ids[b]} is {matrix[a, b]:.15g}; "
            "a weight is a finite number, or inf to forbid the edge"
        )


def is_symmetric(matrix: Floats | Ints, ids: Ints, required: bool) -> bool:
    if all((tile == mirrored).all() for tile, mirrored in blocks.mirrored_tiles(matrix)):
        return True
    for a, there in enumerate(matrix):
        if (there == (back := matrix[:, a].copy())).all():
            continue
        least = np.minimum(there, back)
        allowed = least * (1 + np.copysign(ROUNDING, least) * (there != np.rint(there)))
        if (apart := np.flatnonzero(np.maximum(there, back) > allowed)).size:
            if not required:
                return False
            ways = [np.format_float_positional(way[apart[0]], trim="-") for way in (there, back)]
            raise InputError(
                f"the matrix is not symmetric: node {ids[a]} to node {ids[apart[0]]} is {ways[0]} and the "
                f"way back is {ways[1]}; if that is right, the file needs TYPE ATSP"
            )
    return True


def longest_edge(metric: Metric, numbers: NDArray[Any]) -> float:
    """A bound on what the search takes an edge to cost, which for a forbidden one is more than any tour."""
    if metric is Metric.EXPLICIT:
        return Extremes(numbers).longest_edge
    if metric.spherical:
        return np.pi * EARTH_RADIUS_M
    low, high = np.array([(axis.min(), axis.max()) for axis in numbers.T]).T
    return max(float(unrounded(metric, low, high)), float((high - low).max()))


def adds_up_exactly(longest: float, cities: int) -> bool:
    return longest < MAX_VALUE and longest * cities < MAX_LENGTH


def check_scale(longest: float, cities: int, whole: bool) -> None:
    """`longest` is the bound from `longest_edge`."""
    if whole and not adds_up_exactly(longest, cities):
        raise InputError(
            f"distances of up to {longest:.3g} between {cities} cities are too "
            "large to add up exactly: an edge must stay below 2^53, and cities × the longest edge below "
            "2^62; scale the values down, or use exact distances"
        )
    if not whole and longest and not EXACT_RANGE[0] < longest < EXACT_RANGE[1]:
        raise InputError(
            f"the longest distance is about {longest:.3g}, outside {EXACT_RANGE[0]:g} to {EXACT_RANGE[1]:g}; "
            "scale the values, and use inf to forbid an edge"
        )


def checked_indices(indices: Any, cities: int, what: str) -> Ints:
    try:
        given = as_array(indices)
    except ValueError:
        raise InputError(f"{what} has rows of different lengths") from None
    if given.size and given.dtype.kind not in "iu":
        raise InputError(f"{what} must give cities as whole numbers")
    if (outside := given[(given < 0) | (given >= cities)]).size:
        raise InputError(f"{what} has the index {outside[0]}, outside 0 to {cities - 1}")
    return given.astype(np.int64)


def checked_index(index: Any, cities: int, what: str) -> int:
    if (given := checked_indices(index, cities, what)).ndim:
        raise InputError(f"{what} must be one city")
    return int(given)


def checked_tour(tour: ArrayLike, ids: Ints) -> Ints:
    """The tour as indices, if it visits every city once."""
    cities = len(ids)
    if (order := checked_indices(tour, cities, "the tour")).ndim != 1:
        raise InputError("a tour must be a flat sequence of whole numbers")
    visits = np.bincount(order, minlength=cities)
    faults = []
    if visits.max() > 1:
        faults.append(f"visits node {ids[visits.argmax()]} more than once")
    if visits.min() == 0:
        faults.append(f"misses node {ids[visits.argmin()]}")
    if faults:
        raise InputError(f"the tour {' and '.join(faults)} ({len(order)} stops for {cities} cities)")
    return order
