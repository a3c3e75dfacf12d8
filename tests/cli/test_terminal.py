"""Live progress and signals, with standard error on a pseudo-terminal."""

import json
import os
import pty
import select
import signal
import subprocess

import pytest

from gpu_aco import load, resources
from gpu_aco.formats import load_tour

SAMPLE = resources.folder("instances") / "uniform50.tsp"
SIGNALS = [signal.SIGINT, signal.SIGTERM]
HIDE_CURSOR, SHOW_CURSOR = b"\x1b[?25l", b"\x1b[?25h"


@pytest.fixture
def start(command):
    """Starts `solve`, and gives the process and its terminal."""
    screen, device = pty.openpty()
    processes = []

    def run(*arguments):
        environment = {**os.environ, "TERM": "xterm", "COLUMNS": "80"}
        words = [*command, "solve", *map(str, arguments)]
        processes.append(subprocess.Popen(words, stdout=subprocess.PIPE, stderr=device, env=environment))
        return processes[-1], screen

    yield run
    for process in processes:
        process.kill()
        process.wait()
    os.close(screen)
    os.close(device)


def read_until(screen, text):
    shown = b""
    while text not in shown:
        assert select.select([screen], [], [], 60)[0], shown
        shown += os.read(screen, 4096)
    return shown


def is_blank(screen):
    return not select.select([screen], [], [], 0)[0]


@pytest.mark.parametrize("number", SIGNALS)
def test_a_signal_delivers_the_best_tour(number, start, tmp_path):
    process, screen = start(
        SAMPLE, "--algorithm", "acs", "--time", 3600, "--json", "-o", tmp_path / "best.tour"
    )
    shown = read_until(screen, b"s left")
    assert b"best " in shown
    assert HIDE_CURSOR in shown
    process.send_signal(number)
    read_until(screen, SHOW_CURSOR)
    result = json.loads(process.communicate(timeout=60)[0])
    assert (process.returncode, result["stopped_by"]) == (0, "interrupt")
    problem = load(SAMPLE)
    assert problem.tour_length(load_tour(tmp_path / "best.tour", problem)) == result["length"]


@pytest.mark.parametrize("number", SIGNALS)
def test_a_signal_before_any_tour_ends_quietly(number, start, tmp_path):
    pipe = tmp_path / "slow.tsp"
    os.mkfifo(pipe)
    process, screen = start(pipe, "-o", tmp_path / "best.tour")
    with pipe.open("w"):  # opens once the command is reading
        process.send_signal(number)
        assert process.communicate(timeout=60)[0] == b""
    assert (process.returncode, list(tmp_path.iterdir())) == (-number, [pipe])
    assert is_blank(screen)


def test_quiet_draws_nothing(start):
    process, screen = start(SAMPLE, "--iterations", 2, "--quiet")
    assert b"length" in process.communicate(timeout=60)[0]
    assert is_blank(screen)
