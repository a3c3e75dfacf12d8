"""The lower bound, against exhaustive search, SciPy's trees and assignments, and the subtour LP."""

import itertools

import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment
from scipy.sparse.csgraph import minimum_spanning_tree

import gpu_aco
from gpu_aco import InputError, Problem
from gpu_aco.device.cpu import Cpu
from gpu_aco.device.launcher import Launcher, run_through
from gpu_aco.preprocess.ascent import Ascent
from gpu_aco.preprocess.assignment import assignment
from gpu_aco.preprocess.candidates import CandidateSet
from gpu_aco.preprocess.graph import Graph
from gpu_aco.preprocess.spanning_trees import SpanningTrees

METRICS = "EUC_2D", "EUC_3D", "CEIL_2D", "FLOOR_2D", "MAN_2D", "MAX_3D", "ATT", "GEO", "GEOM", "GREAT_CIRCLE"


def random_problem(random, cities):
    if random.random() < 0.5:
        metric = random.choice(METRICS)
        points = random.integers(0, 60, (cities, 3 if "3D" in metric else 2))
        return Problem.from_points(points, metric, distances=random.choice(["exact", "tsplib"]))
    table = random.integers(random.choice([0, -30]), 50, (cities, cities)) / random.choice([1, 7])
    for penalty in random.choice([np.inf, 1e9, 1e18], random.integers(3)):
        table[random.random(table.shape) < 0.15] = penalty
    return Problem.from_matrix(np.maximum(table, table.T) if random.random() < 0.5 else table)


@pytest.mark.parametrize("batch", range(2))
def test_it_is_never_above_the_optimum_and_mostly_close(batch, searched, allowed_tours, random_constraints):
    close = count = 0
    for seed in range(100 * batch, 100 * batch + 100):
        random = np.random.default_rng(seed)
        problem = random_problem(random, cities := random.integers(4, 8))
        table = problem.distance(*np.indices((cities, cities)))
        constraints = random_constraints(random, cities)
        if not len(legs := allowed_tours(table, problem.symmetric, **constraints)[1]):
            continue
        optimum, bound = legs.sum(axis=1).min(), gpu_aco.lower_bound(problem, threads=1, **constraints)
        assert bound <= optimum + 1e-15 * abs(optimum), seed
        close, count = close + (bound >= optimum - 0.01 * abs(optimum)), count + 1
    assert close > 0.75 * count > 30


def cheapest_one_tree(table, pi):
    weights = table + pi + pi[:, None] + 1
    np.fill_diagonal(weights, 0)
    cheapest = minimum_spanning_tree(weights[1:, 1:]).sum() + np.sort(weights[0, 1:])[:2].sum()
    return cheapest - len(table) - 2 * pi.sum()


@pytest.mark.parametrize("seed", range(5))
def test_a_matrix_corrects_a_poor_sparse_graph_by_its_negative_alphas(seed):
    random = np.random.default_rng(seed)
    table = np.triu(random.integers(0, 1000, (300, 300)), 1)
    table, pi = table + table.T, random.integers(0, 300, 300)
    trees = SpanningTrees(Launcher(Cpu(2), Graph(CandidateSet(Problem.from_matrix(table)))))
    trees.extend_graph(near=np.roll(np.arange(300), -1)[:, None])
    ascent, scaled = Ascent(trees), (pi * trees.precision).astype(np.int64)
    bounds = [run_through(ascent.attempt(scaled, deadline=0)).bound / trees.precision for _ in range(10)]
    assert bounds[0] < max(bounds) == bounds[-1] == cheapest_one_tree(table, pi)


@pytest.mark.parametrize("symmetric", [True, False])
def test_a_matrix_starts_with_the_nearest_of_each_row_and_column(symmetric):
    table = np.random.default_rng(6).integers(10**12, 10**12 + 500, (150, 150))
    form = CandidateSet(Problem.from_matrix(np.minimum(table, table.T) if symmetric else table))
    cities, near = np.arange(form.cities)[:, None], Launcher(Cpu(2), Graph(form)).read("near")
    assert (form.distance(cities, near) == form.distance(cities, form.nearest(10))).all()


