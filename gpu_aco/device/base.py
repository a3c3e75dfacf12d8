"""What the `cpu` and `cuda` backends have in common: memory, and kernel launches.

A launch runs a kernel once for each of many teams. A team is a group of threads that work together on one
job: a warp on the GPU, and a single thread on the CPU.
"""

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, Any

from numpy.typing import DTypeLike, NDArray

if TYPE_CHECKING:
    from gpu_aco.device.placement import Placement

Buffer = Any  # a NumPy or a CuPy array


class Device(ABC):
    name: str
    hardware: str
    width: int  # the number of teams that run at once, which is called a wave
    asynchronous = False  # whether a launch returns before its teams have run
    placement: "Placement | None" = None  # tells launchers when the job moves to another device

    def prepare(self, batches: bool = False) -> None:  # noqa: B027
        """Compiles the kernels, which the first launch would otherwise wait for."""

    @property
    def concurrency(self) -> int:
        """How many lone teams the full device is worth. Threads without a core do not count."""
        return self.width

    @abstractmethod
    def zeros(self, shape: tuple[int, ...], dtype: DTypeLike) -> Buffer: ...

    @abstractmethod
    def write(self, buffer: Buffer, values: NDArray[Any]) -> None: ...

    def constant(self, values: NDArray[Any], dtype: DTypeLike) -> Buffer:
        """A buffer of these values that nobody writes to, so it need not be a copy."""
        self.write(buffer := self.zeros(values.shape, dtype), values)
        return buffer

    @abstractmethod
    def read(self, buffer: Buffer) -> NDArray[Any]:
        """A copy on the host."""

    @abstractmethod
    def address(self, buffer: Buffer) -> int: ...

    @abstractmethod
    def free_bytes(self) -> int: ...

    @abstractmethod
    def launch(self, kernel: str, state: Any, teams: int) -> None:
        """Runs the kernel for `teams` teams from `state.first_team`, after all earlier launches.

        `state` may be a ctypes array of states, each of which gets that many teams.
        """

    def wait(self) -> None:  # noqa: B027
        """Returns once every launch has run. `read` and `write` wait by themselves."""

    @abstractmethod
    def close(self) -> None: ...
