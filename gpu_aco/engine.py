"""A method, a seed and the device that they run on."""

import secrets
from typing import Any

from gpu_aco import backends
from gpu_aco.algorithms import Algorithm
from gpu_aco.backends.device import Device
from gpu_aco.method import Method, check_options


class Engine:
    """The options are checked at once. The device opens at `start`, when the size of the job is known."""

    method: Method

    def __init__(
        self,
        seed: int | None = None,
        backend: str = "auto",
        threads: int | None = None,
        device: int | None = None,
        algorithm: str | Algorithm | None = None,
        **settings: Any,
    ) -> None:
        check_options(seed=seed, backend=backend, threads=threads, device=device)
        if algorithm is not None:
            Method.chosen(algorithm, settings, compiled=True)
        self.seed = secrets.randbits(32) if seed is None else int(seed)
        self.device: Device | None = None  # None for `numpy`
        self._where, self._how = (backend, threads, device), (algorithm, settings)

    @property
    def backend(self) -> str:
        return self.device.name if self.device else "numpy"

    def start(self, cities: int, seconds: float | None) -> None:
        backend, threads, index = self._where
        large = backends.repays_gpu(cities, seconds, threads)
        self.device, notice = backends.open_device(backend, threads, index, large)
        self.method = Method.chosen(*self._how, compiled=self.device is not None, notice=notice)

    def close(self) -> None:
        if self.device:
            self.device.close()
