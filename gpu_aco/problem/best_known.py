"""The table of best known lengths, keyed by a problem's content: NAME lines are often wrong or reused."""

import csv
import hashlib

import numpy as np

from gpu_aco import resources
from gpu_aco.problem.metrics import Floats, Ints, Metric

TABLE = "best_known.csv"


def fingerprint(metric: Metric, numbers: Floats | Ints) -> str:
    """The same for any spelling of the numbers, any matrix layout and any order of the points."""
    if metric is not Metric.EXPLICIT:
        numbers = numbers[np.lexsort(numbers.T)]
    canonical = np.ascontiguousarray(numbers + 0.0, dtype="<f8")  # adding zero turns -0.0 into 0.0
    return hashlib.sha256(metric.encode() + canonical.tobytes()).hexdigest()[:16]


def look_up(metric: Metric, numbers: Floats | Ints) -> int | None:
    with (resources.folder("instances") / TABLE).open(encoding="utf-8", newline="") as file:
        rows = [row for row in csv.DictReader(file) if int(row["cities"]) == len(numbers)]
    lengths = {row["fingerprint"]: int(row["length"]) for row in rows}
    return lengths.get(fingerprint(metric, numbers)) if lengths else None
