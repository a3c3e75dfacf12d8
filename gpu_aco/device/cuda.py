"""The `cuda` backend: the kernels compiled by NVRTC on first use, and launched through CuPy."""

import ctypes
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from importlib.util import find_spec
from typing import Any, NoReturn

import numpy as np
from numpy.typing import DTypeLike, NDArray

from gpu_aco.device import compiler
from gpu_aco.device.base import Buffer, Device
from gpu_aco.device.driver import LEAST_DRIVER, Gpu
from gpu_aco.device.layout import KERNELS, whole_source
from gpu_aco.errors import BackendError, DeviceFault, Unavailable

WARP = 32
MOST_RESIDENT = 32  # teams per multiprocessor, for a kernel that needs few registers
# Teams slow each other down. On an H200, a full multiprocessor does as much as about this many lone teams.
WORTH_OF_A_MULTIPROCESSOR = 10
# A fused multiply-add rounds unlike the CPU's two steps.
OPTIONS = "--std=c++17", "--fmad=false", "-lineinfo"
ADDED_BY_CUPY = "-ftz=true", "--device-as-default-execution-space"  # as CuPy would add
SPIN_SECONDS, NAP_SECONDS = 0.005, 1e-4  # a wait spins for so long, and then sleeps between polls
HUNG_SECONDS = 4.0  # a hundred times what a launch aims to take; a display's watchdog allows 2 to 5
_NOT_READY = 600  # of cudaError_t

# The loaded kernels, by GPU and by whether they are for batches. They are kept for the life of the process.
_modules: dict[tuple[int, bool], Any] = {}
_faults: dict[int, str] = {}  # by GPU: after one, its context is of no more use to this process


@cache
def source(batches: bool = False) -> str:
    return "#define BATCHES\n" * batches + whole_source(KERNELS / "device.cu")


def _first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0]


def _reinstall(gpu: Gpu) -> str:
    return f'reinstall with `pip install ".[{gpu.extra}]"`'


def _import_cupy(gpu: Gpu) -> Any:
    if find_spec("cupy") is None:
        raise Unavailable("cuda", "CuPy is not installed", _reinstall(gpu))
    try:
        compiler.cache_folder()
        import cupy
    except OSError as error:
        raise Unavailable("cuda", _first_line(error), "set CUPY_CACHE_DIR to a writable folder") from error
    except ImportError as error:
        raise Unavailable("cuda", f"CuPy does not load ({_first_line(error)})", _reinstall(gpu)) from error
    built_for = cupy.cuda.driver.get_build_version() // 1000
    if gpu.suits(built_for):
        return cupy
    replace = f"`pip uninstall cupy-cuda{built_for}x` and {_reinstall(gpu)}"
    if built_for <= gpu.cuda_version:
        raise Unavailable("cuda", f"CUDA {built_for} does not support this GPU", replace)
    update = f"update the driver to version {LEAST_DRIVER.get(built_for, 'for that CUDA')} or later"
    reason = f"CuPy is for CUDA {built_for}, and the NVIDIA driver for CUDA {gpu.cuda_version}"
    raise Unavailable("cuda", reason, f"{replace}, or {update}")


