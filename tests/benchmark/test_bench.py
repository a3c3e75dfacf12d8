import csv
import json
import sys
from dataclasses import asdict, replace

import numpy as np
import pytest

from gpu_aco import Problem, solve
from gpu_aco.benchmark import hardware, plot, reports
from gpu_aco.benchmark.summary import rows
from gpu_aco.benchmark.trials import Comparison, Contest, Trial, compare, run_trial
from gpu_aco.cli.app import run
from gpu_aco.errors import Unavailable
from gpu_aco.result import Improvement

SQUARE = Problem.from_points([(0, 0), (30, 0), (30, 40), (0, 40)], name="=1+1 $\\x$\x1b")
vars(SQUARE)["best_known"] = 100
QUICK = "--runs", 2, "--time", 0.05


def trial(rate, *history):
    steps = tuple(Improvement(*step) for step in history)
    result = solve(SQUARE, algorithm="as", backend="numpy", iterations=1)
    length = steps[-1].length
    facts = {"length": length, "gap_percent": length - 100, "seconds": 10, "branching_factor": length / 50}
    return Trial(replace(result, history=steps, **facts), rate)


@pytest.fixture(scope="module")
def comparison():
    trials = {
        "cuda": [
            trial(9000, (0.5, 0, 150), (1, 4, 110), (3, 30, 102)),
            trial(7000, (0.3, 0, 140), (2, 10, 106)),
        ],
        "cpu": [trial(500, (0.1, 0, 150), (4, 2, 112)), trial(300, (0.1, 0, 140), (8, 6, 108))],
        "numpy": [trial(None, (2, 0, 150))],
    }
    backends = [hardware.Backend(name, f"a {name}", 1.5) for name in trials]
    return Comparison(backends, [Contest(SQUARE, "as", trials)], 10, [])


def test_a_given_gap_is_timed_only_where_every_run_reached_it(comparison):
    found = rows(comparison.contests[0]._replace(gap_percent=11))
    assert [row.common_seconds for row in found] == [1.5, None, None]


def test_an_interrupted_comparison_keeps_its_whole_turns():
    def announce(line):
        if line.endswith("numpy, run 3 of 5"):
            raise KeyboardInterrupt

    found = compare([SQUARE], ["as", "acs"], ["cpu", "numpy"], 5, 0.01, seed=1, announce=announce)
    assert [[len(done) for done in contest.trials.values()] for contest in found.contests] == [[2, 2]]


@pytest.fixture
def bench(monkeypatch, capsys):
    """Runs the command as on a machine with no GPU; gives its status, output and errors."""
    opener = hardware.open_device

    def no_gpu(name, *rest):
        if name == "cuda":
            raise Unavailable("cuda", "no GPU", "fit one")
        return opener(name, *rest)

    def command(*arguments):
        monkeypatch.setattr(sys, "argv", ["gpu-aco", "bench", *map(str, arguments)])
        return run(0.0), *capsys.readouterr()

    monkeypatch.setattr(hardware, "open_device", no_gpu)
    monkeypatch.setattr("os.dup2", lambda *_: None)  # the command silences stdout after a file error
    return command


def test_the_figures_of_a_contest(comparison):
    cuda, cpu, numpy = map(asdict, rows(comparison.contests[0]))
    expected = {"best": 108, "mean": 110, "deviation": 8**0.5, "error": 8, "gap_percent": 10}
    expected |= {"best_iteration": 4, "best_seconds": 6, "branching_factor": 2.2, "tours_per_second": 400}
    expected |= {"common_length": 150, "common_gap_percent": 50, "common_seconds": 0.1}
    expected |= {"cuda_speed_up_tours": 20, "cuda_speed_up_time": 6 / 1.5}
    assert {name: cpu[name] for name in expected} == pytest.approx(expected)
    assert (numpy["deviation"], numpy["cuda_speed_up_tours"], numpy["cuda_speed_up_time"]) == (None, None, 5)
    assert cuda["cuda_speed_up_time"] is None


