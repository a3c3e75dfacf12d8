import numpy as np
import pytest
from scipy.sparse import csr_array

from bench.gpu_check.shapes import CONSTRAINED, SHAPES
from gpu_aco import InputError, Problem, improve, load_set, solve, solve_many
from gpu_aco.device.batch import BatchLauncher
from gpu_aco.device.cpu import Cpu
from gpu_aco.hybrid import many
from gpu_aco.preprocess.distance_tables import DistanceTables
from gpu_aco.problem import best_known
from gpu_aco.problem.stack import Stack
from tests.solver.optima import shortest_length

POINTS = np.random.default_rng(0).random((120, 13, 2))  # just too large to be solved exactly
LARGER = np.random.default_rng(1).random((40, 70, 2))  # too large for branch and bound


def optimum(points):
    return shortest_length(np.hypot(*(points[:, None] - points).T))


def test_each_result_is_the_optimum_of_its_own_problem():
    for points, result in zip(POINTS[:25], solve_many(POINTS, seed=1), strict=False):
        assert result.length == pytest.approx(optimum(points))
        assert result.length == Problem.from_points(points).tour_length(result.tour)


def test_the_search_finds_the_optimum_without_the_help_of_branch_and_bound():
    problems = [
        Problem.from_points(points).constrained(fixed=[solve(points, seed=1).tour[:2]])
        for points in POINTS[:9]
    ]
    results = solve_many(problems, seed=1)
    assert min(each.iterations for each in results) > 0
    assert [each.length for each in results] == pytest.approx(list(map(optimum, POINTS[:9])))


def test_points_on_a_circle_are_visited_in_turn():
    angles = np.random.default_rng(3).random((3, 300)) * 2 * np.pi
    results = solve_many(np.stack([np.cos(angles), np.sin(angles)], axis=2), seed=1, iterations=3)
    for each, result in zip(angles, results, strict=True):
        steps = np.diff(each.argsort().argsort()[result.tour]) % 300
        assert set(steps) in ({1}, {299})


@pytest.fixture
def launches(monkeypatch):
    """Each launch's kernel and number of problems."""
    monkeypatch.setattr("gpu_aco.device.launcher.LAUNCH_SECONDS", 1e6)  # or the clock would cut them up
    made, real = [], Cpu.launch

    def launch(device, kernel, states, teams):
        made.append((kernel, len(states)))
        real(device, kernel, states, teams)

    monkeypatch.setattr(Cpu, "launch", launch)
    return made


def one_way_streets(points):
    detours = 1 + 0.1 * np.tri(points.shape[1])
    return np.linalg.norm(points[:, :, None] - points[:, None], axis=3) * detours


@pytest.mark.parametrize(
    "form", [np.array, list, lambda rows: list(map(Problem.from_points, rows)), one_way_streets]
)
def test_neither_launches_nor_set_up_are_per_problem(form, launches, monkeypatch):
    monkeypatch.setattr("gpu_aco.solver.many.Search", None)
    solve_many(form(LARGER[:2]), backend="cpu", threads=1, iterations=4)
    few = len(launches)
    solve_many(form(LARGER[:18]), backend="cpu", threads=1, iterations=4)
    assert len(launches) == 2 * few


def test_each_problem_stops_when_it_is_done(launches):
    results = solve_many(np.random.default_rng(4).random((20, 100, 2)), backend="cpu", seed=1)
    generations = [result.iterations for result in results]
    assert min(generations) < max(generations)
    assert sum(problems for kernel, problems in launches if kernel == "keep_best") == sum(generations) + 20
    assert {result.stopped_by for result in results} == {"converged"}


def test_the_bound_that_stops_a_search_is_just_below_its_tours():
    stack = Stack(np.arange(len(LARGER)), LARGER, Problem.from_points(LARGER[0]))
    batch = BatchLauncher(Cpu(1), [DistanceTables(stack)], 0)
    searched, (bounds, spreads) = batch.read("tree_tour")[:, 1] == 0, batch.read("best_length").T
    tours = np.array([each.tour for each in solve_many(LARGER, seed=1)])
    lengths = batch.read("matrix")[np.arange(len(LARGER))[:, None], tours, np.roll(tours, 1, axis=1)].sum(
        axis=1
    )
    gaps = (lengths - bounds)[searched] / spreads[searched]
    assert gaps.min() >= 0 and 0.1 < np.median(gaps) < 0.6


