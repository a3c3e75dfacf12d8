"""TSPLIB's EDGE_WEIGHT_FORMAT layouts."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from gpu_aco.errors import InputError
from gpu_aco.formats.text import quoted, require_matrix
from gpu_aco.formats.tsplib.numbers import Section
from gpu_aco.problem import blocks
from gpu_aco.problem.metrics import Floats, Ints

# (lower triangle, with the diagonal), read row by row. One triangle's columns are the other's rows.
_TRIANGLES = {
    "UPPER_ROW": (False, False),
    "LOWER_ROW": (True, False),
    "UPPER_DIAG_ROW": (False, True),
    "LOWER_DIAG_ROW": (True, True),
    "UPPER_COL": (True, False),
    "LOWER_COL": (False, False),
    "UPPER_DIAG_COL": (True, True),
    "LOWER_DIAG_COL": (False, True),
}
LAYOUTS = ("FULL_MATRIX", *_TRIANGLES)


def square(section: Section, layout: str, cities: int) -> Floats | Ints:
    """The full matrix. The weights are counted first, so a wrong DIMENSION allocates little."""
    if layout not in LAYOUTS:
        given = f"not {quoted(layout)}" if layout else "and there is none"
        raise InputError(f"EXPLICIT needs an EDGE_WEIGHT_FORMAT out of {', '.join(LAYOUTS)}, {given}")
    require_matrix(min(cities * cities, len(section.content)))  # a triangle takes at least a letter per cell
    if layout == "FULL_MATRIX":
        return _weights(section, cities * cities, layout, cities).reshape(cities, cities)
    lower, diagonal = _TRIANGLES[layout]
    weights = _weights(section, cities * (cities + (1 if diagonal else -1)) // 2, layout, cities)
    matrix: NDArray[Any] = np.zeros((cities, cities), weights.dtype)
    used = 0
    for city, row in enumerate(matrix):
        cells = row[: city + diagonal] if lower else row[city + 1 - diagonal :]
        cells[:] = weights[used : used + len(cells)]
        used += len(cells)
    np.fill_diagonal(matrix, 0)
    for tile, mirrored in blocks.mirrored_tiles(matrix):
        tile[:] = mirrored[:] = tile + mirrored  # one of each two cells is still 0
    return matrix


def _weights(section: Section, needed: int, layout: str, cities: int) -> Floats | Ints:
    if (whole := section.integers(needed)) is not None:
        return whole
    weights = section.flat()
    if len(weights) != needed:
        raise InputError(
            f"EDGE_WEIGHT_SECTION has {len(weights)} weights, "
            f"but {layout} with DIMENSION {cities} needs {needed}"
        )
    return weights
