"""The steps of `hybrid`, checked against what NumPy makes of the tours."""

import numpy as np
import pytest

from bench.gpu_check.shapes import CONSTRAINED, SHAPES
from gpu_aco import Problem
from gpu_aco.device.cpu import Cpu
from gpu_aco.device.launcher import Launcher
from gpu_aco.device.layout import CONSTANTS
from gpu_aco.hybrid import regions, tuning
from gpu_aco.hybrid.population import Population
from gpu_aco.preprocess.candidates import CandidateSet
from gpu_aco.preprocess.graph import NEAR, Graph
from gpu_aco.settings import Hybrid


def loaded(problem):
    return Launcher(Cpu(2), Graph(CandidateSet(problem)), 5)


def started(problem, size, **settings):
    population = Population(loaded(problem), Hybrid(**settings))
    population.resize(size)
    for step in (population.build, population.mend):
        list(step())
    return population


def evolve(population, temperatures, extra_cycles=8, intensified=False):
    for temperature in temperatures:
        list(population.generation(temperature, extra_cycles, intensified=intensified))


def tally(population, name):
    return population.launcher.read("tallies")[:, CONSTANTS[name]]


def assert_true_to_the_tours(population):
    launcher, cities = population.launcher, np.arange(population.cities)
    form, near = launcher.graph.form, launcher.graph.near
    partner = np.full(len(cities), -1) if form.partner is None else form.partner
    usage = np.zeros((len(cities), NEAR), int)
    counts = (near != partner[:, None]) & (near != np.roll(near, -1, axis=1))  # short rows repeat their last
    arrays = map(launcher.read, ("order", "position", "links"))
    for order, position, links, length in zip(*arrays, population.lengths(), strict=True):
        assert (order[position] == cities).all()
        assert form.length(order) == pytest.approx(length, rel=1e-12 if form.problem.integral else 1e-5)
        neighbours = np.sort(np.column_stack([np.roll(order, 1), np.roll(order, -1)])[position], axis=1)
        assert (links.view(np.int32).reshape(-1, 2) == neighbours).all()
        assert ((neighbours == partner[:, None]).any(axis=1) == (partner >= 0)).all()
        usage += (near[:, :, None] == neighbours[:, None, :]).any(axis=2) & counts
    counted = launcher.read("usage").ravel()
    assert (counted[: usage.size] == usage.ravel()).all()
    assert counted.sum() == population.size * (2 * len(cities) - (partner >= 0).sum())
    assert not any(launcher.read(name).any() for name in ("marks", "claims", "block_claims"))


@pytest.mark.parametrize("shape", ["EUC_2D", "clusters", "grid", "line", "EXPLICIT", *CONSTRAINED])
def test_lengths_links_and_pheromone_stay_true_to_the_tours(monkeypatch, shape):
    monkeypatch.setattr(tuning, "REGION_CITIES", 700)
    make = (SHAPES | CONSTRAINED)[shape]
    population = started(make(900 if make(20).points is None else 5000), size=6, scouts=5, followers=2)
    assert_true_to_the_tours(population)
    evolve(population, (0.2, 0.1, 0.05, 0, 0, 0))
    evolve(population, [0], intensified=True)
    assert_true_to_the_tours(population)
    assert shape == "line" or tally(population, "COMMITTED").min() > 0


@pytest.mark.parametrize("cities", [4, 5, 9, 31, 32, 33, 511, 512, 513, 1025, 2049])
def test_overlapping_edits_to_random_tours_leave_one_cycle(cities):
    """Such edits move long pieces, and overlap and interleave in every way."""
    population, random = started(SHAPES["EUC_2D"](cities), size=5, scouts=100), np.random.default_rng(cities)
    for index in range(population.size):
        population.place(index, random.permutation(cities))
    list(population.count_edges())
    before = population.lengths()
    for intensified in (False, True, False, False, True):
        evolve(population, [0, 0], intensified=intensified)
        assert_true_to_the_tours(population)
    assert population.lengths().sum() < before.sum()
    assert tally(population, "COMMITTED").sum() < tally(population, "PROPOSED").sum()


@pytest.mark.parametrize("shape", ["EUC_3D", "fixed", "asymmetric", "open"])
def test_combined_edits_leave_true_tours(shape):
    population = started((SHAPES | CONSTRAINED)[shape](1500), size=6, scouts=5)
    for intensified in (False, False, True, False):
        before = population.lengths()
        evolve(population, [0, 0], intensified=intensified)
        assert_true_to_the_tours(population)
        assert (population.lengths() <= before).all()


