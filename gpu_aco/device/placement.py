"""The device that a job is on. It changes when a GPU has finished starting, proves slower, or fails.

One seed gives the same bytes on every device, so a job can move between any two launches.
"""

import atexit
import threading
import time
import weakref
from collections import defaultdict
from collections.abc import Callable

from gpu_aco.device.base import Device
from gpu_aco.device.contest import Contest
from gpu_aco.device.driver import NO_DRIVER, NO_GPU
from gpu_aco.errors import BackendError, DeviceFault, Unavailable

EXIT_SECONDS = 2.0  # the longest that the process waits, as it ends, for a GPU that is still starting


class Placement:
    def __init__(self, device: Device, open_cpu: Callable[[], Device] | None) -> None:
        """`open_cpu` gives the device to go on with after a fault; with None, a fault is an error."""
        self.device = device
        self.contest: Contest | None = None  # while there are two devices to choose from
        self._open_cpu = open_cpu
        self._devices: dict[str, Device] = {}
        self._notice: str | None = None
        self._compiling = False
        self._closed, self._lock = threading.Event(), threading.Lock()
        self._add(device)
        self.restart_clock()

    def restart_clock(self) -> None:
        self._seconds: defaultdict[str, float] = defaultdict(float)
        self._since = time.perf_counter()

    @property
    def backend(self) -> str:
        """The backend that has had the job for longest since the clock was restarted."""
        self._place(self.device)
        return max(self._seconds, key=self._seconds.__getitem__)

    @property
    def width(self) -> int:
        """The most teams that run at once on any device that the job may yet use."""
        return max(self.device.width, self.contest.rival.width if self.contest else 0)

    @property
    def notice(self) -> str | None:
        if self._compiling:
            return "not using the GPU yet: its kernels are being compiled, for later runs too"
        if self.contest and self.contest.gpu_lost and self.backend == "cpu":
            return "mostly not using the GPU: the cpu backend measured faster on this problem"
        return self._notice

    def expect(self, open_gpu: Callable[[], Device], batches: bool, delay: float) -> None:
        """Starts a GPU in the background, if the job is still on after `delay` seconds."""
        threading.Thread(target=self._start_gpu, args=(open_gpu, batches, delay), daemon=True).start()

    def record(self, kernel: str, seconds: float, teams: int, of_teams: int, steps: int, size: int) -> None:
        assert self.contest
        self.contest.record(kernel, seconds, teams, of_teams, steps, size)
        if self.contest.leader is not self.device:
            self._place(self.contest.leader)

    def rule_out(self, device: Device, error: BackendError) -> None:
        """Ends the contest, since one of its devices cannot take the job."""
        self.contest = None
        self._place(next(other for other in self._devices.values() if other is not device))
        if device.name == "cuda":
            self._notice = f"not using the GPU: {str(error).partition(';')[0]}"

    def fall_back(self, fault: DeviceFault) -> None:
        """Goes on with the CPU, or raises the fault."""
        if self._open_cpu is None:
            raise fault
        if "cpu" not in self._devices:
            try:
                self._add(self._open_cpu())
            except Unavailable:
                raise fault from None
        self.contest, self._notice = None, f"{fault}; the search went on with the cpu backend"
        self._place(self._devices["cpu"])

    def close(self) -> None:
        with self._lock:
            self._closed.set()
        for device in self._devices.values():
            device.placement = None
            device.close()

    def _add(self, device: Device) -> None:
        self._devices[device.name], device.placement = device, weakref.proxy(self)

    def _place(self, device: Device) -> None:
        now = time.perf_counter()
        self._seconds[self.device.name] += now - self._since
        self.device, self._since = device, now

    def _start_gpu(self, open_gpu: Callable[[], Device], batches: bool, delay: float) -> None:
        if self._closed.wait(delay):
            return
        try:
            gpu = _undisturbed_by_exit(open_gpu)
            self._compiling = True
            gpu.prepare(batches)
        except Unavailable as error:
            if error.reason not in (NO_DRIVER, NO_GPU):
                self._notice = f"not using the GPU: {error.reason}; {error.fix}"
        except Exception as error:  # the search does not need this thread, so it is a notice too
            self._notice = f"not using the GPU: {type(error).__name__}: {error}"
        else:
            with self._lock:
                if self._closed.is_set():
                    return gpu.close()
                self._add(gpu)
                self.contest = Contest(self.device, gpu)
        finally:
            self._compiling = False


def _undisturbed_by_exit(open_gpu: Callable[[], Device]) -> Device:
    """The driver must not be unloaded while a thread is inside it."""
    opened = threading.Event()
    atexit.register(opened.wait, EXIT_SECONDS)
    try:
        return open_gpu()
    finally:
        opened.set()
        atexit.unregister(opened.wait)
