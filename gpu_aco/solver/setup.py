"""What a caller's options come to: a method, a seed and the device that they run on."""

import os
from collections.abc import Callable
from typing import Any

import numpy as np

from gpu_aco import device as devices
from gpu_aco.algorithms import Algorithm
from gpu_aco.algorithms.method import Method
from gpu_aco.device.base import Device
from gpu_aco.device.cpu import Cpu
from gpu_aco.device.placement import Placement
from gpu_aco.errors import DeviceFault, InputError
from gpu_aco.hybrid.method import HybridMethod
from gpu_aco.settings import check_options


def method_for(algorithm: str | Algorithm | None, given: dict[str, Any], compiled: bool = True) -> Method:
    """`compiled` says whether the backend has the kernels."""
    if algorithm is None:
        algorithm = "hybrid" if compiled else "nonlinear"
    if algorithm == HybridMethod.name:
        method: Method = HybridMethod(given)
    else:
        from gpu_aco.classic.method import WholeTourMethod  # the default path imports only what it needs

        method = WholeTourMethod(algorithm, given)
    if method.needs_kernels and not compiled:
        raise InputError(f"{method.name} needs the cpu or cuda backend; numpy runs the whole-tour algorithms")
    return method


class Setup:
    """The options are checked at once. The device opens at `start`, when the size of the job is known."""

    method: Method

    def __init__(
        self,
        seed: int | None = None,
        backend: str = "auto",
        threads: int | None = None,
        device: int | None = None,
        algorithm: str | Algorithm | None = None,
        fall_back: bool = True,
        bound: bool = False,
        candidate_edges: Any = None,
        **settings: Any,
    ) -> None:
        check_options(seed=seed, backend=backend, threads=threads, device=device)
        if algorithm is not None:
            method_for(algorithm, settings)
        self.seed = int.from_bytes(os.urandom(4)) if seed is None else int(seed)
        self.placement: Placement | None = None  # None for `numpy`
        self._notice: str | None = None
        self._where, self._algorithm, self._settings = (backend, threads, device), algorithm, settings
        self._falls_back = fall_back
        if not isinstance(bound, bool | np.bool_):
            raise InputError(f"bound must be True or False, not {bound!r}")
        self.bound, self.candidate_edges = bool(bound), candidate_edges

    @property
    def device(self) -> Device | None:
        """The one that the job is on now."""
        return self.placement.device if self.placement else None

    @property
    def backend(self) -> str:
        """The one that the job has mostly been on since `restart_clock`."""
        return self.placement.backend if self.placement else "numpy"

    @property
    def notice(self) -> str | None:
        """Why the method, or its backend, is not the first choice."""
        return self.placement.notice if self.placement else self._notice

    def start(self, cities: int, seconds: float | None, small_problems: bool = False) -> None:
        """`small_problems` says that there are some which could share launches."""
        backend, threads, index = self._where
        batches = small_problems and (
            self._algorithm is None or method_for(self._algorithm, self._settings).takes_batches
        )
        device, self._notice = devices.open_device(backend, threads, index, batches)
        self.method = method_for(self._algorithm, self._settings, compiled=device is not None)
        if self.candidate_edges is not None and not self.method.takes_candidate_edges:
            raise InputError(f"candidate_edges apply only to the algorithm hybrid, not to {self.method.name}")
        if device is None:
            if self._notice and self._algorithm is None:
                self._notice = f"running {self.method.name} instead of hybrid, {self._notice}"
            return
        self.placement = Placement(device, (lambda: Cpu(threads)) if self._falls_back else None)
        if backend == "auto" and device.name == "cpu" and devices.repays_gpu(cities, seconds, threads):
            devices.expect_gpu(self.placement, cities, threads, batches)

    def restart_clock(self) -> None:
        if self.placement:
            self.placement.restart_clock()

    def fall_back(self, fault: DeviceFault) -> None:
        """Goes on with the CPU, or raises the fault."""
        assert self.placement
        self.placement.fall_back(fault)

    def retried[Outcome](self, job: Callable[[], Outcome]) -> Outcome:
        """Does the job, and does it over on the CPU if the GPU fails."""
        try:
            return job()
        except DeviceFault as fault:
            self.fall_back(fault)
        return job()

    def close(self) -> None:
        if self.placement:
            self.placement.close()
