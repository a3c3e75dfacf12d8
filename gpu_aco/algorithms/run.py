"""A run in progress: its limits, and the best tour so far."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from gpu_aco.backends.ants import Trails
from gpu_aco.result import Improvement


@dataclass
class Run:
    """Algorithms count an iteration here, then offer its tour. They yield often; the solver stops them."""

    started: float  # on the monotonic clock
    time_limit: float | None = None
    iteration_limit: int | None = None
    iterations: int = 0
    length: float = math.inf
    tour: NDArray[np.integer] = field(default_factory=lambda: np.empty(0, np.int32))
    history: list[Improvement] = field(default_factory=list)
    derived: dict[str, float] = field(default_factory=dict)  # settings whose defaults depend on the problem
    trails: Callable[[], Trails] | None = None  # once whole-tour ants have walked them

    @property
    def seconds(self) -> float:
        return time.monotonic() - self.started

    @property
    def seconds_left(self) -> float | None:
        return None if self.time_limit is None else max(0.0, self.time_limit - self.seconds)

    def setting(self, name: str, given: float | None, default: float) -> float:
        """The value to use, which the result will show."""
        self.derived[name] = default if given is None else given
        return self.derived[name]

    def offer(self, length: float, tour: NDArray[np.integer]) -> None:
        if length < self.length:
            self.length, self.tour = length, tour
            self.history.append(Improvement(self.seconds, self.iterations, length))
