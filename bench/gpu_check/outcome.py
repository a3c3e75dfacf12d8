"""Runs a case on a given device, and records enough to tell whether two devices did the same."""

import hashlib
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any
from unittest.mock import patch

from numpy.typing import NDArray

from bench.gpu_check.cases import Case
from gpu_aco import Problem, Result, backends, many, search, solve
from gpu_aco.backends.device import Device
from gpu_aco.backends.fleet import Fleet
from gpu_aco.backends.layout import CONSTANTS, KERNELS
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


def solve_on(device: Device, problem: Problem, *company: Problem, **options: Any) -> tuple[Result, Machine]:
    """`solve` on this device, or `solve_many` with company. Closes it, and returns the machine too."""
    machines: list[Machine] = []

    def keeping(kind: Callable[..., Machine]) -> Callable[..., Machine]:
        def kept(*arguments: Any) -> Machine:
            machines.append(kind(*arguments))
            return machines[-1]

        return kept

    with (
        patch.object(backends, "open_device", return_value=(device, None)),
        patch.object(search, "Machine", keeping(Machine)),
        patch.object(many, "Fleet", keeping(Fleet)),
        patch.object(search.Search, "close"),
    ):
        options["seed"] = SEED
        result = many.solve_many([problem, *company], **options)[0] if company else solve(problem, **options)
    if not machines:
        raise ValueError(f"{problem.name} is too small for any kernel to run")
    return result, machines[-1]


def tallies(machine: Machine) -> dict[str, int]:
    """What the ants of the last colony did."""
    totals = machine.read("tallies").sum(axis=0)
    names = "FOLLOWED", "SCOUTED", "OUTGROWN", "COMMITTED"
    return {name.lower(): int(totals[CONSTANTS[name]]) for name in names}


def outcome(case: Case, device: Device) -> Outcome:
    options = {"algorithm": case.algorithm, "iterations": case.iterations, **case.settings}
    result, machine = solve_on(device, case.problem(), *(make() for make in case.company), **options)
    arrays = {"tour": result.tour} | {
        name: machine.read(name) for name in COMPARED_ARRAYS if name in machine.arrays
    }
    return Outcome(
        result.length, {name: _digest(array) for name, array in arrays.items()}, sorted(machine.seconds)
    )


def _digest(array: NDArray[Any]) -> str:
    return hashlib.sha256(array.tobytes()).hexdigest()[:16]
