"""Cities and the distances between them. Knows no file format and no solver."""

from gpu_aco.problem.metrics import Metric
from gpu_aco.problem.problem import Problem

__all__ = ["Metric", "Problem"]
