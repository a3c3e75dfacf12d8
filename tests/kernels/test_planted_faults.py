"""The emulation catches what it is there to catch."""

import json

import pytest

REVERSED = list(range(31, -1, -1))


@pytest.fixture(scope="module")
def planted(sanitized):
    return sanitized("planted.cpp")


@pytest.mark.parametrize("kernel", ["sound", "missing_sync", "unset_scratch", "reads_another_team"])
def test_only_the_sound_kernel_gets_the_right_answer(planted, kernel):
    process = planted("kernel", kernel)
    assert process.returncode == 0, process.stderr
    assert all(row == REVERSED for row in json.loads(process.stdout)) == (kernel == "sound")


@pytest.mark.parametrize(
    ("kernel", "report"),
    [
        ("divergent_primitive", "divergent primitive"),
        ("early_return", "divergent primitive"),
        ("array_overrun", "heap-buffer-overflow"),
        ("scratch_overrun", "index 32 out of bounds"),
        ("stack_overrun", "stack-buffer-overflow"),
        ("cast_overflow", "outside the range of representable values"),
    ],
)
def test_a_fault_stops_the_process(planted, kernel, report):
    process = planted("kernel", kernel)
    assert process.returncode != 0
    assert report in process.stderr
