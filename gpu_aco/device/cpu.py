"""The `cpu` backend: the kernels as compiled when the package was built, on a pool of threads."""

import ctypes
import os
import platform
import time
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from gpu_aco import memory, resources
from gpu_aco.device.base import Buffer, Device
from gpu_aco.device.crew import Crew
from gpu_aco.device.layout import KERNELS
from gpu_aco.errors import BackendError, Unavailable

LEAST_SECONDS_PER_THREAD = 10e-6  # several times what it costs to hand work to a waiting thread
_Queue = ctypes.c_int * 2  # the next team, and how many a thread takes at a time


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def host_library() -> Path:
    library = resources.installed("host.bin")
    if library is None:
        raise Unavailable(
            "cpu",
            "the package was built without a C++ compiler",
            "install g++ or clang++, then reinstall gpu-aco",
        )
    built_from = library.parent / "kernels"
    for source in [*KERNELS.rglob("*.cuh"), KERNELS / "host.cpp"]:
        built = built_from / source.relative_to(KERNELS)
        if not built.exists() or built.read_bytes() != source.read_bytes():
            raise BackendError(
                f"{source} has changed since the cpu backend was built; run `make` to rebuild it"
            )
    return library


class Cpu(Device):
    name = "cpu"

    def __init__(self, threads: int | None = None, library: Path | None = None) -> None:
        self.width = threads or usable_cores()
        self.hardware = f"{self.width} {platform.machine()} thread{'s' * (self.width > 1)}"
        self._library = ctypes.CDLL(str(library or host_library()))
        # The tests' builds of the kernels have entry points only, and run on one thread.
        shared = self.width > 1 and hasattr(self._library, "crew_launch")
        self._crew = Crew(self._library, self.width - 1) if shared else None
        self._team_seconds: dict[str, float] = {}

    @property
    def concurrency(self) -> int:
        return min(self.width, usable_cores())

    def zeros(self, shape: tuple[int, ...], dtype: DTypeLike) -> Buffer:
        return np.zeros(shape, dtype)

    def write(self, buffer: Buffer, values: NDArray[Any]) -> None:
        buffer[...] = values

    def constant(self, values: NDArray[Any], dtype: DTypeLike) -> Buffer:
        return np.ascontiguousarray(values, dtype)

    def read(self, buffer: Buffer) -> NDArray[Any]:
        return np.array(buffer)

    def address(self, buffer: Buffer) -> int:
        return int(buffer.ctypes.data)

    def free_bytes(self) -> int:
        return memory.free_bytes()

    def launch(self, kernel: str, state: Any, teams: int) -> None:
        entry = getattr(self._library, f"launch_{kernel}")
        problems = len(state) if isinstance(state, ctypes.Array) else 1
        jobs = problems * teams
        if self._crew is None or jobs < 2:
            entry(ctypes.byref(state), problems, teams, _Queue(0, max(jobs, 1)))
            return
        work = jobs * self._team_seconds.get(kernel, 1.0)
        threads = min(self.width, jobs, 1 + int(work / LEAST_SECONDS_PER_THREAD))
        began = time.perf_counter()
        self._crew.launch(entry, ctypes.byref(state), problems, teams, threads - 1)
        self._team_seconds[kernel] = (time.perf_counter() - began) * threads / jobs

    def close(self) -> None:
        if self._crew:
            self._crew.close()
