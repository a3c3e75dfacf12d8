import json
import math

import numpy as np
import pytest
from click.testing import CliRunner
from scipy import stats

from bench.paper import __main__ as command
from bench.paper.intervals import change_percent, mean
from bench.paper.record import Case, Outcome
from bench.paper.tables import markdown
from gpu_aco import load

BEFORE = [10.0, 12, 11, 15]


def test_intervals_are_students():
    low, high = stats.ttest_1samp(BEFORE, 0).confidence_interval()
    assert mean(BEFORE) == pytest.approx((12, (high - low) / 2))


@pytest.mark.parametrize("ratio", [0.5, 4])
def test_the_interval_of_a_change_holds_the_truth_19_times_in_20(ratio):
    samples = np.random.default_rng(0).normal(10, 2, (600, 2, 30))
    changes = [change_percent(before.tolist(), (ratio * after).tolist()) for before, after in samples]
    assert 0.92 < np.mean([abs(centre - 100 * (ratio - 1)) <= margin for centre, margin in changes]) < 0.98


def test_intervals_of_too_little_data():
    assert (mean([3]), mean([3, 3])) == ((3, math.inf), (3, 0))
    assert change_percent([0, 0], [1, 2]) is change_percent([], [1]) is None


def test_gains_point_the_way_that_the_paper_counts_them():
    runs = {
        "acs-nn": [(16000, 10, 1, 2), (16002, 10, 3, 2)],
        "nonlinear": [(15840, 20, 1, 3), (15842, 20, 3, 3)],
    }
    text = markdown(
        {
            Case("d198", "none", algorithm, seed): Outcome(*figures, 50, {})
            for algorithm, both in runs.items()
            for seed, figures in enumerate(both)
        }
    )
    assert "| d198 | `nonlinear` | 2 | 16258 | 15840 | 16656 | 15841 ± 13 | 5.55% | 0.39% |" in text
    assert "| d198 | `nonlinear` | – | – | 1 | 60 | 20 | 2.0 | 3.00 | 0 |" in text
    assert (
        "| 50.0 ± 0.0 ✓ (7.2) | 1.0 (0.5) | 1.0 ± 0.0 ✓ | -100.0 ± 0.0 ✗ (0.9) | 0.0 ± 304.2 (13.7) |" in text
    )


@pytest.fixture
def paper(tmp_path):
    def run(*arguments):
        usual = [tmp_path, "--instances", "d198", "--seconds", 0.02, "--out", tmp_path / "runs.json"]
        return CliRunner().invoke(command.main, [*map(str, [*usual, *arguments])])

    return run


def test_a_comparison_resumes_under_the_same_conditions_only(paper, cases, tmp_path, monkeypatch):
    def saved():
        return json.loads((tmp_path / "runs.json").read_text())["runs"]

    monkeypatch.setattr(command, "_load", lambda *_: load(cases / "euc_2d.tsp"))
    assert paper("--runs", 1, "--daemon-runs", 0, "--rho2", 0.3).exit_code == 0
    first = saved()
    done = paper("--runs", 2, "--daemon-runs", 1, "--rho2", 0.3)
    assert (len(first), len(saved()), saved()[:2], len(done.stderr.splitlines())) == (2, 6, first, 4)
    assert (
        first[1]["outcome"]["settings"].items() >= {"rho2": 0.3, "ants": 25, "local_search": "none"}.items()
    )
    assert "### No local search" in done.stdout and "### With 3-opt" in done.stdout

    refused = paper("--runs", 3)
    assert (refused.exit_code, "other settings" in refused.stderr, len(saved())) == (2, True, 6)
    (tmp_path / "runs.json").write_text("[]")
    assert "not a record" in paper().stderr


def test_another_instance_under_the_papers_name_is_refused(paper, cases, tmp_path):
    (tmp_path / "d198.tsp").write_bytes((cases / "euc_2d.tsp").read_bytes())
    refused = paper()
    assert (refused.exit_code, "is not TSPLIB's instance" in refused.stderr) == (2, True)
