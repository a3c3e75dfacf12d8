"""One problem loaded on one device: the kernels' state, its arrays, and launches of bounded duration."""

import math
import time
from collections import defaultdict
from collections.abc import Generator, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, overload

import numpy as np
from numpy.typing import NDArray

from gpu_aco import memory
from gpu_aco.device.base import Buffer, Device
from gpu_aco.device.layout import CONSTANTS, ELEMENTS, STRUCTS, pointers
from gpu_aco.errors import BackendError, DeviceFault

if TYPE_CHECKING:
    from gpu_aco.preprocess.graph import Graph

LAUNCH_SECONDS = 0.04  # what one launch aims to take, so that a time limit or Ctrl-C is noticed soon
# Waiting for a GPU leaves it idle for some microseconds, so few launches shorter than this are timed.
SHORT_SECONDS, UNTIMED_LAUNCHES = 0.002, 15
FIRST_STEPS = 4096  # the steps that the first launch of a sweep takes

Work = Iterator[None]  # yields wherever the run may stop


@dataclass(slots=True)
class _Pace:
    """What a kernel's last timed launch says about its next."""

    teams: int = 0  # the most that the next launch may take
    steps: int = FIRST_STEPS
    wave_seconds: float = math.inf  # the time of a wave: as many teams as the device runs at once
    untimed: int = 0  # launches since the last timed one


