"""A device that passes for an H100. It runs every team on the CPU, and a sample of them from the PTX too."""

import ctypes
import time
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from itertools import count
from typing import Any
from weakref import WeakValueDictionary

import numpy as np
from numpy.typing import NDArray

from bench.span import h100
from bench.span.warp import ALONE, Floats, Kernel
from bench.span.work import CountingCpu, Work
from gpu_aco.device.base import Buffer
from gpu_aco.device.cpu import Cpu

# Work is in x86 instructions, and a team takes about a hundred times as long from its PTX.
TEAM_WORK = 200  # added to each team's, since a team with nothing to do still costs a warp something
SAMPLE_GROWTH = 0.4  # a kernel is sampled again when its work has grown by this share,
SAMPLE_GAP, GAP_PER_BYTE = 2e9, 50  # or by this much, which pays for the copy of the device's memory
SAMPLE_WORK, SAMPLE_SHARE = 5e5, 0.001  # a sample has this much work, plus this share of that since the last
FEWEST_DRAWS, MOST_DRAWS = 3, 64
GIANT_WORK = 2e7  # a heavier team is interpreted only for a kernel's first sample, or a far larger launch
HEAVIEST = 8  # the teams of a launch whose ends are modelled one by one


@dataclass
class Sample:
    launch: int  # its index among the kernel's launches
    rates: Floats  # counts per unit of the launch's work
    longest_rates: Floats  # the counts of the longest team, per unit of the heaviest team's work


@dataclass
class Launch:
    teams: int
    work: float
    heaviest: Floats  # the work of the heaviest teams, in falling order
    work_before: Floats  # of all the teams that start before each of those
    cpu_seconds: float
    device_bytes: int


@dataclass
class History:
    """The launches and samples of one kernel."""

    launches: list[Launch] = field(default_factory=list)
    samples: list[Sample] = field(default_factory=list)
    work: float = 0
    sampled_work: float = 0  # `work`, at the last sample


class Recorder(Cpu):
    def __init__(self, kernels: dict[str, Kernel], effort: float = 1) -> None:
        super().__init__(1)
        self.width = h100.MULTIPROCESSORS * h100.MOST_BLOCKS
        self.kernels, self.effort = kernels, effort
        self.histories: dict[str, History] = defaultdict(History)
        self.copies = self.copied_bytes = 0
        self.launch_seconds = 0.0  # CPU time inside `launch`, which is not the host's
        self._cpu = CountingCpu()
        self._arrays: WeakValueDictionary[int, NDArray[Any]] = WeakValueDictionary()
        self._serials = count()
        self._last_states: Any = None

    @property
    def concurrency(self) -> int:
        return self.width

    def address(self, buffer: Buffer) -> int:
        whole = buffer.base if isinstance(buffer.base, np.ndarray) else buffer
        if not any(whole is known for known in self._arrays.values()):
            self._arrays[next(self._serials)] = whole
        return super().address(buffer)

    def write(self, buffer: Buffer, values: NDArray[Any]) -> None:
        self.copies, self.copied_bytes = self.copies + 1, self.copied_bytes + buffer.nbytes
        super().write(buffer, values)

    def read(self, buffer: Buffer) -> NDArray[Any]:
        self.copies, self.copied_bytes = self.copies + 1, self.copied_bytes + buffer.nbytes
        return super().read(buffer)

    def arrays(self) -> dict[int, NDArray[Any]]:
        """All that are on the device, by address."""
        return {each.ctypes.data: each for each in self._arrays.values()}

    def launch(self, kernel: str, state: Any, teams: int) -> None:
        if not teams:
            return
        began = time.process_time()
        history, arrays = self.histories[kernel], self.arrays()
        device_bytes = sum(each.nbytes for each in arrays.values())
        problems = len(state) if isinstance(state, ctypes.Array) else 1
        if (
            self.kernels[kernel].batches and state is not self._last_states
        ):  # as the cuda backend uploads them
            self.copies, self.copied_bytes = self.copies + 1, self.copied_bytes + ctypes.sizeof(state)
            self._last_states = state if isinstance(state, ctypes.Array) else None
        due = self._due(history, problems * teams, device_bytes)
        before = [(address, each.copy()) for address, each in arrays.items()] if due else []

        started = time.process_time()
        work = self._cpu.launch(kernel, state, teams)
        seconds = time.process_time() - started

        work, teams = work + TEAM_WORK, len(work)
        heavier = np.flatnonzero(work >= np.partition(work, -min(teams, HEAVIEST))[-min(teams, HEAVIEST)])
        heaviest = heavier[np.argsort(-work[heavier], kind="stable")[:HEAVIEST]]
        done = np.cumsum(work, dtype=np.float64)
        history.work += done[-1]
        if due:
            self._sample(self.kernels[kernel], history, bytes(state), problems, before, work)
        heavy = work[heaviest].astype(np.float64)
        history.launches.append(Launch(teams, done[-1], heavy, done[heaviest] - heavy, seconds, device_bytes))
        del before
        self.launch_seconds += time.process_time() - began

    def _due(self, history: History, teams: int, device_bytes: int) -> bool:
        """The copy precedes the launch, so its work is guessed from the last one's."""
        if not history.launches:
            return True
        last = history.launches[-1]
        unsampled = history.work - history.sampled_work + last.work * teams / last.teams
        gap = min(SAMPLE_GROWTH * history.sampled_work, SAMPLE_GAP + GAP_PER_BYTE * device_bytes)
        return unsampled * self.effort >= gap

    def _sample(
        self,
        kernel: Kernel,
        history: History,
        state: bytes,
        problems: int,
        arrays: list[tuple[int, NDArray[Any]]],
        work: Work,
    ) -> None:
        """Draws teams at even steps through their work, lightest first, and adds the heaviest."""
        unsampled, total, heaviest = history.work - history.sampled_work, work.sum(), int(work.argmax())
        if work[heaviest] > GIANT_WORK * self.effort and unsampled < 4 * history.sampled_work:
            return
        budget = self.effort * (SAMPLE_WORK + SAMPLE_SHARE * unsampled)
        drawn_work = (work.astype(np.float64) ** 2).sum() / total
        fewest = 1 if drawn_work > GIANT_WORK else FEWEST_DRAWS
        draws = int(np.clip(budget / drawn_work, fewest, MOST_DRAWS * self.effort))
        order = np.argsort(work, kind="stable")
        phase = (0.5 + 0.618034 * len(history.samples)) % 1
        steps = np.searchsorted(np.cumsum(work[order]), (np.arange(draws) + phase) / draws * total)
        shares = Counter({heaviest: 0})
        shares.update(order[steps].tolist())
        weights = {team: shares[team] / draws / work[team] for team in sorted(shares)}
        chosen = {team: weight * unsampled for team, weight in weights.items()}
        counts = kernel.run(state, len(work), arrays, chosen, 1e6 + 100.0 * work[heaviest], problems)
        longest = counts[counts[:, ALONE][:, 0].argmax()]
        history.samples.append(
            Sample(len(history.launches), np.array([*weights.values()]) @ counts, longest / work[heaviest])
        )
        history.sampled_work = history.work
