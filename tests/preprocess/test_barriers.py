"""Penalties of mixed sizes and forbidden edges, against exhaustive search in exact arithmetic."""

import sys
from fractions import Fraction

import numpy as np
import pytest
from scipy.spatial.distance import cdist

import gpu_aco
from gpu_aco import InputError, Problem
from gpu_aco.preprocess import barriers

PENALTIES = 1e6, 1e9, 2e9, 1e12, 1e15, 1e18, 3e18, float(sys.maxsize), 1e30, -1e18, np.inf


def exactly(legs):
    return sum(map(Fraction, legs.tolist()))


@pytest.mark.parametrize("way", ["programme", "search"])
def test_small_problems_match_exhaustive_search(way, request, allowed_tours):
    if way == "search":
        request.getfixturevalue("searched")
    forced = 0
    for seed in range(120):
        random = np.random.default_rng(seed)
        table = random.integers(1, 100, (6, 6)) / random.choice([1, 7])
        for penalty in random.choice(PENALTIES, random.integers(1, 4)):
            table[random.random(table.shape) < random.choice([0.1, 0.3])] = penalty
        table = np.triu(table) + np.triu(table).T if (symmetric := seed % 2 == 0) else table
        np.fill_diagonal(table, 0)
        problem, legs = Problem.from_matrix(table), allowed_tours(table, symmetric, start=0)[1]
        options = {"seed": 1, "threads": 1, "iterations": 40, "elite": 16}
        if not len(legs):
            with pytest.raises(InputError, match="there is no tour" if way == "programme" else "no tour"):
                gpu_aco.solve(problem, **options)
            continue
        optimum, tour = min(map(exactly, legs)), gpu_aco.solve(problem, **options).tour
        assert abs(exactly(table[tour, np.roll(tour, -1)]) - optimum) < 1e-9, seed
        forced += abs(optimum) > 1e5
    assert forced > 20


@pytest.mark.parametrize("symmetric", [True, False])
def test_real_edges_keep_their_digits_under_four_levels(symmetric):
    """Points on a circle. The way round is shortest, and must use one edge of 1e18."""
    random = np.random.default_rng(1)
    angles = np.arange(300) * 2 * np.pi / 300
    table = cdist(*[np.column_stack([np.cos(angles), np.sin(angles)])] * 2)
    for penalty in (1e9, 1e15, np.inf):
        table[(random.random(table.shape) < 0.05) & (table > 0.03)] = penalty
    table = np.maximum(table, table.T) if symmetric else table
    table[0, 2:] = table[2:, 0] = 1e18
    order = random.permutation(300)
    tour = order[gpu_aco.solve(Problem.from_matrix(table[np.ix_(order, order)]), seed=1).tour]
    legs = np.sort(table[tour, np.roll(tour, -1)])
    assert legs[-1] == 1e18
    assert legs[:-1].sum() == pytest.approx(299 * table[1, 2])


@pytest.mark.parametrize("seed", range(3))
def test_a_graph_of_near_neighbours_is_solved(seed):
    points = np.random.default_rng(seed).random((1000, 2))
    table, good = cdist(points, points), gpu_aco.solve(points, seed=1, iterations=30)
    allowed = table <= np.sort(table)[:, 4:5]
    allowed[good.tour, np.roll(good.tour, -1)] = True
    problem = Problem.from_matrix(np.where(allowed | allowed.T, table, np.inf))
    assert gpu_aco.solve(problem, seed=seed).length < 1.01 * good.length


def test_no_tour_is_said_to_exist_only_when_that_is_proved():
    lopsided = np.ones((21, 21))  # a tour would have to alternate between 10 cities and 11
    lopsided[:10, :10] = lopsided[10:, 10:] = np.inf
    with pytest.raises(InputError, match="there is no tour"):
        gpu_aco.solve(Problem.from_matrix(lopsided), seed=1)

    petersen = np.full((22, 22), np.inf)  # GP(11, 2) has no Hamiltonian cycle, but no bound shows it
    for i in range(11):
        for a, b in ((i, (i + 1) % 11), (i, 11 + i), (11 + i, 11 + (i + 2) % 11)):
            petersen[a, b] = petersen[b, a] = 1
    with pytest.raises(InputError, match=r"found no tour.*there may be none"):
        gpu_aco.solve(Problem.from_matrix(petersen), seed=1)


@pytest.mark.parametrize("seed", [1, 2])
def test_the_last_forbidden_edge_is_removed_from_a_sparse_graph(seed):
    """Each city may go to its five nearest. LKH-3 finds a tour of length 23.149."""
    points = np.random.default_rng(1).random((1000, 2))
    allowed = (table := cdist(points, points)) <= np.sort(table)[:, 5:6]
    problem = Problem.from_matrix(np.where(allowed | allowed.T, table, np.inf))
    assert gpu_aco.solve(problem, seed=seed).length < 23.2


@pytest.mark.parametrize("cities", [8, 40])
def test_a_penalty_on_a_fixed_edge_does_not_hide_the_other_edges(cities):
    order = np.random.default_rng(1).permutation(cities)
    table = np.full((cities, cities), 50.0)
    table[order, np.roll(order, -1)] = 1
    table[order[0], order[1]], table[order[3], order[5]] = 1e30, np.inf
    tour = gpu_aco.solve(Problem.from_matrix(table), fixed=[order[:2]], start=order[0], seed=1).tour
    assert (tour == order).all()


def test_a_penalty_on_the_only_tour_is_not_taken_for_a_forbidden_edge():
    table = np.ones((5, 5))
    table[4, 0], table[0, 2] = 1e18, np.inf
    result = gpu_aco.solve(Problem.from_matrix(table), fixed=[(0, 1), (1, 2), (2, 3), (3, 4)], bound=True)
    assert (result.length, result.stopped_by) == (1e18, "optimal")


def test_solve_many_keeps_the_digits_of_edges_beside_moderate_penalties(allowed_tours, searched):
    random = np.random.default_rng(0)
    tables = random.integers(1, 100, (40, 7, 7)) / 7
    tables[random.random(tables.shape) < 0.3] = 1e7
    tables = np.triu(tables, 1) + np.triu(tables, 1).swapaxes(1, 2)
    results = gpu_aco.solve_many([Problem.from_matrix(table) for table in tables], seed=1)
    optima = [allowed_tours(table, True, start=0)[1].sum(axis=1).min() for table in tables]
    assert [result.length for result in results] == pytest.approx(optima, abs=1e-3)


def test_weights_of_every_size_are_no_penalties_and_take_few_passes(monkeypatch):
    table = np.exp(np.random.default_rng(0).uniform(0, 35, (200, 200)))
    problem, passes, search = Problem.from_matrix(table), [], np.searchsorted
    monkeypatch.setattr(np, "searchsorted", lambda *given: passes.append(1) or search(*given))
    assert barriers.lowered(problem.extremes).matrix is problem.matrix
    assert len(passes) < 10
