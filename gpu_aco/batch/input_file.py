"""An input file, with the checksum that it had when the batch began."""

import hashlib
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from gpu_aco.batch.messages import Options, Stack
from gpu_aco.errors import InputError
from gpu_aco.formats import sets
from gpu_aco.formats.arrays import stacks
from gpu_aco.formats.text import MAX_BYTES

MAPPED_BYTES = 1 << 20  # a larger .npy file is mapped into memory, and read a chunk at a time
CHANGED = "the file changed while the batch ran; run the command again to solve the new one"


class InputFile:
    """Making one never fails. If the file cannot be used, each read raises the error that fails its jobs."""

    def __init__(self, path: Path, reading: Options) -> None:
        self.path, self.name, self._reading = path, path.name, reading
        self.sha256: str | None = None
        self.instance_bytes = 0  # the size of the file, or of one instance of a stack
        self._size = 0  # of the file
        self.shape: tuple[int, int] | None = None  # of a stack: its instances, and the most cities in one
        self._stamp: tuple[int, ...] | None = None  # only for a mapped file
        self._error: str | None = None
        try:
            self._examine()
        except (OSError, InputError) as error:
            self._error = _reason(error)

    def content(self) -> bytes:
        with self._usable():
            data = self._read()
            if hashlib.sha256(data).hexdigest() != self.sha256:
                raise InputError(CHANGED)
        return data

    def part(self, instances: range) -> Stack:
        """Some instances of a stack."""
        assert self.shape
        wanted = slice(instances.start, instances.stop)
        if self._stamp is None:
            return Stack(self.name, _arrays_of(self)[wanted], self.shape[1])
        with self._usable():
            self._check_stamp()  # reading a mapped file that has shrunk would kill the process
            arrays = np.array(np.lib.format.open_memmap(self.path, mode="r")[wanted])
            self._check_stamp()
        return Stack(self.name, arrays, self.shape[1])

    def _examine(self) -> None:
        status = self.path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise InputError("not a regular file: a batch must be able to read its input again")
        self.instance_bytes = self._size = status.st_size
        mappable = status.st_size > MAPPED_BYTES and self.name.lower().endswith(".npy")
        if mappable and not self._reading.get("strokes") and (mapped := sets.read_set(self.path)) is not None:
            self._stamp, self.sha256, arrays = self._stamped(), self._hashed(), mapped.arrays
        elif status.st_size > MAX_BYTES:
            raise InputError(f"the file is larger than {MAX_BYTES >> 30} GiB")
        else:
            data = self._read()
            self.sha256 = hashlib.sha256(data).hexdigest()
            arrays = self.arrays_in(data)
        if arrays is not None:
            self._describe_stack(arrays)

    def _read(self) -> bytes:
        """A small file takes three system calls in this way, and eight through a file object."""
        if self._size > MAPPED_BYTES:
            return self.path.read_bytes()
        handle = os.open(self.path, os.O_RDONLY | getattr(os, "O_BINARY", 0))
        try:
            data = os.read(handle, self._size + 1)  # the extra byte shows whether it has grown
        finally:
            os.close(handle)
        return data if len(data) == self._size else self.path.read_bytes()

    def arrays_in(self, data: bytes) -> Any:
        """The array of each instance, or None if the data is not a stack."""
        if self._reading.get("strokes"):  # an array of the shape (n, 2, 2) is then one problem
            return None
        found = stacks.parse(data, self._reading.get("array"))
        return None if found is None else found.arrays

    def _describe_stack(self, arrays: Any) -> None:
        if isinstance(arrays, np.ndarray):
            any_width = "metric" in self._reading or "columns" in self._reading
            if not arrays.size or not (any_width or arrays.shape[2] in (2, 3, arrays.shape[1])):
                raise InputError(
                    f"a stack holds numbers in the shape (count, n, 2), not {arrays.dtype} {arrays.shape}"
                )
        largest = arrays[0] if isinstance(arrays, np.ndarray) else max(arrays, key=len)
        self.shape, self.instance_bytes = (len(arrays), len(largest)), largest.nbytes

    @contextmanager
    def _usable(self) -> Iterator[None]:
        """Once a read has failed, later ones fail at once for the same reason."""
        if self._error:
            raise InputError(self._error)
        try:
            yield
        except (OSError, InputError) as error:
            self._error = _reason(error)
            raise InputError(self._error) from None

    def _check_stamp(self) -> None:
        """A mapped file may be huge, so its checksum is taken again only if its status has changed."""
        if (stamp := self._stamped()) != self._stamp:
            if self._hashed() != self.sha256:
                raise InputError(CHANGED)
            self._stamp = stamp

    def _stamped(self) -> tuple[int, ...]:
        status = self.path.stat()
        return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns

    def _hashed(self) -> str:
        with self.path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()


@lru_cache(maxsize=1)
def _arrays_of(file: InputFile) -> Any:
    """Stacks are solved one after another, so only one that is not mapped need be in memory."""
    return file.arrays_in(file.content())


def _reason(error: Exception) -> str:
    return getattr(error, "strerror", None) or str(error)
