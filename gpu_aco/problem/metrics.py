"""TSPLIB's distance functions, on arrays of points whose last axis holds the coordinates.

The operations keep the order of the format's definition: another order can round a tie the other way.
"""

from enum import StrEnum

import numpy as np
from numpy.typing import NDArray

type Floats = NDArray[np.float64]
type Ints = NDArray[np.int64]

GEO_PI = 3.141592  # the format's own value; the published optima depend on it
EARTH_RADIUS_KM = 6378.388
EARTH_RADIUS_M = 6378388.0
MEAN_EARTH_RADIUS_KM = 6371.0088


class Metric(StrEnum):
    """TSPLIB's EDGE_WEIGHT_TYPE, FLOOR_2D and GEOM from LKH, and kilometres from decimal degrees."""

    EUC_2D = "EUC_2D"
    EUC_3D = "EUC_3D"
    CEIL_2D = "CEIL_2D"
    FLOOR_2D = "FLOOR_2D"
    MAN_2D = "MAN_2D"
    MAN_3D = "MAN_3D"
    MAX_2D = "MAX_2D"
    MAX_3D = "MAX_3D"
    ATT = "ATT"
    GEO = "GEO"
    GEOM = "GEOM"
    GREAT_CIRCLE = "GREAT_CIRCLE"
    EXPLICIT = "EXPLICIT"

    @property
    def axes(self) -> int:
        """The number of coordinates per city."""
        return 3 if self.endswith("3D") else 2

    @property
    def spherical(self) -> bool:
        return self in RADII


RADII = {Metric.GEO: EARTH_RADIUS_KM, Metric.GEOM: EARTH_RADIUS_M, Metric.GREAT_CIRCLE: MEAN_EARTH_RADIUS_KM}


def radians(metric: Metric, points: Floats) -> Floats:
    """Latitude and longitude from GEO's DDD.MM, or from decimal degrees."""
    if metric is not Metric.GEO:
        return np.pi * (points / 180.0)
    degrees = np.trunc(points)
    return GEO_PI * (degrees + 5.0 * (points - degrees) / 3.0) / 180.0


def unit_vectors(metric: Metric, points: Floats) -> Floats:
    latitude, longitude = radians(metric, points).T
    ring = np.cos(latitude)
    return np.column_stack([ring * np.cos(longitude), ring * np.sin(longitude), np.sin(latitude)])


def unrounded(metric: Metric, p: Floats, q: Floats) -> Floats:
    """The distance before the metric's rounding."""
    if metric.spherical:
        arc = _geo if metric is Metric.GEO else _geom
        return RADII[metric] * arc(radians(metric, p), radians(metric, q))
    # Axis by axis: NumPy reduces a short last axis several times slower.
    steps = [np.abs(p[..., axis] - q[..., axis]) for axis in range(metric.axes)]
    if metric in (Metric.MAN_2D, Metric.MAN_3D):
        return np.asarray(sum(steps))
    if metric in (Metric.MAX_2D, Metric.MAX_3D):
        return np.asarray(np.maximum.reduce(steps))
    squared = sum(step * step for step in steps)
    return np.asarray(np.sqrt(squared / 10.0 if metric is Metric.ATT else squared))


def rounded(metric: Metric, p: Floats, q: Floats) -> Ints:
    """The distance as TSPLIB defines it."""
    distance = unrounded(metric, p, q)
    if metric in (Metric.CEIL_2D, Metric.ATT):
        return np.ceil(distance).astype(np.int64)
    if metric is Metric.FLOOR_2D:
        return distance.astype(np.int64)
    return (distance + (1.0 if metric.spherical else 0.5)).astype(np.int64)


def _geo(p: Floats, q: Floats) -> Floats:
    q1 = np.cos(p[..., 1] - q[..., 1])
    q2 = np.cos(p[..., 0] - q[..., 0])
    q3 = np.cos(p[..., 0] + q[..., 0])
    cosine = 0.5 * ((1.0 + q1) * q2 - (1.0 - q1) * q3)
    return np.asarray(np.arccos(np.clip(cosine, -1.0, 1.0)))


def _geom(p: Floats, q: Floats) -> Floats:
    a, b, east = p[..., 0], q[..., 0], p[..., 1] - q[..., 1]
    q1 = np.cos(b) * np.sin(east)
    q3, q4 = np.sin(east / 2.0), np.cos(east / 2.0)
    q2 = np.sin(a + b) * q3 * q3 - np.sin(a - b) * q4 * q4
    q5 = np.cos(a - b) * q4 * q4 - np.cos(a + b) * q3 * q3
    return np.asarray(np.arctan2(np.sqrt(q1 * q1 + q2 * q2), q5))
