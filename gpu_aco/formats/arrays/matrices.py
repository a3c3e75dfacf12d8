"""What matrices from any table, array or JSON file have in common."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gpu_aco.errors import InputError
from gpu_aco.formats.choices import MATRIX, Choice, OpenReading
from gpu_aco.formats.loaded import Loaded
from gpu_aco.formats.options import Reading
from gpu_aco.formats.text import require_matrix
from gpu_aco.problem import Problem, missing_links, names


def read(
    weights: NDArray[Any], name: str, reading: Reading, cities: Sequence[str] | None = None, copy: bool = True
) -> Loaded:
    """`weights` is square, with inf for no link, or condensed as by SciPy's pdist. `cities` has the names.

    `copy` is that of `Problem.from_matrix`.
    """
    reading.allow("a matrix", "matrix", "zeros", "directed")
    notes, zeros = [], reading.zeros
    if weights.ndim == 1:
        weights, notes, zeros = _uncondensed(weights), ["from condensed distances"], zeros or "free"
    elif weights.ndim != 2 or weights.shape[0] != weights.shape[1]:
        raise InputError(f"a matrix is square, but this one has the shape {weights.shape}")
    require_matrix(weights.size)
    if not reading.directed and (whole := _mirrored(weights)) is not weights:
        weights, notes = whole, ["one triangle serves both ways"]
    ids, labels = names.ids_and_labels(cities) if cities else (np.arange(1, len(weights) + 1), None)
    if zeros == "missing":
        mark = missing_links.mark(weights)
        weights, notes = np.where(weights == mark, np.inf, weights), [*notes, f"{mark} means no link"]
    elif zeros is None and (doubt := missing_links.doubt(weights, labels or ids)):
        mark = missing_links.mark(weights)
        ways = {"missing": f"{mark} as no link", "free": f"{mark} as a cost"}
        raise OpenReading(doubt, [Choice(what, {"zeros": way}) for way, what in ways.items()])
    if reading.directed is False:
        weights, notes = np.minimum(weights, weights.T), [*notes, "the cheaper way serves both ways"]
    problem = Problem.from_matrix(
        weights, name=name, ids=ids, labels=labels, distances=reading.distances, copy=copy
    )
    shape = f"a matrix of {problem.cities} {'named ' * bool(cities)}cities, from row to column"
    description = "; ".join([shape, *notes])
    return Loaded.of_names(problem, description) if cities else Loaded(problem, description=description)


def has_void_diagonal(numbers: NDArray[Any]) -> bool:
    """Whether it holds what people write for the way from a city to itself: 0, nothing, or one huge value."""
    diagonal = numbers.diagonal()
    void = ((diagonal == 0) | ~np.isfinite(diagonal)).all()
    return bool(void or ((diagonal == numbers.max()).all() and numbers.min() < numbers.max()))


def decides_matrix(square: NDArray[Any], columns: Sequence[int]) -> bool:
    """Whether its shape makes it a matrix. A small one could be points in `columns`, and is refused."""
    size = len(square)
    likely = size > 1 and (has_void_diagonal(square) or (size > 2 and bool((square == square.T).all())))
    if likely and size <= 3:
        points = Choice(f"{size} points", {"columns": ",".join(map(str, columns))})
        raise OpenReading(f"a {size} × {size} square may hold distances or points", [MATRIX, points])
    return likely


def _uncondensed(weights: NDArray[Any]) -> NDArray[Any]:
    from scipy.spatial.distance import squareform

    cities = (1 + math.isqrt(1 + 8 * len(weights))) // 2
    if cities * (cities - 1) != 2 * len(weights):
        raise InputError(f"{len(weights)} numbers are neither a square nor condensed distances, n(n - 1)/2")
    require_matrix(cities**2)
    return np.asarray(squareform(weights))


def _mirrored(weights: NDArray[Any]) -> NDArray[Any]:
    """Where one triangle is empty or zero, as in an atlas or from numpy.triu, the other serves both ways."""
    for blank in (np.inf, 0)[: max(0, len(weights) - 1)]:  # a lone zero may be meant
        below, above = (_is_blank_below(side, blank) for side in (weights, weights.T))
        if below != above:
            if blank and not has_void_diagonal(weights):
                raise InputError("a triangle of distances needs its diagonal, as zeros or empty cells")
            lower = np.tri(len(weights), k=-1, dtype=bool)
            return np.where(lower if below else lower.T, weights.T, weights)
    return weights


def _is_blank_below(weights: NDArray[Any], blank: float) -> bool:
    """Whether every cell below the diagonal is `blank`."""
    return all((row[:at] == blank).all() for at, row in enumerate(weights))