def test_in_space_combining_keeps_the_gains_of_conflicting_edits(monkeypatch):
    def gain():
        population = started(Problem.from_points(np.random.default_rng(1).random((12_000, 3))), size=4)
        before = population.lengths().mean()
        evolve(population, [0] * 4)
        return before - population.lengths().mean()

    combined = gain()
    monkeypatch.setattr(tuning, "COMBINING_ABOVE", 10**9)
    assert combined > 1.5 * gain()


def test_most_proposals_of_an_ordinary_run_go_in():
    population = started(SHAPES["EUC_2D"](9000), size=8)
    evolve(population, np.linspace(0.1, 0, 20))
    assert tally(population, "COMMITTED").sum() > 0.7 * tally(population, "PROPOSED").sum()


def test_no_tour_gets_longer_once_the_population_is_cold():
    population = started(SHAPES["clusters"](2000), size=8)
    lengths = [population.lengths()]
    for _ in range(15):
        evolve(population, [0])
        lengths.append(population.lengths())
    assert (np.diff(lengths, axis=0) <= 0).all()
    assert (lengths[-1] < lengths[0]).all()


def test_intensification_shortens_the_best_tour_more_than_a_generation_does_and_leaves_the_rest():
    gains = {}
    for intensified in (False, True):
        population = started(SHAPES["EUC_2D"](3000), size=10)
        evolve(population, np.linspace(0.1, 0, 15))
        before = population.lengths()
        evolve(population, [0], intensified=intensified)
        gains[intensified] = before - population.lengths()
    best = before.argmin()
    assert gains[True][best] > gains[False][best]
    assert np.flatnonzero(gains[True]).tolist() == [best]


def test_the_entropy_weight_keeps_more_edges_in_the_population():
    edges = {}
    for temperature in (0, 0.1):
        population = started(SHAPES["EUC_2D"](2000), size=12)
        evolve(population, [temperature] * 25)
        edges[temperature] = np.count_nonzero(population.launcher.read("usage")) - 2 * population.cities
    assert edges[0.1] > 2 * edges[0]


def test_extra_cycles_free_a_population_that_single_cycles_cannot_move():
    population = started(SHAPES["EUC_2D"](5000), size=20, scouts=0)
    evolve(population, [*np.linspace(0.1, 0, 40), *[0] * 60], extra_cycles=0)
    gains = []
    for extra_cycles in (0, 8):
        before = population.lengths().sum()
        evolve(population, [0] * 14, extra_cycles)
        gains.append(before - population.lengths().sum())
    assert gains[1] > 3 * gains[0]


def test_mending_removes_the_long_edge_that_far_ends_leave_in_a_start_by_regions(monkeypatch):
    monkeypatch.setattr(tuning, "REGION_CITIES", 512)
    points = np.vstack([(0, 0), (1, 1), np.random.default_rng(0).random((6000, 2))])
    population = started(Problem.from_points(points).constrained(start=0, end=1), size=4)
    form = population.launcher.graph.form
    assert max(form.problem.legs(form.restore(tour)).max() for tour in population.tours()) < 0.15


@pytest.mark.parametrize("shape", ["EUC_2D", "EUC_3D", "clusters"])
def test_regions_are_even_and_compact_and_differ_between_partitions(monkeypatch, shape):
    monkeypatch.setattr(tuning, "REGION_CITIES", 2100)
    launcher = loaded(SHAPES[shape](21_000))
    arrays, near = regions.partitions(launcher.graph, 4, seed=1), launcher.graph.near[:, :3]
    assert np.abs(np.diff(arrays["first_city"]) - 2100).max() <= 64
    assert (np.sort(arrays["leaves"]) == np.arange(launcher.leaves)).all()
    of_city = arrays["of_leaf"][:, np.arange(launcher.cities) // 32]
    seams = of_city[:, near] != of_city[:, :, None]
    assert seams.mean() < 0.1
    assert seams.all(axis=0).sum() < 0.1 * seams[0].sum()


def test_shrinking_keeps_the_incumbent_and_the_shortest_tours():
    problem = Problem.from_points(np.random.default_rng(21).random((500, 2)))
    population = Population(Launcher(Cpu(1), Graph(CandidateSet(problem))), Hybrid())
    population.resize(12)
    list(population.build())
    list(population.adopt_incumbent(np.arange(500), copies=1))
    before = population.lengths()
    list(population.shrink(5))
    assert population.lengths().tolist() == [before[0], *np.sort(before[1:])[:4]]
    assert population.incumbents == 1