@pytest.mark.parametrize("kind", METRICS)
def test_a_one_tree_is_the_cheapest_over_all_edges(kind):
    random = np.random.default_rng(1)
    points = random.integers(0, 70, (6, 3))[random.integers(6, size=1100)] + random.normal(0, 2, (1100, 3))
    scale = 1 if kind.startswith("G") else 100
    problem = Problem.from_points(scale * points[:, : 3 if "3D" in kind else 2], kind, distances="tsplib")
    form = CandidateSet(problem)
    trees = SpanningTrees(Launcher(Cpu(2), Graph(form)))
    table = form.distance(*np.indices((form.cities,) * 2))
    pi = random.integers(0, table.mean() // 3, form.cities)  # large enough to make far cities the cheapest
    tree = run_through(trees.one_tree((pi * trees.precision).astype(np.int64), sparse=False))
    assert tree.bound / trees.precision == cheapest_one_tree(table, pi)
    assert (np.bincount(trees.edges().ravel()) - 2 == tree.excess).all()


@pytest.mark.parametrize("kind", ["random", "products", "ties"])
def test_it_is_at_least_the_assignment_bound(kind):
    random = np.random.default_rng(2)
    table = (
        np.outer(*random.integers(1, 1000, (2, 150)))
        if kind == "products"
        else random.integers(0, 10**6 if kind == "random" else 90, (150, 150))
    )
    assigned = table[linear_sum_assignment(table + 10**9 * np.eye(150))].sum()
    result = gpu_aco.solve(Problem.from_matrix(table), bound=True, seed=1, iterations=60)
    assert assigned <= result.lower_bound <= result.length < 1.03 * assigned


# The optima of the subtour LP, which HiGHS solved by cutting planes over the edges that join Delaunay
# neighbours or neighbours of those. fl1577 has tight clusters.
@pytest.mark.parametrize(
    ("name", "held_karp"), [("pr2392", 373489.67), ("fl1577", 21886.5), ("pcb3038", 136587.5)]
)
def test_it_comes_close_to_the_held_karp_bound(shared, name, held_karp):
    assert 0.999 * held_karp < gpu_aco.lower_bound(shared / "tsplib" / f"{name}.tsp") <= held_karp + 1


def test_towns_far_apart_are_each_entered_and_left():
    random = np.random.default_rng(3)
    points = random.random((8, 2))[random.integers(8, size=400)] + random.normal(0, 0.001, (400, 2))
    result = gpu_aco.solve(points, bound=True, seed=1)
    assert 0.99 * result.length < result.lower_bound <= result.length


def test_a_detour_through_a_copy_is_allowed_for():
    """Rounded, 1.4 and 1.4 are shorter than 2.8. So the way back is shorter through the copies."""
    line = np.column_stack([1.4 * np.arange(40), np.zeros(40)])
    problem = Problem.from_points(np.vstack([line, line[1:-1]]), "EUC_2D", distances="tsplib")
    assert 0 < gpu_aco.lower_bound(problem) <= problem.tour_length(np.r_[0:40, 77:39:-1]) == 78


@pytest.mark.parametrize("options", [{}, {"algorithm": "acs"}, {"algorithm": "mmas", "backend": "numpy"}])
def test_a_tour_that_meets_it_stops_as_optimal(options):
    angles = np.random.default_rng(4).permutation(60) * 2 * np.pi / 60
    problem = Problem.from_points(np.rint(1e4 * np.column_stack([np.cos(angles), np.sin(angles)])), "EUC_2D")
    result = gpu_aco.solve(problem, bound=True, iterations=10**6, **options)
    optimum = problem.tour_length(angles.argsort())
    assert (result.stopped_by, result.length, result.to_dict()["lower_bound"]) == (
        "optimal",
        optimum,
        optimum,
    )


def test_it_is_given_only_when_asked_for_and_follows_a_change():
    points = np.random.default_rng(5).random((80, 2))
    assert gpu_aco.solve(points, iterations=1).lower_bound is None
    with gpu_aco.Solver(points, bound=True, seed=1) as solver:
        solver.run()
        solver.remove(range(40))
        result = solver.run()
    assert 0.97 * result.length < result.lower_bound <= result.length
    with pytest.raises(InputError, match="bound must be True or False"):
        gpu_aco.solve(points, bound="no")


def test_three_places_with_copies_are_not_called_optimal():
    """The tour through each place once is 1 + 1 + 3 long, and one that comes back by a copy only 4."""
    points = np.column_stack([1.4 * np.repeat([0, 1, 2], 20), np.zeros(60)])
    problem = Problem.from_points(points, "EUC_2D", distances="tsplib")
    result = gpu_aco.solve(problem, bound=True)
    assert result.lower_bound <= problem.tour_length(np.r_[0:30, 40:60, 30:40]) == 4
    assert result.stopped_by != "optimal"


@pytest.mark.parametrize("constraints", [{}, {"open": True}, {"fixed": [(0, 1), (1, 2), (5, 9)]}])
@pytest.mark.parametrize("symmetric", [True, False])
def test_a_matrix_with_no_time_is_bounded_by_its_shortest_edges(symmetric, constraints):
    table = np.random.default_rng(6).integers(100, 200, (60, 60))
    problem = Problem.from_matrix(np.minimum(table, table.T) if symmetric else table)
    hasty, full = (gpu_aco.lower_bound(problem, time=time, **constraints) for time in (0, None))
    assert 0.9 * full < hasty <= full


@pytest.mark.parametrize("step", [10, 10**10])
@pytest.mark.parametrize("is_open", [True, False])
def test_poor_candidate_edges_do_not_raise_the_bound_of_the_shortest_edges(is_open, step):
    """Cities on a line."""
    table, scores = (
        step * abs(np.arange(60)[:, None] - np.arange(60)),
        np.random.default_rng(0).random((60, 60)),
    )
    bound = gpu_aco.lower_bound(table, time=0, open=is_open, candidate_edges=scores)
    assert 55 * step < bound <= 59 * step * (2 - is_open)


def test_an_auction_that_is_cut_short_still_bounds_the_assignment():
    table = np.outer(*np.random.default_rng(7).integers(1, 1000, (2, 150)))
    launcher = Launcher(Cpu(1), Graph(CandidateSet(Problem.from_matrix(table))))
    hasty, full = (run_through(assignment(launcher, deadline)) for deadline in (0, np.inf))
    assert hasty.bound < full.bound <= table[np.arange(150), hasty.successor].sum()
    assert sorted(hasty.successor) == list(range(150))


def test_a_stored_exception_cannot_free_the_arrays_of_a_later_run():
    calls, stored = itertools.count(), []

    def fail_during_the_ascent(progress):
        if next(calls) == 30:
            raise KeyError

    with gpu_aco.Solver(np.random.default_rng(8).random((200, 2)), bound=True, seed=1) as solver:
        try:
            solver.run(progress=fail_during_the_ascent)
        except KeyError as error:
            stored.append(error)
        assert stored
        result = solver.run(iterations=20, progress=lambda _: stored.clear() if next(calls) == 60 else None)
    assert 0.97 * result.length < result.lower_bound <= result.length
