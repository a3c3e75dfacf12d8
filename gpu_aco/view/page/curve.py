"""The data of the page's charts. Each edit begins a new search, but seconds and iterations count on."""

import math

import numpy as np

from gpu_aco.problem.metrics import Floats
from gpu_aco.result import Progress, Result

LEVELS = 300  # steps of time and of length; rows in the same step of both are only a pixel or two apart


class Curve:
    """Rows of seconds, length, branching factor and whether the search began anew: see static/chart.js."""

    def __init__(self) -> None:
        self.seconds, self.iterations, self.length = 0.0, 0, math.inf
        self.branching: float | None = None
        self._before, self._anew = (0.0, 0), False
        self._rows: list[list[float]] = []

    @property
    def own_iterations(self) -> int:
        """The iterations of the present search alone."""
        return self.iterations - self._before[1]

    def begin_anew(self) -> None:
        self._before, self._anew = (self.seconds, self.iterations), bool(self._rows)

    def note(self, report: Progress | Result) -> None:
        self.seconds, self.iterations = self._before[0] + report.seconds, self._before[1] + report.iterations
        self._rows.append([self.seconds, report.length, self.branching or math.nan, self._anew])
        self.length, self._anew = report.length, False

    def thinned(self) -> Floats:
        """The rows worth drawing. The others are forgotten, so that a long run takes no more memory."""
        rows = np.array(self._rows, float).reshape(-1, 4)
        if len(rows) > LEVELS:
            points = rows[:, :2]
            spans = np.ptp(points, axis=0).clip(1e-300)
            shares = (points - points[0]) / spans
            cells = np.floor(LEVELS * shares)
            keep = np.r_[True, np.diff(cells[:-1], axis=0).any(axis=1), True]
            rows = rows[keep | (rows[:, 3] > 0)]
            self._rows = rows.tolist()
        return rows