def test_problems_of_any_kind_and_size_keep_their_order():
    problems = [shape(cities) for shape in (SHAPES | CONSTRAINED).values() for cities in (9, 24, 30)]
    problems += [Problem.from_points(POINTS[0, :cities]) for cities in (1, 3)] + [SHAPES["grid"](1100)]
    for problem, result in zip(problems, solve_many(problems, seed=1, iterations=12), strict=True):
        assert result.length == problem.tour_length(result.tour)
        assert result.length <= 1.05 * solve(problem, seed=1, iterations=12).length


@pytest.mark.parametrize("options", [{}, {"open": True}])
def test_a_result_depends_on_neither_threads_nor_company(options):
    points = [np.random.default_rng(cities).random((cities, 2)) for cities in range(126, 160, 3)]
    options |= {"seed": 2, "iterations": 2}  # so few that another path would end elsewhere
    together = solve_many(points, threads=3, **options)
    for each, result in list(zip(points, together, strict=True))[::4]:
        assert solve_many([each], threads=1, **options)[0].tour.tolist() == result.tour.tolist()


def test_arrays_lists_and_problems_give_the_same_results():
    points = np.random.default_rng(5).random((6, 60, 2)).astype(np.float32)
    forms = points, list(points), points.tolist(), map(Problem.from_points, points)
    results = [[(each.tour.tolist(), each.length) for each in solve_many(form, seed=1)] for form in forms]
    assert results[1:] == results[:1] * 3


@pytest.mark.parametrize("scale", [1e-90, 1e90])
def test_the_unit_of_length_does_not_matter(scale):
    lengths = [result.length for result in solve_many(POINTS[:9], seed=1)]
    assert [each.length / scale for each in solve_many((POINTS[:9] + 1e3) * scale, seed=1)] == pytest.approx(
        lengths
    )


def test_a_problem_of_one_place_may_be_among_the_others():
    points = POINTS[:3].copy()
    points[1] = 0.5
    assert [result.length > 0 for result in solve_many(points)] == [True, False, True]


@pytest.mark.parametrize("form", [np.array, lambda rows: list(map(Problem.from_points, rows))])
def test_repeated_points_cost_no_length(form):
    places = np.random.default_rng(12).random((8, 12, 2))
    results = solve_many(form(np.tile(places, (1, 16, 1))), seed=1)
    assert [each.length for each in results] == pytest.approx(list(map(optimum, places)))


def test_a_problem_that_is_left_with_a_forbidden_edge_is_solved_by_itself(monkeypatch):
    def leave_unsearched(*arguments):
        records = search(*arguments)
        records.tours[:] = np.arange(records.tours.shape[1])
        return records

    search, ring = many.search, np.random.default_rng(13).permutation(20)
    monkeypatch.setattr(many, "search", leave_unsearched)
    matrix = np.full((20, 20), np.inf)
    matrix[ring, np.roll(ring, 1)] = matrix[np.roll(ring, 1), ring] = 1
    assert [each.length for each in solve_many([Problem.from_matrix(matrix)], iterations=5, seed=1)] == [20]


def test_a_round_trip_begins_at_its_start():
    assert [result.tour[0] for result in solve_many(POINTS[:3], start=5)] == [5] * 3
    assert [result.tour[0] for result in solve_many(POINTS[:3])] == [0] * 3


def test_easy_problems_give_up_the_rest_of_their_time():
    assert {result.stopped_by for result in solve_many(LARGER[:2], time=600)} == {"converged"}


@pytest.mark.parametrize("options", [{"time": 0}, {"algorithm": "acs", "iterations": 2}, {"target": 99}])
def test_options_hold_for_every_problem(options):
    results = solve_many(POINTS[:5].tolist(), start=3, end=1, **options)
    assert [(result.tour[0], result.tour[-1], result.stopped_by in options) for result in results] == [
        (3, 1, True)
    ] * 5


