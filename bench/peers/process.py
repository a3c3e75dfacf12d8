"""Runs one command on one core, with a clock on every line that it prints."""

import os
import re
import select
import signal
import subprocess
import time
import tty
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

# Memory is sampled, because the kernel's ru_maxrss also counts the parent that forked the child.
SAMPLE_SECONDS = 0.02


@dataclass(frozen=True)
class Trace:
    """What one process did. Times count from just before its start."""

    lines: list[tuple[float, str]]
    errors: str
    seconds: float
    peak_mb: float
    status: int | None  # None: killed at the deadline


def pinned(command: list[str], core: int) -> list[str]:
    return ["taskset", "-c", str(core), *command]


def watch(command: list[str], folder: Path, deadline: float, *, terminal: bool) -> Trace:
    """With `terminal`, stdout is a pseudo-terminal, on which C programs flush each line."""
    reader, writer = os.openpty() if terminal else os.pipe()
    if terminal:
        tty.setraw(writer)
    error_file = folder / "stderr.txt"
    with error_file.open("wb") as errors:
        start = time.perf_counter()
        child = subprocess.Popen(
            command, cwd=folder, stdin=subprocess.DEVNULL, stdout=writer, stderr=errors, process_group=0
        )
    os.close(writer)
    chunks: list[tuple[float, bytes]] = []
    peak_mb = next_sample = 0.0
    status = None
    try:
        while (now := time.perf_counter() - start) < deadline:
            if now >= next_sample:
                peak_mb, next_sample = max(peak_mb, _peak_mb(child.pid)), now + SAMPLE_SECONDS
            if not select.select([reader], [], [], min(SAMPLE_SECONDS, deadline - now))[0]:
                continue
            if not (chunk := _read(reader)):
                with suppress(subprocess.TimeoutExpired):
                    status = child.wait(deadline - now)
                break
            chunks.append((time.perf_counter() - start, chunk))
        seconds = time.perf_counter() - start
    finally:
        if status is None:
            os.killpg(child.pid, signal.SIGKILL)
            child.wait()
        os.close(reader)
    return Trace(list(_lines(chunks)), error_file.read_text(errors="replace"), seconds, peak_mb, status)


def _read(descriptor: int) -> bytes:
    try:
        return os.read(descriptor, 1 << 16)
    except OSError:  # a pseudo-terminal ends with EIO
        return b""


def _lines(chunks: list[tuple[float, bytes]]) -> Iterator[tuple[float, str]]:
    """Whole lines only: a length cut short by the kill would read as a record tour."""
    rest = b""
    for seconds, chunk in chunks:
        *whole, rest = (rest + chunk).split(b"\n")
        yield from ((seconds, line.decode(errors="replace")) for line in whole)


def _peak_mb(pid: int) -> float:
    found = re.search(r"VmHWM:\s*(\d+) kB", Path(f"/proc/{pid}/status").read_text())
    return int(found[1]) * 1024 / 1e6 if found else 0.0
