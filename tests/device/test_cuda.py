"""The cuda backend, on a stand-in for CuPy and the driver."""

import os
import signal
import subprocess
import sys

import numpy as np
import pytest

import gpu_aco
from bench.gpu_check.cases import sanitizer_cases
from bench.gpu_check.outcome import outcome, solve_on
from bench.gpu_check.shapes import CONSTRAINED, SHAPES
from gpu_aco import device, resources
from gpu_aco.device import cuda
from gpu_aco.device.cpu import Cpu
from gpu_aco.device.cuda import Cuda
from gpu_aco.device.layout import whole_source
from gpu_aco.errors import DeviceFault, Unavailable

PROBLEM = SHAPES["EUC_2D"](300)
ON_GPU = {"backend": "cuda", "seed": 1}


def test_it_leaves_the_same_bytes_as_the_cpu(box):
    assert [case.name for case in sanitizer_cases() if outcome(case, Cuda()) != outcome(case, Cpu(1))] == []


def test_most_short_launches_are_not_waited_for(box):
    _, launcher = solve_on(Cuda(), PROBLEM, algorithm="acs", iterations=1)
    box.waits = 0
    for _ in range(160):
        launcher.launch("measure", 1)
    assert box.waits < 40


def test_a_job_compiles_one_module(box):
    problems = [SHAPES["EUC_2D"](cities) for cities in (30, 31, 1100)]
    found, expected = (
        gpu_aco.solve_many(problems, iterations=2, seed=1, backend=each) for each in ("cuda", "cpu")
    )
    assert [result.length for result in found] == [result.length for result in expected]
    assert box.loaded == [cuda.source(batches=True).encode()]


def test_only_the_chosen_gpu_gets_a_context(box):
    gpu_aco.solve(PROBLEM, device=1, iterations=2)
    assert (box.contexts, box.current) == ({1}, 1)


def test_a_thread_that_uses_another_gpu_still_does_afterwards(box):
    box.use()
    gpu_aco.solve(PROBLEM, device=1, iterations=2)
    assert box.launches and box.current == 0


def test_the_source_is_ascii_whatever_the_comments_hold(tmp_path):
    (tmp_path / "main.cu").write_text('#include "part.cuh"\nint b;  // η^β\n', encoding="utf-8")
    (tmp_path / "part.cuh").write_text("// τ ← ρ·τ\nint a;\n", encoding="utf-8")
    source = whole_source(tmp_path / "main.cu")
    assert source.isascii() and cuda.source().isascii()
    assert [line[:6] for line in source.splitlines() if line.startswith("int")] == ["int a;", "int b;"]


def test_an_unwritable_home_costs_only_the_cache(box, monkeypatch, tmp_path):
    (tmp_path / "file").touch()
    monkeypatch.setenv("HOME", str(tmp_path / "file" / "home"))
    monkeypatch.delenv("CUPY_CACHE_DIR")
    assert device.survey()[0] == ("cuda", True, "Stand-in", None)


@pytest.mark.parametrize(
    ("machine", "reason", "fix"),
    [
        ({"cuda_version": 11_040}, "driver is for CUDA 11", "update it to version 525"),
        ({"cuda_version": 12_040}, "driver for CUDA 12", '".[cuda12]"`, or update the driver to version 580'),
        (
            {"capability": (7, 0)},
            "CUDA 13 does not support",
            'cupy-cuda13x` and reinstall with `pip install ".[cuda12]',
        ),
        ({"capability": (6, 1)}, "compute capability 6.1", "newer GPU"),
        ({"init_status": 803}, "error 803", "reboot"),
        ({"init_status": 100}, "no NVIDIA GPU is visible", "CUDA_VISIBLE_DEVICES"),
    ],
)
def test_the_advice_suits_the_driver_and_the_gpu(box, machine, reason, fix):
    vars(box).update(machine)
    status = device.survey()[0]
    assert not status.works and reason in status.detail and fix in status.fix
    assert not box.contexts


def test_a_missing_nvrtc_is_named(box, monkeypatch, tmp_path):
    monkeypatch.setenv("CUPY_CACHE_DIR", str(tmp_path))
    monkeypatch.setenv("STAND_IN_NO_NVRTC", "1")
    with pytest.raises(Unavailable, match=r"NVRTC failed \(Failure finding .*cuda13"):
        gpu_aco.solve(PROBLEM, **ON_GPU)


