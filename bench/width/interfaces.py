"""The ways to solve one file. Each returns its seconds, from asking to having the tour."""

import json
import struct
import subprocess
import sys
import time
from pathlib import Path
from typing import Any
from urllib.request import ProxyHandler, Request, build_opener

from gpu_aco import formats, solve
from gpu_aco.cli import reading

COMMAND = sys.executable, "-m", "gpu_aco.cli"


def command(*arguments: object, folder: Path) -> float:
    began = time.perf_counter()
    subprocess.run([*COMMAND, *map(str, arguments)], check=True, stdout=subprocess.DEVNULL, cwd=folder)
    return time.perf_counter() - began


def cli(file: Path, options: dict[str, Any]) -> float:
    return command("solve", file, "-q", "-o", "best.tour", *_flags(options), folder=file.parent)


def python(file: Path, options: dict[str, Any]) -> float:
    """With the package already imported."""
    began, options = time.perf_counter(), dict(options)
    solve(formats.read(file, **reading.take(options)).problem, **options)
    return time.perf_counter() - began


def batch(file: Path, options: dict[str, Any]) -> float:
    return command("batch", file, "-q", "--out", f"{file}.out", *_flags(options), folder=file.parent)


def page(file: Path, options: dict[str, Any]) -> float:
    """The server's part: from the upload until the page has been told that the search has finished."""
    arguments = [*COMMAND, "serve", "--no-browser", "--port", "0", *_flags(options)]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            assert server.stdout
            address, key = server.stdout.readline().split()[-1].split("#")

            def call(path: str, body: bytes | None = None) -> bytes:
                request = Request(f"{address}api/{path}", body, {"Authorization": f"Bearer {key}"})
                with build_opener(ProxyHandler({})).open(request) as response:
                    return bytes(response.read())

            began, seen, state = time.perf_counter(), 0, None
            call("file", file.read_bytes())
            call("do/start", b"{}")
            while state != "finished":
                frame = call(f"frame/{seen}")
                header = json.loads(frame[8 : 8 + struct.unpack_from("<II", frame)[1]])
                seen, state = header["number"], header["values"].get("status", {}).get("state")
                if state == "paused":
                    raise RuntimeError(header["values"]["status"]["notice"])
            return time.perf_counter() - began
        finally:
            server.terminate()


def _flags(options: dict[str, Any]) -> list[str]:
    return [
        f"--{name.replace('_', '-')}" + f"={value}" * (value is not True) for name, value in options.items()
    ]
