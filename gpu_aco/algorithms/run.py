"""A run in progress: its limits, and the best tour so far."""

import math
import time
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray


@dataclass
class Run:
    """Algorithms offer tours and count iterations here. They yield often, and the solver decides when to stop."""

    started: float  # on the monotonic clock
    time_limit: float | None = None
    iteration_limit: int | None = None
    iterations: int = 0
    length: float = math.inf
    tour: NDArray[np.integer] = field(default_factory=lambda: np.empty(0, np.int32))

    @property
    def seconds(self) -> float:
        return time.monotonic() - self.started

    @property
    def seconds_left(self) -> float | None:
        return None if self.time_limit is None else max(0.0, self.time_limit - self.seconds)

    def offer(self, length: float, tour: NDArray[np.integer]) -> None:
        if length < self.length:
            self.length, self.tour = length, tour
