"""Every constant of the model. None may change to meet a target: only a measurement on a GPU is a reason.

A triple is (central, low, high), where low is the case with the shorter time. Counts and sizes are the H100
SXM's. The central latencies were set once, so that version 0.2.0's kernels cost what GPGPU-Sim found.
"""

import math

import numpy as np

from bench.span.compilers import Resources
from bench.span.operations import Unit

HERTZ = 1.755e9
MULTIPROCESSORS = 132
MOST_BLOCKS = 32  # per multiprocessor; each team is one block
REGISTERS, REGISTER_GRAIN = 65536, 256
L1_BYTES = 256 << 10  # shared memory is part of it
MOST_SHARED_BYTES, RESERVED_SHARED_BYTES = 228 << 10, 1 << 10
L2_BYTES = 50 << 20
SECTOR_BYTES = 32
L2_RATE, DRAM_RATE = np.array([4e12, 5.5e12, 2.5e12]), np.array([2e12, 3e12, 1e12])  # bytes per second

# Cycles until an instruction's result can be used.
LATENCY = {
    Unit.SIMPLE: (5, 4, 8),
    Unit.DOUBLE: (10, 8, 16),
    Unit.CONVERT: (16, 12, 24),
    Unit.DIVIDE: (100, 60, 160),
    Unit.EXCHANGE: (24, 16, 32),
    Unit.CONSTANT: (5, 0, 30),
    Unit.SHARED: (29, 23, 40),
    Unit.CACHED: (35, 33, 80),
}
L2_LATENCY, DRAM_LATENCY = np.array([260, 200, 320], float), np.array([480, 400, 800], float)
INTERVAL = 2, 1, 3  # cycles between one warp's instructions
BRANCH_INTERVAL = 6, 4, 12
PASS_CYCLES = 2, 1, 4  # for each further line of an access, or bank conflict

ISSUE_RATE = np.array([2.0, 3.0, 1.5])  # slots per cycle on a multiprocessor, which has 64 integer lanes
SLOTS = {Unit.CONVERT: 4, Unit.DIVIDE: 16}  # others take one
PASS_RATE = 1.0  # lines, or rows of banks, that L1 serves per cycle

TEAM_SECONDS = np.array([1e-9, 0.5e-9, 2e-9])  # between the starts of two blocks
CALL_SECONDS = np.array([20e-6, 10e-6, 40e-6])  # a launch or a copy from Python, with the wait for it
COPY_RATE = np.array([10e9, 25e9, 5e9])  # bytes per second, to and from pageable memory
START_SECONDS = np.array([0.5, 0.3, 1.0])  # importing CuPy, making a context and loading compiled kernels

SERVER_CORES = 16
WAKE_SECONDS = 10e-6  # handing a launch to the CPU's other threads


def resident_teams(resources: Resources) -> int:
    """How many teams of a kernel fit on one multiprocessor at once."""
    registers = math.ceil(32 * resources.registers / REGISTER_GRAIN) * REGISTER_GRAIN
    shared = resources.shared_bytes + RESERVED_SHARED_BYTES
    return min(MOST_BLOCKS, REGISTERS // max(registers, 1), MOST_SHARED_BYTES // shared)


def cache_share(resources: Resources, teams: int) -> float:
    """The bytes of L1 for each of this many teams on a multiprocessor."""
    return L1_BYTES / teams - resources.shared_bytes - RESERVED_SHARED_BYTES


def dram_share(device_bytes: int) -> float:
    """The share of L1 misses that go to DRAM, as if every byte on the device were read equally often."""
    return max(0.0, 1 - L2_BYTES / max(device_bytes, 1))
