"""A first tour for an asymmetric problem, found as if each edge cost the mean of its two ways.

Roads are nearly symmetric, and reversing a stretch of them is a move that directed edges do not allow.
"""

import time
from collections.abc import Callable

from gpu_aco.algorithms.run import Run
from gpu_aco.backends.graph import Graph
from gpu_aco.backends.machine import Machine, Work
from gpu_aco.problem import Problem
from gpu_aco.problem.candidates import Neighbourhood
from gpu_aco.problem.ring import both_sides

ROUNDS = 50  # enough to come within about 0.1% on 1,000 cities
SHARE = 0.25  # of the time left, at most


def either_way(machine: Machine, search: Callable[..., Work], run: Run) -> Work:
    ring = machine.graph.neighbourhood
    if ring.matrix is None or len(ring.matrix) <= 3:
        return
    mean = Neighbourhood(Problem.from_matrix((ring.matrix + ring.matrix.T) / 2, distances="exact"))
    inner, left = Run(), run.seconds_left
    inner.resume(time.monotonic(), None if left is None else left * SHARE, ROUNDS)
    for _ in search(machine=Machine(machine.device, Graph(mean), machine.state.seed), run=inner):
        if inner.limit_reached:
            break
        yield
    for tour in map(both_sides, (inner.tour, inner.tour[::-1])):
        run.offer(ring.length(tour), tour)