@pytest.mark.parametrize(
    ("given", "message"),
    [
        (POINTS[0], r"\(count, n, 2\)"),
        (7, "list of problems"),
        ([POINTS[0], [(0, np.nan)]], "problem 1: "),
        (np.stack([POINTS[0], POINTS[1], POINTS[2] * np.inf]), "problem 2: .* must be finite"),
    ],
)
def test_refusals(given, message):
    with pytest.raises(InputError, match=message):
        solve_many(given)


def test_no_problems_give_no_results():
    assert solve_many([]) == solve_many(POINTS[:0]) == []


@pytest.mark.parametrize("options", [{}, {"open": True}, {"algorithm": "acs"}])
def test_improve_keeps_what_a_feeble_search_would_lose(options):
    points = np.random.default_rng(6).random((4, 120, 2))
    good = solve_many(points, seed=1, open="open" in options)
    feeble = {"seed": 1, "iterations": 1, "local_search": "none", **options}
    for before, after, fresh in zip(
        good,
        improve(points, [each.tour for each in good], **feeble),
        solve_many(points, **feeble),
        strict=True,
    ):
        assert after.length <= before.length < fresh.length


@pytest.mark.parametrize("options", [{}, {"open": True}])
def test_improve_works_on_the_given_tours(options):
    points = np.random.default_rng(7).random((4, 200, 2))
    good = solve_many(points, seed=1, **options)
    spoiled = np.array([each.tour for each in good])
    spoiled[:, [50, 51, 52]] = spoiled[:, [52, 50, 51]]
    mended = improve(points, spoiled, seed=1, elite=1, scouts=0, iterations=1, **options)
    assert [each.length for each in mended] == pytest.approx([each.length for each in good], rel=1e-3)


def test_improve_takes_random_tours_to_the_optimum():
    tours = np.random.default_rng(8).permuted(np.tile(np.arange(13), (20, 1)), axis=1)
    for form in (tours, tours.tolist(), tours.astype(np.uint8)):
        results = improve(POINTS[:20], form, seed=1)
        assert [each.length for each in results] == pytest.approx(list(map(optimum, POINTS[:20])))
        assert {each.tour[0] for each in results} == {0}


@pytest.mark.parametrize(
    ("tours", "message"),
    [
        (None, "needs a tour for each problem"),
        (5, "list of tours"),
        ([range(13)], "each of the 2 problems, not 1"),
        (np.array([range(13), range(1, 14)]), "problem 1: .* index 13"),
        (np.array([range(13), [0] * 13]), "problem 1: .* more than once"),
        (np.array([range(13)] * 2, float), "problem 0: .* whole numbers"),
    ],
)
def test_improve_refuses_what_is_not_a_tour(tours, message):
    with pytest.raises(InputError, match=message):
        improve(POINTS[:2], tours)


def test_a_file_gives_the_problems_and_their_tours(tmp_path):
    path = tmp_path / "set.txt"
    lines = [
        f"{' '.join(map(repr, each.ravel().tolist()))} output 1 2 3 4 5 6 7 8 9 10 11 12 13 1\n"
        for each in POINTS[:3]
    ]
    path.write_text("".join(lines))
    for results in (solve_many(path), improve(path), improve(load_set(path))):
        assert [each.name for each in results] == [each.name for each in load_set(path)]
        assert [each.length for each in results] == pytest.approx(list(map(optimum, POINTS[:3])))
    assert all(each.open for each in solve_many(path, open=True) + solve_many(load_set(path, open=True)))


@pytest.mark.parametrize("options", [{}, {"open": True}])
@pytest.mark.parametrize("form", ["heat maps", "pairs", "sparse"])
def test_each_problem_gets_its_own_candidate_edges(form, options, monkeypatch):
    points, batches = LARGER[:3], []
    farthest = np.linalg.norm(points - points[:, :1], axis=2).argmax(axis=1)
    heat = np.zeros((3, 70, 70))
    heat[range(3), 0, farthest] = 1
    edges = {
        "heat maps": heat,
        "pairs": [[(0, city)] for city in farthest],
        "sparse": list(map(csr_array, heat)),
    }

    def keeping(device, graphs, seed):
        batches.append((graphs, BatchLauncher(device, graphs, seed)))
        return batches[-1][1]

    monkeypatch.setattr("gpu_aco.solver.many.BatchLauncher", keeping)
    for given in (None, edges[form]):
        solve_many(points, candidate_edges=given, iterations=1, **options)
        graphs, batch = batches.pop()
        numbers = [graph.form.city_of for graph in graphs] if options else [range(70)] * 3
        for near, number, city in zip(batch.read("near").reshape(3, -1, 10), numbers, farthest, strict=True):
            assert (number[city] in near[number[0]]) == (given is not None)


