"""The problems that `solve_many` and `improve` solve with no search: by the exact programme, or in set-up."""

from fractions import Fraction

import numpy as np
import pytest

from bench.gpu_check.shapes import CONSTRAINED, SHAPES
from gpu_aco import InputError, Problem, improve, solve, solve_many
from gpu_aco.device.cpu import Cpu
from tests.solver.optima import shortest_length

PENALTIES = [(), (np.inf,), (1e6, 1e12), (1e18, np.inf), (1e30, 1e90), (-5,)]


def exact_sum(weights):
    return sum(map(Fraction, weights.tolist()))


def table_of(problem):
    cities = np.arange(problem.cities)
    return problem.distance(cities[:, None], cities).astype(float)


@pytest.mark.parametrize("penalties", PENALTIES, ids=str)
def test_tiny_problems_get_the_optimum_of_exhaustive_search(penalties, allowed_tours, random_constraints):
    random, problems, optima, worst = np.random.default_rng(len(str(penalties))), [], [], []
    for _ in range(60):
        cities, symmetric = int(random.integers(4, 7)), bool(random.integers(2))
        table = random.integers(1, 99, (cities, cities)) / random.choice([1, 7])
        for penalty in penalties:
            table[random.random(table.shape) < 0.35] = penalty
        table = np.triu(table) + np.triu(table).T if symmetric else table
        constraints = random_constraints(random, cities)
        tours, weights = allowed_tours(table, symmetric, **constraints)
        if len(tours):
            lengths = list(map(exact_sum, weights))
            problems.append(Problem.from_matrix(table, symmetric=symmetric).constrained(**constraints))
            optima.append(min(lengths))
            worst.append(tours[np.argmax(lengths)])
    assert len(problems) > 15
    for results in (solve_many(problems), improve(problems, worst)):
        for problem, result, optimum in zip(problems, results, optima, strict=True):
            assert result.length == problem.tour_length(result.tour)
            assert problem.start in (None, result.tour[0])
            assert 0 <= exact_sum(problem.legs(result.tour)) - optimum < 1e-9


@pytest.mark.parametrize("name", SHAPES | CONSTRAINED)
def test_every_kind_of_tiny_problem_is_solved_with_no_kernel(name, monkeypatch):
    problems = [(SHAPES | CONSTRAINED)[name](cities) for cities in (4, 5, 9)]
    expected = [solve(problem).length for problem in problems]
    monkeypatch.setattr(Cpu, "launch", None)
    assert [each.length for each in solve_many(problems)] == pytest.approx(expected, rel=1e-14)


@pytest.mark.parametrize("width", [2, 12])
def test_an_array_of_the_largest_tiny_problems(width):
    arrays = np.random.default_rng(width).random((30, 12, width))
    make = Problem.from_points if width == 2 else Problem.from_matrix
    expected = [shortest_length(table_of(make(each))) for each in arrays]
    assert [each.length for each in solve_many(arrays)] == pytest.approx(expected, rel=1e-14)


def test_a_tiny_problem_with_no_tour_is_named():
    # Every other stop must be city 0 or 1, and there are three others.
    table = np.where(np.add.outer(*[np.arange(5) < 2] * 2), 1, np.inf)
    with pytest.raises(InputError, match="problem 1: there is no tour"):
        solve_many([np.ones((5, 5)), table])


def matrices(kind, random, count=25, cities=14):
    points = random.random((count, cities, 2))
    straight = np.linalg.norm(points[:, :, None] - points[:, None], axis=3)
    return {
        "points": straight,
        "tied points": np.ceil(straight * 8),
        "symmetric": (weights := random.random(straight.shape)) + weights.swapaxes(1, 2),
        "asymmetric": weights,
        "tied asymmetric": random.integers(1, 6, straight.shape),
        "nearly symmetric": straight * (1 + 0.3 * weights),
    }[kind]


@pytest.mark.parametrize(
    "kind", ["points", "tied points", "symmetric", "asymmetric", "tied asymmetric", "nearly symmetric"]
)
def test_branch_and_bound_finds_the_optimum(kind):
    tables = matrices(kind, np.random.default_rng(len(kind)))
    results = solve_many(tables, seed=1, iterations=1, local_search="none")
    solved = [row for row, result in enumerate(results) if result.iterations == 0]
    assert len(solved) >= 20
    for row in solved:
        assert results[row].stopped_by == "converged"
        assert results[row].length == Problem.from_matrix(tables[row]).tour_length(results[row].tour)
        assert results[row].length == pytest.approx(shortest_length(tables[row]), rel=1e-5)
