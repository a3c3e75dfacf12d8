"""The peer comparison, driven through its command line against fake solvers."""

import json
import os
import sys

import pytest
from click.testing import CliRunner

pytest.importorskip("matplotlib")
if sys.platform != "linux":
    pytest.skip("the comparison needs Linux", allow_module_level=True)

from bench.peers import measure, plot, solvers
from bench.peers.__main__ import main
from bench.peers.process import Trace
from bench.peers.results import Instance, Results, Run, Sample
from bench.peers.table import markdown
from gpu_aco import load

CORE = min(os.sched_getaffinity(0))
# A 30 by 40 rectangle: 140 round the edge, 160 or 180 across the diagonals.
RECTANGLE = """NAME: box
COMMENT: a DIMENSION in a comment
TYPE: TSP
DIMENSION: 4
EDGE_WEIGHT_TYPE: EUC_2D
NODE_COORD_SECTION
1 0 0
2 30 0
3 30 40
4 0 40
EOF
"""
OURS = """echo '{"length": 1, "tour": [1, 2, 3, 4]}'"""
LINKERN_TOUR = r"printf '4 4\n0 1 30\n1 3 50\n3 2 30\n2 0 50\n' > tour"


@pytest.fixture
def box(tmp_path):
    path = tmp_path / "box.tsp"
    path.write_text(RECTANGLE)
    return path


@pytest.fixture
def fake(tmp_path):
    def write(name, script):
        path = tmp_path / name
        path.write_text(f"#!/bin/sh\n{script}\n")
        path.chmod(0o755)
        return str(path)

    return write


@pytest.fixture
def run_once(box, fake):
    return lambda solver, script, seconds=30: measure.measure(
        solver, fake("solver", script), box, load(box), [seconds], 1, CORE
    )


@pytest.fixture
def replay(box, monkeypatch):
    """Measures a solver that printed these timed lines and was then killed."""

    def measured(solver, lines, budgets, tour=""):
        def watch(command, folder, deadline, terminal):
            (folder / "tour").write_text(tour)
            return Trace(lines, "", deadline, 1.0, None)

        monkeypatch.setattr(measure, "watch", watch)
        run = measure.measure(solver, "unused", box, load(box), budgets, 1, CORE)
        return [(sample.seconds, sample.length, sample.checked) for sample in run.samples]

    return measured


def invoke(*arguments):
    return CliRunner().invoke(main, [str(argument) for argument in (*arguments, "--core", CORE)])


def test_a_comparison_is_measured_saved_and_redrawn(tmp_path, box, fake):
    (tmp_path / "best.csv").write_text("file,best_length\nbox.tsp,140\nother.tsp,\n")
    ours = fake("ours", f'echo "$@" $(grep Cpus_allowed_list /proc/self/status) >> {tmp_path}/calls; {OURS}')
    scripts = {
        "--linkern": f"echo '  7 Steps   Best: 160   0.01 seconds'; {LINKERN_TOUR}",
        "--lkh": r"echo '* 1: Cost = 180, Time'; printf 'TOUR_SECTION\n1\n3\n2\n4\n-1\n' > tour",
        "--ga-eax": r"""grep -q 'DIMENSION : 4' $5 && ! grep -q COMMENT $5 || exit 1
            echo '0: 180 190.5'; printf '4 160\n1 2 4 3\n' > tour_BestSol""",
        "--faco": "echo 'initial sol cost: 1.8e+02'; echo 'best sol cost: [9, 1.0s] 175 (0.00%)'",
    }
    peers = [word for flag, script in scripts.items() for word in (flag, fake(flag[2:], script))]
    options = ["--times", 40, "--seeds", 2, "--our-seeds", 1, "--best", tmp_path / "best.csv"]
    done = invoke(box, "--gpu-aco", ours, *peers, *options, "--out", tmp_path / "out")
    assert done.exit_code == 0, done.output

    assert (tmp_path / "calls").read_text().splitlines() == [
        f"solve {box} --time {seconds} --seed 1 --backend cpu --threads 1 --json Cpus_allowed_list: {CORE}"
        for seconds in (10.0, 20.0, 40.0)
    ]
    saved = tmp_path / "out" / "results.json"
    results = Results.load(saved)
    assert results.hardware["cpu"]
    assert [(run.solver, run.samples[0].length, run.samples[0].checked) for run in results.runs] == [
        *[("gpu-aco", 140, True)] * 3,
        *[("linkern", 160, True)] * 2,
        *[("LKH", 180, True)] * 2,
        ("GA-EAX", 160, True),
        *[("Focused ACO", 175, False)] * 2,
    ]
    assert "| Focused ACO | 40 s | 25.0000% † |" in done.stdout
    assert "| 40 s | linkern | 14.2857% in " in done.stdout
    assert "| 10 s (0.0000% in " in done.stdout

    again = invoke("--redraw", saved, "--only", "box", "--out", tmp_path / "again")
    assert again.stdout == done.stdout
    assert (tmp_path / "again" / "peers.png").read_bytes().startswith(b"\x89PNG")
    assert "no results for nope" in invoke("--redraw", saved, "--only", "nope", "--out", tmp_path).output
    assert "earlier comparison" in invoke(box, "--gpu-aco", ours, "--out", tmp_path / "out").output


