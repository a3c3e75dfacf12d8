"""The least and greatest entries of a matrix. Each takes a pass over it, and so is computed once."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gpu_aco.problem import blocks


@dataclass(frozen=True, eq=False)
class Extremes:
    """The diagonal counts as well. The matrix must not change afterwards."""

    matrix: NDArray[Any]

    @cached_property
    def least(self) -> float:
        return float(self.matrix.min())

    @cached_property
    def greatest(self) -> float:
        """Infinite if an edge is forbidden."""
        return float(self.matrix.max())

    @cached_property
    def greatest_finite(self) -> float:
        if self.greatest < np.inf:
            return self.greatest
        return float(max(np.where(band < np.inf, band, 0).max() for band in blocks.bands(self.matrix)))

    @property
    def longest_edge(self) -> float:
        """A bound on what the search takes an edge to cost. A forbidden one costs more than any tour."""
        span = self.greatest_finite - min(self.least, 0.0)  # the search shifts negative weights up to 0
        return span if self.greatest < np.inf else 2 * len(self.matrix) * span or 1.0