@pytest.mark.parametrize("algorithm", ["hybrid", "mmas"])
@pytest.mark.parametrize(
    ("trouble", "said"), [("faults_at", "cudaErrorIllegalAddress"), ("hangs_at", "has not returned")]
)
def test_after_a_fault_the_cpu_goes_on_from_the_best_tour(box, monkeypatch, algorithm, trouble, said):
    monkeypatch.setattr(Cuda, "hung_seconds", 0.01)
    seen = []

    def watch(progress):
        seen.append(progress)
        if progress.iterations == 5 and not getattr(box, trouble):
            setattr(box, trouble, box.launches + 1)

    result = gpu_aco.solve(PROBLEM, algorithm=algorithm, iterations=12, progress=watch, **ON_GPU)
    lengths = [progress.length for progress in seen]
    assert lengths == sorted(lengths, reverse=True) and result.length == lengths[-1]
    assert (seen[0].backend, seen[-1].backend, result.iterations) == ("cuda", "cpu", 12)
    assert said in result.notice and "went on with the cpu" in result.notice
    with pytest.raises(Unavailable, match="new process"):
        Cuda()


@pytest.mark.parametrize("problem", [PROBLEM, SHAPES["EXPLICIT"](40), CONSTRAINED["asymmetric"](30)])
def test_no_launch_is_too_early_for_a_fault(box, problem):
    for launch in range(1, 12):
        cuda._faults.clear()
        box.faults_at = box.launches + launch
        result = gpu_aco.solve(problem, iterations=6, **ON_GPU)
        assert "went on with the cpu" in result.notice and result.length == problem.tour_length(result.tour)


def test_a_gpu_that_runs_out_of_memory_hands_over_and_stays_usable(box):
    box.allocations_left = 12
    assert "out of memory" in gpu_aco.solve(PROBLEM, iterations=3, **ON_GPU).notice
    box.allocations_left = float("inf")
    assert gpu_aco.solve(PROBLEM, iterations=3, **ON_GPU).notice is None


@pytest.mark.parametrize("call", ["trails", "branching_factor", "add", "run"])
def test_a_solver_whose_gpu_failed_between_runs_goes_on(box, call):
    with gpu_aco.Solver(PROBLEM, algorithm="mmas", **ON_GPU) as solver:
        first = solver.run(iterations=3)
        cuda._faults[0] = "GPU 0 failed: it has fallen off the bus"
        calls = {"add": lambda: solver.add(PROBLEM.numbers[:1]), "run": lambda: None}
        calls.get(call, getattr(solver, call))()
        second = solver.run(iterations=3)
    assert second.length <= first.length and "off the bus" in second.notice


def test_a_fault_that_progress_runs_into_does_not_end_the_search(box):
    with gpu_aco.Solver(PROBLEM, **ON_GPU) as solver:

        def plot(progress):
            if progress.iterations == 3:
                cuda._faults[0] = "GPU 0 failed"
                solver.trails()

        assert solver.run(iterations=8, progress=plot).iterations == 8


def test_solve_many_does_a_batch_over_on_the_cpu(box):
    points, box.faults_at = np.random.default_rng(1).random((5, 50, 2)), 9
    found, expected = (
        gpu_aco.solve_many(points, iterations=4, seed=1, backend=each) for each in ("cuda", "cpu")
    )
    assert [(result.length, result.backend) for result in found] == [
        (each.length, "cpu") for each in expected
    ]
    assert "went on with the cpu" in found[0].notice


def test_a_fault_is_an_error_if_so_asked(box):
    box.faults_at = 9
    with pytest.raises(DeviceFault, match="GPU 0 failed: cudaErrorIllegalAddress"):
        gpu_aco.solve(PROBLEM, iterations=6, fall_back=False, **ON_GPU)


HANGING_COMMAND = """
import ctypes, os, signal, sys, nvidia_box
from cupy import cuda
from gpu_aco.cli import main
from gpu_aco.device.cuda import Cuda

ctypes.CDLL, box, Cuda.hung_seconds = nvidia_box.open_library, nvidia_box.box, 0.1
number = int(sys.argv.pop())

def query(stream):
    if callable(signal.getsignal(signal.SIGTERM)):  # the command has a tour to deliver
        box.hangs_at = box.launches + 1
    if stream.status:
        os.kill(os.getpid(), number)
    return stream.query()

cuda.runtime.streamQuery = query
main()
"""


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_during_a_hung_kernel_ends_the_command_with_its_tour(box, tmp_path, number):
    file, tour = resources.folder("instances") / "board12000.tsp", tmp_path / "best.tour"
    arguments = "solve", file, "--backend", "cuda", "--time", "3600", "-o", tour, str(int(number))
    done = subprocess.run(
        [sys.executable, "-c", HANGING_COMMAND, *arguments],
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
        capture_output=True,
        text=True,
        timeout=600,
    )
    assert done.returncode == 0 and "has not returned" in done.stderr
    assert "DIMENSION : 12000" in tour.read_text()
