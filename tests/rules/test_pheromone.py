"""Each update against values worked out from its equation."""

import numpy as np
import pytest

from gpu_aco.rules.pheromone import choose, updated
from gpu_aco.rules.settings import settings_for

TAU = np.array([0.1, 0.2, 0.3, 0.4])
USED = np.array([0, 2])


@pytest.mark.parametrize(
    ("settings", "before_normalising"),
    [
        # Q = 0.6, ρ = 0.1: used terms get 0.9τ + (1 − 1/1.6)τ = 1.275τ.
        (settings_for("ant-miner-3"), [0.1275, 0.2, 0.3825, 0.4]),
        (settings_for("ant-miner-3", rho=0.5), [0.0875, 0.2, 0.2625, 0.4]),
        # N = 3: used terms get 1.6τ, and the others τ + 0.6τ/6 = 1.1τ.
        (settings_for("nonlinear"), [0.16, 0.22, 0.48, 0.44]),
        (settings_for(), [0.16, 0.22, 0.48, 0.44]),
        (settings_for("nonlinear", update="used-only"), [0.16, 0.2, 0.48, 0.4]),
    ],
)
def test_update(settings, before_normalising):
    expected = np.array(before_normalising) / sum(before_normalising)
    assert updated(TAU, USED, 0.6, 3, settings) == pytest.approx(expected, rel=1e-12)


def test_roulette_has_probability_phi_and_the_largest_is_taken_otherwise():
    chosen = choose(np.tile([1.0, 0.0, 6.0, 3.0], (100_000, 1)), 0.4, np.random.default_rng(1))
    assert np.bincount(chosen) / len(chosen) == pytest.approx([0.04, 0, 0.6 + 0.24, 0.12], abs=0.005)
    assert 1 not in chosen


def test_an_ant_with_no_term_left_chooses_none():
    assert choose(np.array([[0.0, 0.0], [0.0, 2.0]]), 1, np.random.default_rng(1)).tolist() == [-1, 1]


@pytest.mark.parametrize("preset", ["ant-miner-3", "nonlinear"])
def test_the_presets_have_the_papers_settings(preset):
    paper = dict(ants=10, min_cases=5, max_uncovered=10, convergence=10, iterations=100, rho=0.1, phi=0.4)
    assert vars(settings_for(preset)).items() >= (paper | {"update": preset}).items()
