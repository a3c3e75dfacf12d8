"""The model of an H100: its interpreter of PTX, its sampling, and the counts that it holds the kernels to."""

import ctypes
import platform
import re
import shutil
import sys
from collections import Counter
from unittest.mock import patch

import numpy as np
import pytest
from click.testing import CliRunner

from bench.points import loaded
from bench.span import h100
from bench.span.__main__ import main
from bench.span.compilers import Resources
from bench.span.model import estimate
from bench.span.recorder import History, Launch, Recorder, Sample
from bench.span.run import record
from bench.span.warp import (
    ALONE,
    COUNTS,
    CROWDED,
    DEPENDENT_LOADS,
    INSTRUCTIONS,
    LANES,
    SLOTS,
    Fault,
    compiled_kernels,
    decoded_kernels,
)
from gpu_aco import device, solve, solve_many
from gpu_aco.device import cuda
from gpu_aco.device.cpu import Cpu

pytestmark = pytest.mark.skipif(
    (sys.platform, platform.machine()) != ("linux", "x86_64") or not shutil.which("g++"),
    reason="needs g++ on Linux on x86-64",
)

# Of `SOLVE` on 3,000 uniform cities. Lower them when the kernels improve.
SOLVE = {"elite": 8, "iterations": 12, "seed": 1}
RECORDED = {"instructions": 110e6, "longest teams' instructions": 27e6, "dependent loads": 4.0e6}
# The modelled time of each kernel in an iteration of `WHOLE_TOURS` on 1,000 uniform cities.
WHOLE_TOURS = {"algorithm": "mmas", "local_search": "none", "ants": 20, "iterations": 6, "seed": 1}
RECORDED_MICROSECONDS = {"construct": 600, "measure": 14, "deposit": 18, "evaporate": 10}
TOLERANCE = 0.25  # for other versions of NVRTC and g++, and for a change that only alters the search's path

# Lane i follows i links of a list that starts at the array's first word, and writes where it ends up.
WALK = """
.visible .entry launch_walk(
.param .align 8 .b8 launch_walk_param_0[8]
)
{
    ld.param.u64 %rd1, [launch_walk_param_0];
    mov.u32 %r1, %tid.x;
    mov.u32 %r2, 0;
    mov.u32 %r3, 0;
$L_test:
    setp.eq.s32 %p1, %r3, %r1;
    @%p1 bra $L_done;
    mad.wide.u32 %rd2, %r2, 4, %rd1;
    ld.global.u32 %r2, [%rd2];
    add.s32 %r3, %r3, 1;
    bra.uni $L_test;
$L_done:
    mad.wide.u32 %rd3, %r1, 4, %rd1;
    st.global.u32 [%rd3+256], %r2;
    ret;
}
"""


@pytest.fixture(scope="module")
def kernels():
    pytest.importorskip("cuda.bindings.nvrtc", reason="needs one of the nvrtc, cuda12 and cuda13 extras")
    return compiled_kernels()


@pytest.fixture(scope="module")
def run(kernels):
    return record(Recorder(kernels), loaded("uniform:3000")[0], **SOLVE)


@pytest.fixture(scope="module")
def walk():
    return decoded_kernels(WALK, {"walk": Resources(32, 0, 0)})["walk"]


class Interpreter(Recorder):
    """Runs every team from its PTX, and none on the CPU."""

    def __init__(self, kernels):
        super().__init__(kernels)
        self.instructions = Counter()

    def launch(self, kernel, state, teams):
        problems = len(state) if isinstance(state, ctypes.Array) else 1
        every, arrays = dict.fromkeys(range(problems * teams), 0), list(self.arrays().items())
        counts = self.kernels[kernel].run(bytes(state), len(every), arrays, every, problems=problems)
        self.instructions[kernel] += counts[:, INSTRUCTIONS].sum()

    def solve(self, problem, solve=solve, **options):
        with patch.object(device, "open_device", return_value=(self, None)):
            return solve(problem, backend="cuda", **options)


def walked(walk, words):
    address = 1 << 40
    return walk.run(address.to_bytes(8, "little"), 1, [(address, words)], {0: 0})[0]


def test_lanes_that_leave_a_loop_in_turn_wait_for_the_last(walk):
    words = np.arange(2, 98, dtype=np.uint32)
    counts = walked(walk, words)
    assert words[64:].tolist() == list(range(0, 64, 2))
    assert counts[INSTRUCTIONS] == 4 + 2 * 32 + 4 * 31 + 3
    assert counts[DEPENDENT_LOADS] == 31
    alike = 4  # the three instructions that do not depend on the lane, and `ret`
    assert counts[LANES] == alike + 32 + 2 * sum(range(33)) + 4 * sum(range(32)) + 2 * 32


def test_a_write_past_an_array_is_a_fault(walk):
    with pytest.raises(Fault, match="team 0 of walk: an address outside its arrays"):
        walked(walk, np.arange(2, 97, dtype=np.uint32))


@pytest.mark.parametrize(
    ("teams", "heaviest", "cycles"),
    [(100, 1000, 1000), (4224 * 1000, 1, 1000 * 32 / h100.ISSUE_RATE[0])],
    ids=["by its longest team", "by what full multiprocessors issue"],
)
def test_a_launch_is_bounded(walk, teams, heaviest, cycles):
    rates, unit = np.zeros(COUNTS), 1e4
    rates[ALONE] = rates[CROWDED] = rates[SLOTS] = 1
    launch = Launch(teams, unit * (teams - 1 + heaviest), np.array([unit * heaviest]), np.zeros(1), 1, 0)
    seconds = estimate(walk, History([launch], [Sample(0, rates, rates)])).seconds
    assert seconds[0] * h100.HERTZ == pytest.approx(unit * cycles, rel=0.02)