class Launcher:
    """Holds a problem's arrays on a device, and launches kernels on them.

    Any launch or `require` may move the job to another device (see `Placement`), which replaces `device` and
    the buffers in `arrays`.
    """

    problems = 1  # the number of problems that a launch covers

    def __init__(self, device: Device, graph: "Graph | None" = None, seed: int = 0) -> None:
        self.device = device
        self.state: Any = STRUCTS["State"](seed=seed)
        self.arrays: dict[str, Buffer] = {}  # by field name; the state holds only their addresses
        self.seconds: dict[str, float] = {}  # spent in each kernel; for an untimed launch, as expected
        self._bytes = 0  # the total size of the arrays
        self._paces: defaultdict[str, _Pace] = defaultdict(_Pace)
        if graph:
            self._load(graph)

    def _load(self, graph: "Graph") -> None:
        self.graph, self.cities = graph, graph.cities
        self.leaves = math.ceil(graph.cities / CONSTANTS["LEAF"])
        self.blocks = math.ceil(graph.cities / CONSTANTS["BLOCK"])
        self.require(sum(getattr(value, "nbytes", 0) for value in graph.fields.values()))
        self._set_graph(graph.fields)
        graph.complete(self)

    def _set_graph(self, fields: dict[str, Any]) -> None:
        """A matrix is large and stays as it is, so the CPU reads it in place."""
        self.set(self.state.graph, **fields | {"matrix": None})
        if "matrix" in fields:
            self._hold(self.state.graph, "matrix", self.device.constant(fields["matrix"], np.int64))

    def require(self, size: int) -> None:
        """Refuses a job that lacks `size` bytes. Under `auto`, one too large for the GPU goes to the CPU."""
        self._follow()
        try:
            _require(self.device, size)
        except DeviceFault:
            raise
        except BackendError as error:
            placement = self.device.placement
            if not (placement and placement.contest and self.device.name == "cuda"):
                raise
            placement.rule_out(self.device, error)
            self._follow()
            _require(self.device, size)

    def allocate(self, struct: Any, **shapes: tuple[int, ...]) -> None:
        """Points the struct's fields at new arrays of zeros, of the type that the kernels declare."""
        for field, shape in shapes.items():
            self.release(field)
            self._hold(struct, field, self.device.zeros(shape, ELEMENTS[type(struct).__name__, field]))

    def _hold(self, struct: Any, field: str, buffer: Buffer) -> None:
        self.arrays[field] = buffer
        setattr(struct, field, self.device.address(buffer))
        self._bytes += buffer.nbytes

    def release(self, *fields: str) -> None:
        """No kernel that uses these arrays may run until they are allocated again."""
        for field in fields:
            if field in self.arrays:
                self._bytes -= self.arrays.pop(field).nbytes

    def set(self, struct: Any, **values: Any) -> None:
        """Sets the struct's fields. Arrays are copied to the device."""
        for field, value in values.items():
            if isinstance(value, np.ndarray):
                self.upload(struct, field, value)
            else:
                setattr(struct, field, value)

    def upload(self, struct: Any, field: str, values: NDArray[Any]) -> None:
        self.allocate(struct, **{field: values.shape})
        self.device.write(self.arrays[field], values)

    def read(self, field: str, row: int | None = None) -> NDArray[Any]:
        return self.device.read(self.arrays[field] if row is None else self.arrays[field][row])

    def write(self, field: str, values: NDArray[Any], row: int | None = None) -> None:
        self.device.write(self.arrays[field] if row is None else self.arrays[field][row], values)

    def launch(self, kernel: str, teams: int, first: int = 0) -> None:
        """As `run`, for a step in which the run may not stop."""
        run_through(self.run(kernel, range(first, first + teams)))

    def run(self, kernel: str, teams: range, steps: int | None = None) -> Work:
        """Runs the teams in several short launches. They are independent, so this changes no result."""
        first, stop = teams.start, teams.stop
        while first < stop:
            first += self._launch_share(kernel, first, teams, steps)
            yield

    def sweep(self, kernel: str, tours: range, steps: range) -> Work:
        """As `run`, for kernels that take a team through a range of steps and can resume anywhere."""
        begin = steps.start
        while tours and begin < steps.stop:
            share = self._paces[kernel].steps
            count = min(share, steps.stop - begin)
            self.state.begin, self.state.end = begin, begin + count
            before, device = self.seconds.get(kernel, 0.0), self.device
            yield from self.run(kernel, tours, count)
            if self.device is device:
                waves = math.ceil(len(tours) / device.width)
                self._paces[kernel].steps = _paced(share, count, (self.seconds[kernel] - before) / waves)
            begin += count

    def _launch_share(self, kernel: str, first: int, teams: range, steps: int | None) -> int:
        """Returns how many teams it took: at least a wave, since fewer would end no sooner."""
        self._follow()
        device, pace = self.device, self._paces[kernel]
        wave = device.width // self.problems or 1
        count = min(max(pace.teams, wave), teams.stop - first)
        waves = -(-count // wave)
        seconds = waves * pace.wave_seconds
        self.state.first_team = first
        if device.asynchronous and not steps and seconds < SHORT_SECONDS and pace.untimed < UNTIMED_LAUNCHES:
            device.launch(kernel, self._states(), count)
            pace.untimed += 1
        else:
            device.wait()
            began = time.perf_counter()
            device.launch(kernel, self._states(), count)
            device.wait()
            seconds = time.perf_counter() - began
            pace.teams, pace.wave_seconds, pace.untimed = (
                _paced(pace.teams, count, seconds),
                seconds / waves,
                0,
            )
        self.seconds[kernel] = self.seconds.get(kernel, 0.0) + seconds
        if (placement := device.placement) and placement.contest:
            jobs = count * self.problems, len(teams) * self.problems
            placement.record(kernel, seconds, *jobs, steps or 1, self._bytes)
        return count

    def _follow(self) -> None:
        """Moves to the device that the job is now on."""
        if not (placement := self.device.placement) or (target := placement.device) is self.device:
            return
        try:
            _require(target, self._bytes)
            copies = {field: target.zeros(array.shape, array.dtype) for field, array in self.arrays.items()}
            for field, copy in copies.items():
                target.write(copy, self.read(field))
        except BackendError as error:
            if not placement.contest or (isinstance(error, DeviceFault) and target.name == "cpu"):
                raise
            return placement.rule_out(target, error)  # the arrays here are still whole
        spans = []
        for field, array in self.arrays.items():
            start = self.device.address(array)
            spans.append((range(start, start + array.nbytes), target.address(copies[field]) - start))
        for struct, field in pointers(self.state):
            if address := getattr(struct, field):
                setattr(struct, field, next((address + by for span, by in spans if address in span), address))
        self.arrays.update(copies)
        self.device = target
        self._paces.clear()

    def _states(self) -> Any:
        """The argument that a launch passes to the kernel."""
        return self.state


@overload
def run_through[Outcome](work: Generator[None, None, Outcome]) -> Outcome: ...
@overload
def run_through(work: Work) -> Any: ...
def run_through(work: Work) -> Any:
    """Does all of the work, with no chance for the run to stop in between. Returns what the work returns."""
    try:
        while True:
            next(work)
    except StopIteration as end:
        return end.value


def _require(device: Device, size: int) -> None:
    memory.require(size, f"the {device.name} backend", device.free_bytes, memory.SMALLER_COLONY)


def _paced(share: int, done: int, seconds: float) -> int:
    """How much the next launch should take on. It grows gradually, since short timings are noisy."""
    return max(1, min(int(done * LAUNCH_SECONDS / max(seconds, 1e-9)), max(share, 8 * done)))
