"""distance.cuh and nearest.cuh, against Problem and brute force."""

import numpy as np
import pytest

from bench.gpu_check.shapes import SHAPES
from gpu_aco import Problem
from gpu_aco.backends.cpu import Cpu
from gpu_aco.backends.graph import Graph
from gpu_aco.backends.machine import Machine
from gpu_aco.problem.candidates import Neighbourhood


def loaded(problem):
    neighbourhood = Neighbourhood(problem)
    return neighbourhood, Machine(Cpu(1), Graph(neighbourhood), seed=0)


def both_distances(probes, problem):
    """The kernels' and the problem's, between all different cities, in the kernels' units."""
    neighbourhood, machine = loaded(problem)
    found = np.zeros((machine.cities, machine.cities), np.int64)
    probes("distances", machine.state, found)
    a, b = np.nonzero(~np.eye(machine.cities, dtype=bool))
    return found[a, b], neighbourhood.distance(a, b) * machine.graph.scale


@pytest.mark.parametrize("shape", SHAPES)
def test_distance_is_the_problems(one_lane, shape):
    problem = SHAPES[shape](300)
    found, expected = both_distances(one_lane, problem)
    np.testing.assert_allclose(found, expected, rtol=0, atol=0 if problem.integral else 1)


@pytest.mark.parametrize("metric", ["EUC_2D", "CEIL_2D", "MAN_2D", "MAX_2D", "ATT"])
def test_distance_rounds_ties_as_the_problem_does(one_lane, metric):
    lattice = 4.5 * np.column_stack(np.divmod(np.arange(400), 20))
    np.testing.assert_array_equal(*both_distances(one_lane, Problem.from_points(lattice, metric)))


@pytest.mark.parametrize("open_share", [0.9, 0.02, 0])
@pytest.mark.parametrize(
    ("shape", "cities"),
    [
        *(("EUC_2D", cities) for cities in (5, 32, 33, 1024, 1025, 5000, 40_000)),
        *((shape, 3000) for shape in ("EUC_3D", "GEO", "far-clusters", "grid", "line", "fractional")),
        *((shape, 1100) for shape in ("EXPLICIT", "tied-matrix")),
    ],
)
def test_nearest_unvisited_city_is_the_nearest(one_lane, warp, shape, cities, open_share):
    neighbourhood, machine = loaded(SHAPES[shape](cities))
    space, rng = neighbourhood.space, np.random.default_rng(cities)
    for _ in range(20):
        start, spared = rng.choice(machine.cities, 2, replace=False)
        visited = np.ones(32 * machine.leaves, bool)
        visited[: machine.cities] = rng.random(machine.cities) >= open_share
        visited[[start, spared]] = True, False
        found = np.zeros(33, np.int32)
        words = np.packbits(visited, bitorder="little")
        one_lane("nearest", machine.state, words, start, found[:1])
        warp("nearest", machine.state, words, start, found[1:])

        if space is None:
            apart = neighbourhood.distance(start, np.arange(machine.cities))
        else:
            apart = np.linalg.norm(space - space[start], axis=1)
        assert len(set(found)) == 1 and not visited[found[0]]
        assert apart[found[0]] <= apart[np.flatnonzero(~visited)].min() * (1 + 2.0**-23)
