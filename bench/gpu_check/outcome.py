"""Runs a case on a given device, and records enough to tell whether two devices did the same."""

import hashlib
import re
from dataclasses import dataclass
from typing import Any
from unittest.mock import patch

from numpy.typing import NDArray

from bench.gpu_check.cases import Case
from gpu_aco import Problem, Result, backends, solver
from gpu_aco.backends.device import Device
from gpu_aco.backends.layout import KERNELS
from gpu_aco.backends.machine import Machine

SEED = 7
# The best tour alone would hide a fault in an ant that lost, or one that the daemon repaired.
COMPARED_ARRAYS = ("order", "length", "pheromone")


@dataclass(frozen=True)
class Outcome:
    length: float
    digests: dict[str, str]  # of the tour, and of what the run left on the device
    launched: list[str]


def kernel_names() -> set[str]:
    return set(re.findall(r"\bKERNEL\((\w+),", (KERNELS / "kernels.cuh").read_text(encoding="utf-8")))


def solve_on(device: Device, problem: Problem, **options: Any) -> tuple[Result, Machine]:
    """`gpu_aco.solve` on this device, which it closes; and the machine that it left behind."""
    machines = []

    def kept(*arguments: Any) -> Machine:
        machines.append(Machine(*arguments))
        return machines[-1]

    with (
        patch.object(backends, "open_device", return_value=(device, None)),
        patch.object(solver, "Machine", kept),
    ):
        result = solver.solve(problem, seed=SEED, **options)
    if not machines:
        raise ValueError(f"{problem.name} is too small for any kernel to run")
    return result, machines[-1]


def outcome(case: Case, device: Device) -> Outcome:
    options = {"algorithm": case.algorithm, "iterations": case.iterations, **case.settings}
    result, machine = solve_on(device, case.problem(), **options)
    arrays = {"tour": result.tour} | {
        name: machine.read(name) for name in COMPARED_ARRAYS if name in machine.arrays
    }
    return Outcome(
        result.length, {name: _digest(array) for name, array in arrays.items()}, sorted(machine.seconds)
    )


def _digest(array: NDArray[Any]) -> str:
    return hashlib.sha256(array.tobytes()).hexdigest()[:16]
