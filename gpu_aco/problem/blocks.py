"""Cuts a matrix into parts that fit the processor's cache, so that a pass makes no large temporary array."""

from collections.abc import Iterator
from typing import Any

from numpy.typing import NDArray

BAND_CELLS = 1 << 15  # 256 KB of 8-byte numbers
TILE_SIDE = 128  # the fastest power of two for comparing a matrix of 5,000 cities with its transpose


def bands(matrix: NDArray[Any]) -> Iterator[NDArray[Any]]:
    """Views of a few whole rows each, from the top."""
    rows = BAND_CELLS // matrix.shape[1] + 1
    return (matrix[first : first + rows] for first in range(0, len(matrix), rows))


def mirrored_tiles(matrix: NDArray[Any]) -> Iterator[tuple[NDArray[Any], NDArray[Any]]]:
    """Views of each square tile on or above the diagonal, and of the same tile of the transpose."""
    sides = [slice(first, first + TILE_SIDE) for first in range(0, len(matrix), TILE_SIDE)]
    for at, rows in enumerate(sides):
        for columns in sides[at:]:
            yield matrix[rows, columns], matrix.T[rows, columns]
