import subprocess
import sys

import pytest


@pytest.fixture
def command():
    return [sys.executable, "-m", "gpu_aco.cli"]


@pytest.fixture
def cli(command):
    """Runs the command in a process of its own."""

    def run(*arguments, **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True, **options}
        return subprocess.run([*command, *map(str, arguments)], timeout=120, **options)

    return run


@pytest.fixture
def refusal(cli):
    """Runs a command that must fail with one line, and gives that line."""

    def run(*arguments, **options):
        done = cli(*arguments, **options)
        assert (done.returncode, done.stdout or "", len(done.stderr.splitlines())) == (2, "", 1), done.stderr
        assert done.stderr.startswith("gpu-aco: error: ")
        return done.stderr

    return run
