import json
import signal
import struct
import subprocess
import sys
import urllib.error
import urllib.request
from contextlib import contextmanager

import numpy as np
import pytest

from gpu_aco.cli import app

DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


class Server:
    """`gpu-aco serve` in a process of its own, and a client that reads frames as their format is stated."""

    def __init__(self, process):
        self.process = process
        self.address = process.stdout.readline().removeprefix("Open ").strip()
        self.root, self.key = self.address.split("#")
        self.port = int(self.root.strip("/").rpartition(":")[2])
        self.scene, self.seen = {}, 0

    def request(self, path, data=None, **headers):
        headers = {"Authorization": f"Bearer {self.key}", **headers}
        try:
            with DIRECT.open(urllib.request.Request(self.root + path, data, headers), timeout=60) as response:
                return response.status, response.read()
        except urllib.error.HTTPError as error:
            with error:
                return error.code, error.read()

    def do(self, command, **values):
        """The refusal, if there is one."""
        return self.request(f"api/do/{command}", json.dumps(values).encode())[1].decode()

    def until(self, reached=lambda scene: True):
        """The scene as it stands now, or the first later one that is as wanted."""
        self.seen = 0
        for _ in range(2000):
            frame = self.request(f"api/frame/{self.seen}")[1]
            version, size = struct.unpack_from("<II", frame)
            header, at = json.loads(frame[8 : 8 + size]), 8 + size
            assert version == 1 and header["number"] > self.seen, self.scene["status"]
            self.scene, self.seen = self.scene | header["values"], header["number"]
            for name, kind, count in header["arrays"]:
                self.scene[name] = np.frombuffer(frame, kind, count, at := at + -at % 8)
                at += self.scene[name].nbytes
            if reached(self.scene):
                return self.scene
        raise AssertionError(self.scene["status"])

    def until_state(self, state):
        return self.until(lambda scene: scene["status"]["state"] == state)


@contextmanager
def serving(*arguments, **options):
    command = [sys.executable, "-m", "gpu_aco.cli", "serve", "--port", "0", "--threads", "1"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([*command, *map(str, arguments)], **pipes, **options) as process:
        try:
            yield Server(process)
            process.send_signal(signal.SIGINT)
            assert "Traceback" not in (errors := process.communicate(timeout=30)[1]), errors
            assert process.returncode == 0
        finally:
            process.kill()


@pytest.fixture(scope="session")
def serve():
    pytest.importorskip("aiohttp")
    return serving


@pytest.fixture(scope="module")
def lasting_server(serve):
    with serve() as server:
        yield server


@pytest.fixture
def server(lasting_server):
    assert not lasting_server.do("clear") + lasting_server.do("configure", values={})
    return lasting_server


@pytest.fixture
def run(monkeypatch, capfd, tmp_path):
    """Runs a command in this process and in an empty folder: its status, output and errors."""

    def run(*arguments):
        monkeypatch.chdir(tmp_path)
        monkeypatch.setattr(sys, "argv", ["gpu-aco", *map(str, arguments)])
        monkeypatch.setattr(signal, "signal", lambda *_: None)
        monkeypatch.setattr("os.dup2", lambda *_: None)
        return app.run(None), *capfd.readouterr()

    return run