def test_the_table_names_the_hardware_and_keeps_compiling_apart(comparison):
    lines = [" ".join(line.split()) for line in reports.table(comparison).splitlines()]
    assert lines[0] == "cuda a cuda; 1.50 s to start and compile, not counted"
    assert {"cuda speed-up, tours - 20.00x -", "time to a gap of 50.000% 0.400 s 0.100 s 2.000 s"} < {*lines}


def test_a_name_stays_text(comparison, tmp_path):
    assert next(csv.DictReader(reports.to_csv(comparison).splitlines()))["instance"] == "'=1+1 $\\x$"
    assert "\x1b" not in reports.table(comparison)
    pytest.importorskip("matplotlib")
    plot.draw(comparison, str(tmp_path / "plot.svg"))
    assert "=1+1 $\\x$" in (tmp_path / "plot.svg").read_text()


def test_the_curve_is_the_mean_of_the_best_so_far(comparison):
    curve = plot.mean_curve(comparison.contests[0].trials["cuda"])
    assert np.array(curve).tolist() == [[0.5, 1, 2, 3, 10], [145, 125, 108, 104, 104]]


def test_the_rate_counts_whole_iterations_after_the_starting_tour():
    result, rate = run_trial(SQUARE, algorithm="acs", backend="numpy", iterations=3, ants=7)
    assert 3 * 7 / rate <= result.seconds - result.history[0].seconds
    assert run_trial(SQUARE, algorithm="acs", backend="numpy", time=0).tours_per_second is None


def test_by_default_it_compares_what_works_here(bench, cases, tmp_path):
    status, out, err = bench(
        cases / "euc_2d.tsp", *QUICK, "--json", "--csv", tmp_path / "all.csv", "--ants", 3
    )
    report = json.loads(out)
    assert (status, "no GPU" in err, "hybrid does not run on the numpy" in err) == (0, True, True)
    assert [backend["name"] for backend in report["backends"]] == ["cpu", "numpy"]
    combinations = [(row["algorithm"], row["backend"]) for row in report["results"]]
    assert combinations == [("hybrid", "cpu"), ("nonlinear", "cpu"), ("nonlinear", "numpy")]
    assert report["results"][0]["tours_per_second"] is None
    assert [(run["seed"], run["settings"]["ants"]) for run in report["results"][2]["trials"]] == [
        (1, 3),
        (2, 3),
    ]
    saved = csv.DictReader((tmp_path / "all.csv").read_text().splitlines())
    assert [int(row["best"]) for row in saved] == [row["best"] for row in report["results"]]


def test_a_table_and_a_plot_of_several_files(bench, cases, tmp_path):
    pytest.importorskip("matplotlib")
    files, picture = [cases / "n1.tsp", cases / "unit_square.tsp"], tmp_path / "plot.png"
    status, out, err = bench(
        *files, *QUICK, "--algorithms", "as,mmas", "--backends", "cpu", "--plot", picture
    )
    assert (status, err, out.count("2 runs of 0.05 s")) == (0, "", 4)
    assert picture.read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("absent.tsp", "absent.tsp"),
        ("--backends cpu,tpu", "'tpu' is not one of"),
        ("--backends cuda", "no GPU"),
        ("--device 0", "no GPU"),
        ("--backends cpu --device 0", "only to the cuda"),
        ("--backends numpy --algorithms hybrid", "nothing to compare"),
        ("--algorithms as,mmas --q0 0.5", "q0 does not apply"),
        ("--algorithms hybrid,mmas --rho 2", "from 0 to 1"),
        ("--runs 0", "--runs"),
        ("--time nan", "time must be"),
        ("--csv absent/figures.csv", "cannot be written"),
        ("--csv problem.tsp", "input file"),
        ("--plot figure.doc", ".png"),
        ("--plot figure.png", "[plot]"),
    ],
)
def test_bad_input_is_refused_before_any_run(bench, cases, tmp_path, monkeypatch, arguments, cause):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    (tmp_path / "problem.tsp").write_bytes((cases / "euc_2d.tsp").read_bytes())
    status, out, err = bench("problem.tsp", "--time", 3600, *arguments.split())
    assert (status, out, len(err.splitlines()), cause in err) == (2, "", 1, True), err
