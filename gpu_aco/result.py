"""What a run reports: its progress on the way, and its result."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Progress:
    length: int | float  # of the best tour so far
    gap_percent: float | None
    iterations: int
    seconds: float
    seconds_left: float | None  # None with no time limit
    backend: str
    algorithm: str


@dataclass(frozen=True, eq=False)
class Result:
    name: str
    cities: int
    length: int | float
    gap_percent: float | None  # over the best known length, if there is one
    tour: NDArray[np.int64] = field(repr=False)  # indices from 0
    ids: NDArray[np.int64] = field(repr=False)  # the same tour in the file's own ids
    distances: str
    algorithm: str
    backend: str
    seed: int
    iterations: int
    seconds: float
    stopped_by: str  # "time", "iterations", "target", "converged" or "interrupt"
    settings: dict[str, Any]
    notice: str | None = None  # one line that the user should see

    def to_dict(self) -> dict[str, Any]:
        """The object that `gpu-aco solve --json` prints."""
        plain = {name: value for name, value in vars(self).items() if name not in ("ids", "notice")}
        return {"format_version": FORMAT_VERSION, **plain, "tour": self.ids.tolist()}
