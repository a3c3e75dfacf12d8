"""Whole-number distances, and whether they would erase a problem's geometry."""

from typing import Any

import numpy as np

from gpu_aco.problem import blocks
from gpu_aco.problem.metrics import Floats, Ints, Metric, unrounded

SAMPLE = 15  # cities whose nearest neighbour is measured: a steady median for a few passes over the points
STRIP = 4  # two cities' x differ by at most this many times their distance; ATT's factor is √10
MIN_SPACING = 1.0  # below it, most edges of a good tour round to 0 or 1


def is_whole(matrix: Floats | Ints) -> bool:
    return matrix.dtype.kind == "i" or all((band == np.rint(band)).all() for band in blocks.bands(matrix))


def whole(matrix: Floats | Ints, forbids: bool, overwrite: bool) -> Floats | Ints:
    """Rounded half up. It stays a float array if it `forbids` edges. `overwrite` reuses its memory."""
    if matrix.dtype.kind == "i":
        return matrix
    kind: Any = np.float64 if forbids else np.int64
    rounded = matrix.view(kind) if overwrite else np.empty(matrix.shape, kind)
    for band, weights in zip(blocks.bands(rounded), blocks.bands(matrix), strict=True):
        below = np.floor(weights)
        if (fractional := weights != below).any():
            below += fractional & (weights >= below + 0.5)
        band[:] = below
    return rounded


def erases_geometry(metric: Metric, points: Floats) -> bool:
    """Whole coordinates are taken as meant for rounding; so are kilometres and metres on the globe."""
    if metric.spherical or (points == np.rint(points)).all():
        return False
    return typical_spacing(metric, points, up_to=MIN_SPACING) < MIN_SPACING


def typical_spacing(metric: Metric, points: Floats, up_to: float = np.inf) -> float:
    """The median distance to the nearest other place: unlike a density, one far outlier does not move it.

    A distance beyond `up_to` may come out too large, since only a strip of the points is measured.
    """
    x, reach = points[:, 0].copy(), STRIP * up_to
    nearest = []
    for city in np.linspace(0, len(points) - 1, min(SAMPLE, len(points))).astype(int):
        strip = points.compress((x >= x[city] - reach) & (x <= x[city] + reach), axis=0)
        distances = unrounded(metric, strip, points[city])
        nearest.append(float(distances.min(where=distances > 0, initial=np.inf)))
    return sorted(nearest)[len(nearest) // 2]
