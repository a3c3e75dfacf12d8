"""A problem in the form the kernels read: whole-number lengths, candidate lists and bounding boxes."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gpu_aco.backends.layout import CONSTANTS
from gpu_aco.problem import Metric, metrics
from gpu_aco.problem.candidates import Neighbourhood
from gpu_aco.problem.metrics import Floats

NEAR, LEAF = CONSTANTS["NEAR"], CONSTANTS["LEAF"]
TYPICAL_EDGE = 2.0**20  # units in a typical fractional edge: six digits, and still room in 32 bits

_KERNEL_METRICS = {
    Metric.EUC_2D: "EUCLIDEAN_2D",
    Metric.EUC_3D: "EUCLIDEAN_3D",
    Metric.CEIL_2D: "CEILING_2D",
    Metric.MAN_2D: "MANHATTAN",
    Metric.MAN_3D: "MANHATTAN",
    Metric.MAX_2D: "MAXIMUM",
    Metric.MAX_3D: "MAXIMUM",
    Metric.ATT: "PSEUDO_EUCLIDEAN",
    Metric.GEO: "SPHERE",
    Metric.GEOM: "SPHERE",
    Metric.EXPLICIT: "MATRIX",
}


class Graph:
    """`fields` fills the kernels' struct of the same name. Their lengths are `scale` times the problem's."""

    def __init__(self, neighbourhood: Neighbourhood) -> None:
        self.neighbourhood = neighbourhood
        self.cities = neighbourhood.cities
        problem = neighbourhood.problem
        near = neighbourhood.bridging(NEAR)
        self.near = np.pad(near, ((0, 0), (0, NEAR - near.shape[1])), mode="edge")
        lengths = neighbourhood.distance(np.arange(self.cities)[:, None], self.near)
        self.scale = 1.0 if problem.integral else _fixed_point_scale(problem.numbers, problem.metric, lengths)

        earth = metrics.EARTH_RADIUS_KM if problem.metric is Metric.GEO else metrics.EARTH_RADIUS_M
        self.fields: dict[str, Any] = {
            "cities": self.cities,
            "metric": CONSTANTS[_KERNEL_METRICS[problem.metric]],
            "radius": earth * self.scale,
            "near": self.near,
        }
        if neighbourhood.space is None:
            matrix = problem.numbers
            self.fields["matrix"] = (
                matrix if problem.integral else np.rint(matrix * self.scale).astype(np.int64)
            )
        else:
            space = neighbourhood.space * (1.0 if problem.metric.spherical else self.scale)
            leaves = _enclose(np.tile(np.pad(space, ((0, 0), (0, 3 - space.shape[1]))), 2))
            self.fields |= {"plane": space[:, :2], "leaf_box": leaves, "group_box": _enclose(leaves)}
            if space.shape[1] == 3:
                self.fields["height"] = space[:, 2]


def _enclose(boxes: Floats) -> Floats:
    """A box around each LEAF boxes in a row."""
    starts = np.arange(0, len(boxes), LEAF)
    return np.hstack([np.minimum.reduceat(boxes[:, :3], starts), np.maximum.reduceat(boxes[:, 3:], starts)])


def _fixed_point_scale(numbers: NDArray[Any], metric: Metric, candidate_lengths: NDArray[Any]) -> float:
    """A power of two, so that scaling is exact; small enough for any tour's length to fit 64 bits."""
    positive = candidate_lengths[candidate_lengths > 0]
    if metric.spherical:
        longest = math.pi * metrics.EARTH_RADIUS_M
    else:
        longest = float(numbers.max() if metric is Metric.EXPLICIT else np.ptp(numbers, axis=0).sum())
    if longest == 0:
        return 1.0
    typical = float(np.median(positive)) if positive.size else longest
    most = min(2.0**52, 2.0**61 / len(numbers)) / longest
    return float(2.0 ** math.floor(math.log2(min(TYPICAL_EDGE / typical, most, 2.0**900))))
