"""Runs compute-sanitizer's four tools side by side. Only a clean summary of a finished run is a pass."""

import os
import re
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from bench.gpu_check import probe
from bench.gpu_check.outcome import kernel_names
from bench.gpu_check.report import Row

TOOLS = ("memcheck", "racecheck", "synccheck", "initcheck")
KEPT_OUTPUT = 20_000  # characters; the first reports are the ones that matter
ROOT = Path(__file__).resolve().parents[2]


def sanitize(timeout: float) -> Iterator[Row]:
    toolkit = Path(os.environ.get("CUDA_HOME", "/usr/local/cuda"), "bin")
    program = shutil.which("compute-sanitizer", path=os.pathsep.join([*os.get_exec_path(), str(toolkit)]))
    if program is None:
        yield from (Row(tool, "not run", f"no compute-sanitizer on PATH or in {toolkit}") for tool in TOOLS)
        return
    with ThreadPoolExecutor(len(TOOLS)) as pool:
        yield from pool.map(lambda tool: _run(program, tool, timeout), TOOLS)


def _run(program: str, tool: str, timeout: float) -> Row:
    # CuPy probes the driver with calls that are meant to fail; it raises on any other.
    command = [program, "--tool", tool, "--report-api-errors", "no", sys.executable, "-m", probe.__name__]
    began = time.perf_counter()
    with subprocess.Popen(
        command, cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, errors="replace", process_group=0
    ) as child:
        try:
            output, _ = child.communicate(timeout=timeout)
        except subprocess.TimeoutExpired:
            os.killpg(child.pid, signal.SIGKILL)
            output, _ = child.communicate()
            return Row(tool, "timed out", f"after {timeout:g} s", {"output": output[:KEPT_OUTPUT]})
    facts = {"seconds": time.perf_counter() - began, "output": output[:KEPT_OUTPUT]}
    fault = _fault(output, child.returncode)
    return Row(tool, "failed" if fault else "passed", fault or "no errors in any kernel", facts)


def _fault(output: str, status: int) -> str | None:
    summaries: list[str] = re.findall(r"(?:ERROR|RACECHECK) SUMMARY: (.*)", output)
    for summary in summaries:
        if re.search("[1-9]", summary):  # racecheck's warnings count too: they are races within a warp
            return summary
    launched = re.search(f"^{probe.LAUNCHED}(.*)", output, re.MULTILINE)
    if status or not summaries or not launched:
        return f"did not finish (exit status {status})"
    missed = kernel_names() - set(launched[1].split())
    return f"never launched {', '.join(sorted(missed))}" if missed else None
