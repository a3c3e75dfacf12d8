"""Writes that are on disk when they return, for the cases where replacing a whole file costs too much."""

import ctypes
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from gpu_aco.formats.atomic import write_atomically

# Flushing the file system also waits for other programs' data, so it pays only for this many files or more.
FLUSH_TOGETHER = 16
_OVERWRITE = os.O_WRONLY | os.O_CREAT | os.O_TRUNC


@contextmanager
def writing(path: Path, mode: str) -> Iterator[IO[bytes]]:
    """For a file that grows or is filled in. What was written is on disk when the block ends."""
    with _naming(path), path.open(mode) as file:
        yield file
        file.flush()
        os.fsync(file.fileno())


def write_files(folder: Path, texts: dict[str, str]) -> None:
    """Writes a file for each name. After a crash or an error, the caller must write all of them again.

    Flushing a file takes longer than solving a small problem, so many files share one flush on Linux.
    """
    if len(texts) < FLUSH_TOGETHER or sys.platform != "linux":
        for name, text in texts.items():
            write_atomically(folder / name, text)
        return
    with _naming(folder):
        handle = os.open(folder, os.O_RDONLY)
        try:
            for name, text in texts.items():
                _write_all(os.open(name, _OVERWRITE, 0o666, dir_fd=handle), text.encode())
            if ctypes.CDLL(None, use_errno=True).syncfs(handle):
                raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
        finally:
            os.close(handle)


def _write_all(handle: int, data: bytes) -> None:
    """Closes the file too. A file object would double the system calls."""
    try:
        while data:
            data = data[os.write(handle, data) :]
    finally:
        os.close(handle)


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, f"cannot be written: {error.strerror}", str(path)) from None