@pytest.mark.parametrize(
    "options",
    [
        {"elite": 4, "iterations": 9},
        {"algorithm": "mmas", "ants": 3, "iterations": 2},
        {"algorithm": "acs", "ants": 3, "iterations": 2, "alpha": 2, "local_search": "none"},
    ],
)
def test_the_ptx_finds_the_cpus_tour(kernels, options):
    problem, _ = loaded("clustered:300")
    tour = Interpreter(kernels).solve(problem, seed=1, **options).tour
    assert tour.tolist() == solve(problem, backend="cpu", seed=1, **options).tour.tolist()


@pytest.fixture
def few_kernels(kernels, monkeypatch):
    """Leaves out the kernels that `solve_many` does not launch on points, which take long to compile."""
    with patch.object(Cpu, "launch", autospec=True, side_effect=Cpu.launch) as launch:
        solve_many(np.random.default_rng(0).random((3, 45, 2)), backend="cpu", seed=1)
    used = {call.args[1] for call in launch.call_args_list}
    source = re.sub(r"KERNEL\((\w+), \w+\)", lambda each: each[0] * (each[1] in used), cuda.source(True))
    monkeypatch.setattr(cuda, "source", lambda batches: source)


def test_the_ptx_for_batches_finds_the_cpus_tours(few_kernels):
    points, options = np.random.default_rng(0).random((3, 45, 2)), {"seed": 1, "iterations": 3}
    found = Interpreter(compiled_kernels(batches=True)).solve(points, solve_many, **options)
    expected = solve_many(points, backend="cpu", **options)
    assert [each.tour.tolist() for each in found] == [each.tour.tolist() for each in expected]


def test_the_command_gives_the_rate_of_solve_many(few_kernels):
    output = CliRunner().invoke(main, ["uniform:45", "--problems", "10"], catch_exceptions=False).output
    rates = re.search(r"Problems per second on an H100, modelled: (\S+).*\n.*time: (\S+)", output).groups()
    with_host, without = (float(rate.replace(",", "")) for rate in rates)
    assert output.startswith("10 problems: mean length 5.") and 0 < with_host < without


def test_a_sample_estimates_the_count_of_all_teams(kernels):
    problem, _ = loaded("uniform:500")
    (interpreter := Interpreter(kernels)).solve(problem, **SOLVE)
    estimates = record(Recorder(kernels), problem, **SOLVE).kernels.values()
    total = interpreter.instructions.total()
    error = sum(
        abs(each.counts[INSTRUCTIONS] - interpreter.instructions[each.kernel.name]) for each in estimates
    )
    assert error < 0.15 * total


def test_recording_repeats_and_leaves_the_solve_alone(kernels, run):
    problem, _ = loaded("uniform:3000")
    again = record(Recorder(kernels), problem, **SOLVE)
    assert again.kernel_seconds.tolist() == run.kernel_seconds.tolist()
    assert run.result.tour.tolist() == solve(problem, backend="cpu", **SOLVE).tour.tolist()


def test_the_counts_are_as_recorded(run):
    counts = sum(each.counts for each in run.kernels.values())
    found = {
        "instructions": counts[INSTRUCTIONS],
        "longest teams' instructions": sum(
            each.longest_counts[INSTRUCTIONS] for each in run.kernels.values()
        ),
        "dependent loads": counts[DEPENDENT_LOADS],
    }
    assert found == pytest.approx(RECORDED, rel=TOLERANCE)


def test_an_iteration_of_whole_tour_ants_is_as_recorded(kernels):
    run = record(Recorder(kernels), loaded("uniform:1000")[0], **WHOLE_TOURS)
    assert len(run.iteration_ends) == WHOLE_TOURS["iterations"]
    cost = run.cost(*run.iteration_ends[-2:])
    found = {name: 1e6 * cost.kernel_seconds[name][0] for name in RECORDED_MICROSECONDS}
    assert found == pytest.approx(RECORDED_MICROSECONDS, rel=TOLERANCE)
    assert cost.calls <= 8


def test_the_command_gives_the_rate_of_whole_tour_ants(kernels):
    arguments = "uniform:200", "--algorithm", "acs", "--ants", "10", "--iterations", "3"
    output = CliRunner().invoke(main, arguments, catch_exceptions=False).output
    rate = re.search(r"Tours per second on an H100, modelled: ([\d,]+)", output)[1].replace(",", "")
    milliseconds = re.search(r"an iteration of 10 ants takes ([\d.]+) ms: construct", output)[1]
    assert float(rate) == pytest.approx(1e4 / float(milliseconds), rel=0.01)


def test_the_command_calls_its_times_modelled_and_profiles_lines(kernels):
    arguments = "uniform:500", "--elite", "4", "--iterations", "4", "--profile", "*"
    output = CliRunner().invoke(main, arguments, catch_exceptions=False).output
    assert "Whole process on an H100, modelled: " in output
    assert "warp instructions per city, tour and generation" in output
    assert "distance.cuh:" in output


def test_a_gap_needs_a_known_length():
    result = CliRunner().invoke(main, ["clustered:50", "--gap", "1"])
    assert (result.exit_code, result.output) == (
        1,
        "Error: --gap needs a best known length, and clustered:50 has none\n",
    )