def test_an_interrupted_comparison_keeps_its_runs(tmp_path, box, fake, monkeypatch):
    watch = measure.watch

    def interrupt_the_peer(command, folder, deadline, terminal):
        if terminal:
            raise KeyboardInterrupt
        return watch(command, folder, deadline, terminal=terminal)

    monkeypatch.setattr(measure, "watch", interrupt_the_peer)
    ours = fake("ours", OURS)
    assert invoke(box, "--gpu-aco", ours, "--lkh", ours, "--our-times", 30, "--out", tmp_path).exit_code == 1
    assert [run.solver for run in Results.load(tmp_path / "results.json").runs] == ["gpu-aco"]


def test_an_overrunning_peer_is_killed_and_its_half_line_ignored(run_once):
    run = run_once(solvers.LKH, "printf 'Cost = 1'; sleep 600", seconds=0.1)
    assert (run.samples[0].length, run.error) == (None, None)


@pytest.mark.parametrize(
    ("solver", "script", "error"),
    [
        (solvers.OURS, """echo '{"tour": [1, 2, 2, 4]}'""", "no valid tour"),
        (solvers.OURS, "echo 'out of memory' >&2; exit 3", "exit status 3: out of memory"),
        (solvers.LINKERN, "echo '1 Steps   Best: 150'", "no valid tour"),
        (solvers.LINKERN, f"echo '1 Steps   Best: 150'; {LINKERN_TOUR}", "150, but its tour measures 160"),
        (solvers.FOCUSED_ACO, "echo 'Unsupported edge weight type'", "Unsupported"),
    ],
)
def test_a_false_or_failed_result_is_named_and_not_counted(run_once, solver, script, error):
    run = run_once(solver, script)
    assert error in run.error
    assert run.samples[0].length in (None, 160)


def test_one_run_serves_every_budget(replay):
    lines = [(1.5, "Cost = 180, Time"), (2.5, "  2: Cost = 190, Time"), (4.0, "* 3: Cost = 160, Time")]
    samples = replay(solvers.LKH, lines, [1, 3, 10], tour="1 2 4 3")
    assert samples == [(1, None, False), (3, 180, False), (10, 160, True)]


@pytest.mark.parametrize("tour", ["1 2", "1 3 2 4"], ids=["half written", "earlier"])
def test_a_length_without_its_tour_is_self_reported(replay, tour):
    lines = [(0.5, "* 1: Cost = 180,"), (0.9, "Cost = 160,")]
    assert replay(solvers.LKH, lines, [1], tour) == [(1, 160, False)]


def test_a_peer_that_prints_once_a_second_is_read_at_its_next_line(replay):
    lines = [(0.2, "initial sol cost: 180"), (1.2, "best sol cost: [9, 1.0s] 160 (0.00%)")]
    assert replay(solvers.FOCUSED_ACO, lines, [1, 3]) == [(1.2, 160, False), (3, 160, False)]


def test_fast_tsp_takes_distances_beyond_its_limit(box):
    pytest.importorskip("fast_tsp")
    box.write_text(RECTANGLE.replace("30", "300000").replace("40", "400000"))
    run = measure.measure(solvers.FAST_TSP, sys.executable, box, load(box), [30], 1, CORE)
    assert run.samples[0].length == 1_400_000


def test_a_mean_needs_every_seed_and_an_unmatched_peer_is_shown(tmp_path):
    runs = [
        Run("box", "gpu-aco", 1, [Sample(1, 1, 110, True)]),
        Run("box", "LKH", 1, [Sample(1, 1, 100, True), Sample(3, 3, 100, True)], [(0.9, 100)]),
        Run("box", "LKH", 2, [Sample(1, 1, None, False), Sample(3, 3, 104, True)], [(2.0, 104)]),
    ]
    results = Results({"cpu": "a CPU"}, [Instance("box", 4, None)], runs)
    table = markdown(results)
    assert "against the shortest tour seen" in table
    assert "| LKH | 1 s | no tour yet in 1 of 2 |" in table
    assert "| 3 s | LKH | 2.0000% in 3.00 s | not by 1 s |" in table
    plot.draw(results, tmp_path / "plot.png")
    assert (tmp_path / "plot.png").stat().st_size


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--times", "0,1"], "positive"),
        (["--lkh", "no/such/program"], "not an executable"),
        (["--only", "box"], "--redraw"),
    ],
)
def test_bad_options_are_refused(tmp_path, box, fake, options, message):
    done = invoke(box, "--gpu-aco", fake("ours", OURS), *options, "--out", tmp_path)
    assert done.exit_code == 2
    assert message in done.output


def test_another_format_version_is_refused(tmp_path, fake):
    (tmp_path / "old.json").write_text(json.dumps({"format_version": 0}))
    done = invoke("--redraw", tmp_path / "old.json", "--gpu-aco", fake("ours", OURS), "--out", tmp_path)
    assert "format version 0" in done.output