@pytest.mark.parametrize(
    ("edges", "message"),
    [
        (np.ones((8, 8)), "each of the 2 problems, not 8"),
        ([None, np.ones((7, 7))], "problem 1: candidate_edges"),
    ],
)
def test_candidate_edges_that_do_not_fit_are_refused(edges, message):
    with pytest.raises(InputError, match=message):
        improve(POINTS[:2], [range(13)] * 2, candidate_edges=edges)


def test_each_result_has_its_bound_if_asked():
    points = np.random.default_rng(10).random((4, 14, 2))
    for each, result in zip(points, solve_many(points, bound=True, seed=1), strict=True):
        assert 0.95 * optimum(each) < result.lower_bound <= optimum(each) == pytest.approx(result.length)


def test_asymmetric_problems_that_need_a_search_are_about_as_short_as_with_solve():
    matrices = one_way_streets(LARGER[:4, :50])
    results = solve_many(matrices, seed=1)
    assert min(each.iterations for each in results) > 0
    for matrix, result in zip(matrices, results, strict=True):
        assert result.length == Problem.from_matrix(matrix).tour_length(result.tour)
    alone = sum(solve(matrix, seed=1, iterations=30).length for matrix in matrices)
    assert sum(each.length for each in results) <= 1.005 * alone
    spoiled = np.array([each.tour for each in results])
    spoiled[:, [20, 21]] = spoiled[:, [21, 20]]
    mended = improve(matrices, spoiled, seed=1, elite=1, scouts=0, iterations=1)
    assert [each.length for each in mended] == pytest.approx([each.length for each in results], rel=1e-3)


@pytest.mark.parametrize("options", [{}, {"zeros": "free", "matrix": True}])
def test_an_array_of_matrices_is_read_as_each_would_be_by_itself(options):
    matrices = np.random.default_rng(14).integers(1, 99, (10, 13, 13)).astype(float)
    matrices[0, range(13), range(13)] = np.inf
    matrices[1] /= 7
    matrices[2] += matrices[2].T.copy()
    matrices[3] = np.triu(matrices[3])
    matrices[4, 2, 3], matrices[5, 2, 3], matrices[6, 2, 3] = np.inf, -7, 1e15
    matrices[7] = (matrices[2] / 7) * (1 + 1e-7 * np.tri(13))
    if options:
        matrices[8, 4, 5] = 0
    for form in (matrices, list(matrices)):
        for matrix, result in zip(matrices, solve_many(form, seed=1, **options), strict=True):
            alone = solve(matrix, seed=1, iterations=30, **options)
            assert (result.distances, result.name) == (alone.distances, alone.name)
            assert (type(result.length), result.length) == (type(alone.length), pytest.approx(alone.length))


@pytest.mark.parametrize(("weight", "message"), [(0, "not at one place"), (np.nan, "is nan")])
def test_a_doubtful_matrix_in_an_array_is_named(weight, message):
    matrices = np.random.default_rng(15).random((3, 13, 13))
    matrices[2, 4, 5] = weight
    with pytest.raises(InputError, match=f"problem 2: .*{message}"):
        solve_many(matrices)


def test_each_matrix_of_a_stack_has_its_own_gap(monkeypatch):
    known = np.random.default_rng(0).integers(1, 100, (14, 14))
    table = {14: {best_known.fingerprint(Problem.from_matrix(known)): 100}}
    monkeypatch.setattr(best_known, "_table", lambda: table)
    results = solve_many([known, 2 * known, known], seed=1)
    gap = pytest.approx(results[0].length - 100)
    assert [result.gap_percent for result in results] == [gap, None, gap]


def test_masked_entries_of_a_stack_are_no_links():
    matrices = np.ma.masked_less(np.random.default_rng(0).integers(1, 100, (3, 14, 14)), 20)
    for matrix, result in zip(matrices, solve_many(matrices, seed=1), strict=True):
        assert not matrix.mask[result.tour, np.roll(result.tour, -1)].any()
