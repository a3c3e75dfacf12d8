"""The table of best known lengths, keyed by a problem's content: NAME lines are often wrong or reused."""

from __future__ import annotations

import csv
import hashlib
from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from gpu_aco import resources
from gpu_aco.problem import blocks

if TYPE_CHECKING:
    from gpu_aco.problem.problem import Problem

TABLE = "best_known.csv"


def fingerprint(problem: Problem) -> str:
    """The same for any spelling of the numbers, any matrix layout and any order of the points."""
    order = np.arange(problem.cities) if problem.points is None else np.lexsort(problem.points.T)
    digest = hashlib.sha256(problem.metric.encode())
    for band in blocks.bands(problem.numbers if problem.points is None else problem.points[order]):
        digest.update(np.ascontiguousarray(band + 0.0, dtype="<f8").data)  # -0.0 becomes 0.0
    if len(problem.fixed):
        fixed = np.argsort(order)[problem.fixed]
        fixed = np.unique(np.sort(fixed) if problem.symmetric else fixed, axis=0).astype("<i8")
        digest.update(fixed.tobytes())
    return digest.hexdigest()[:16]


def has_size(cities: int) -> bool:
    return cities in _table()


def look_up(problem: Problem) -> int | None:
    lengths = _table().get(problem.cities)
    return lengths.get(fingerprint(problem)) if lengths else None


@cache
def _table() -> dict[int, dict[str, int]]:
    """By number of cities, then fingerprint."""
    table: dict[int, dict[str, int]] = {}
    with (resources.folder("instances") / TABLE).open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            table.setdefault(int(row["cities"]), {})[row["fingerprint"]] = int(row["length"])
    return table