class Cuda(Device):
    """`wait` polls rather than blocking inside CUDA, where a hung kernel would shut out Ctrl-C."""

    name = "cuda"
    asynchronous = True
    hung_seconds = HUNG_SECONDS

    def __init__(self, index: int | None = None) -> None:
        self._gpu = gpu = Gpu(index)  # before CuPy, whose import takes a quarter of a second
        if gpu.index in _faults:
            raise Unavailable("cuda", _faults[gpu.index], "start a new process")
        self._cupy = _import_cupy(gpu)
        self._cuda = cuda = self._cupy.cuda
        self._functions: dict[tuple[str, bool], Any] = {}
        self._states: Buffer = None  # of a batch
        self._last_states: Any = None  # a batch passes the same array until a word of it changes
        self._busy = False
        gpu.open_context()
        with self._starting():
            properties = cuda.runtime.getDeviceProperties(gpu.index)
            self._stream = cuda.Stream(non_blocking=True)
            self._pool = cuda.MemoryPool()  # our own, so that this job's memory goes when it does
        self._allocator = self._pool.malloc
        self.hardware = properties["name"].decode()
        resident = min(MOST_RESIDENT, properties.get("maxBlocksPerMultiProcessor", MOST_RESIDENT))
        self.width = properties["multiProcessorCount"] * resident
        self._concurrency: int = properties["multiProcessorCount"] * WORTH_OF_A_MULTIPROCESSOR

    @property
    def concurrency(self) -> int:
        return self._concurrency

    def prepare(self, batches: bool = False) -> None:
        """Loads one module. The one for batches also takes a single problem, as a batch of one."""
        if (key := (self._gpu.index, batches)) in _modules:
            return
        options = *OPTIONS, *ADDED_BY_CUPY, f"-arch=sm_{self._gpu.capability}"
        installation = f"{self._cupy.__version__} {self._cuda.driver.get_build_version()}"
        try:
            cubin = compiler.cubin(source(batches), options, installation)
        except (BackendError, OSError) as error:
            raise Unavailable(
                "cuda", f"NVRTC failed ({_first_line(error)})", _reinstall(self._gpu)
            ) from error
        with self._starting():
            module = self._cuda.Module()
            module.load(cubin)
        _modules[key] = module

    def zeros(self, shape: tuple[int, ...], dtype: DTypeLike) -> Buffer:
        self.wait()  # an allocation may wait for the device
        with self._current(), self._stream, self._cuda.using_allocator(self._allocator):
            return self._cupy.zeros(shape, dtype)

    def write(self, buffer: Buffer, values: NDArray[Any]) -> None:
        self.wait()
        with self._current():
            buffer.set(np.ascontiguousarray(values, buffer.dtype), self._stream)
            self._stream.synchronize()

    def read(self, buffer: Buffer) -> NDArray[Any]:
        self.wait()
        with self._current():
            return np.asarray(buffer.get(self._stream))

    def address(self, buffer: Buffer) -> int:
        return int(buffer.data.ptr)

    def free_bytes(self) -> int:
        self.wait()
        with self._current():
            self._pool.free_all_blocks()
            return int(self._cuda.runtime.memGetInfo()[0])

    def launch(self, kernel: str, state: Any, teams: int) -> None:
        index, problems = self._gpu.index, len(state) if isinstance(state, ctypes.Array) else 0
        batches = problems > 0 or ((index, False) not in _modules and (index, True) in _modules)
        argument = self._uploaded(state) if batches else np.frombuffer(state, _by_value(ctypes.sizeof(state)))
        if (kernel, batches) not in self._functions:
            self.prepare(batches)
            self.wait()  # loading a kernel may wait for the device too
            with self._current():
                self._functions[kernel, batches] = _modules[index, batches].get_function(f"launch_{kernel}")
        with self._current():
            self._busy = True
            self._functions[kernel, batches](
                (teams, problems or 1), (WARP,), (argument,), stream=self._stream
            )

    def wait(self) -> None:
        if not self._busy:
            return
        with self._current():
            runtime, began, waited = self._cuda.runtime, time.perf_counter(), 0.0
            # `Stream.done` would take a fault for a kernel that is still running.
            while (status := runtime.streamQuery(self._stream.ptr)) == _NOT_READY:
                if waited > self.hung_seconds:
                    self._fail(f"a kernel has not returned in {self.hung_seconds:g} s")
                if (waited := time.perf_counter() - began) > SPIN_SECONDS:
                    time.sleep(NAP_SECONDS)
            if status:
                raise runtime.CUDARuntimeError(status)
        self._busy = False

    def close(self) -> None:
        with suppress(DeviceFault):
            self.wait()
            self._states = self._last_states = None
            self.free_bytes()

    def _uploaded(self, states: Any) -> Buffer:
        if states is self._last_states:
            return self._states
        words = np.frombuffer(states, np.uint64)
        if self._states is None or self._states.shape != words.shape:
            self._states = self.zeros(words.shape, words.dtype)
        self.write(self._states, words)
        self._last_states = states if isinstance(states, ctypes.Array) else None  # one state changes in place
        return self._states

    @contextmanager
    def _current(self) -> Iterator[None]:
        cuda, gpu = self._cuda, self._gpu
        if gpu.index in _faults:
            raise DeviceFault(_faults[gpu.index])
        previous = gpu.enter()
        try:
            yield
        except cuda.memory.OutOfMemoryError as error:
            raise DeviceFault(f"GPU {gpu.index} is out of memory") from error
        except (cuda.runtime.CUDARuntimeError, cuda.driver.CUDADriverError) as error:
            self._fail(_first_line(error))
        finally:
            gpu.leave(previous)

    @contextmanager
    def _starting(self) -> Iterator[None]:
        """For calls made while the GPU starts. No kernel causes their errors, so it may be tried again."""
        previous = self._gpu.enter()
        try:
            yield
        except (self._cuda.runtime.CUDARuntimeError, self._cuda.driver.CUDADriverError) as error:
            raise Unavailable("cuda", _first_line(error), "see whether other jobs fill the GPU") from error
        finally:
            self._gpu.leave(previous)

    def _fail(self, cause: str) -> NoReturn:
        _faults[self._gpu.index] = f"GPU {self._gpu.index} failed: {cause}"
        # Never to be freed, even at exit: CuPy's destructors would wait for a hung kernel, or print errors.
        ctypes.pythonapi.Py_IncRef(ctypes.py_object((self, _modules)))
        raise DeviceFault(_faults[self._gpu.index])


@cache
def _by_value(size: int) -> np.dtype[Any]:
    """CuPy passes an array of one element by value."""
    return np.dtype([("bytes", np.uint8, size)])
