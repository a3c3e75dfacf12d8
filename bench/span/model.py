"""From a kernel's counts to its modelled time on an H100. A time is a triple: central, low and high."""

from dataclasses import dataclass

import numpy as np

from bench.span import h100
from bench.span.recorder import History, Launch
from bench.span.warp import ALONE, CROWDED, PASSES, SECTORS, SLOTS, Floats, Kernel


@dataclass(frozen=True)
class Estimate:
    """The counts and times of one kernel, over all its launches."""

    kernel: Kernel
    launches: int
    teams: int
    work: float  # x86 instructions
    counts: Floats  # as warp.py lists them
    longest_counts: Floats  # summed over each launch's longest team
    launch_cpu_seconds: Floats  # measured
    server_seconds: float  # on all of a server's cores
    launch_seconds: Floats  # one row per launch
    throughput_seconds: float  # if no launch waited for its longest team
    few_teams_seconds: float  # in launches with teams for under a quarter of the GPU
    mostly_idle_seconds: float  # in launches that keep under a quarter of it busy, on average

    @property
    def cpu_seconds(self) -> float:
        return float(self.launch_cpu_seconds.sum())

    @property
    def seconds(self) -> Floats:
        return np.asarray(self.launch_seconds.sum(0))

    @property
    def lone_slowdown(self) -> float:
        """How many times slower than a core a warp is, when it is alone on its multiprocessor."""
        return float(self.counts[ALONE][0] / h100.HERTZ / self.cpu_seconds)

    def cores_per_multiprocessor(self, resident: float | None = None) -> float:
        resident = resident or self.kernel.resident
        return float(self.cpu_seconds * h100.HERTZ * resident / shared_cycles(self.counts, resident)[0])


def shared_cycles(counts: Floats, resident: float) -> Floats:
    """The teams' cycles, summed, with this many at a time on a multiprocessor.

    A team waits for its own operands and for its turn. The hypotenuse joins those two limits as a queue does.
    """
    busy: Floats = resident * np.maximum(counts[SLOTS] / h100.ISSUE_RATE, counts[PASSES] / h100.PASS_RATE)
    cycles: Floats = np.hypot(counts[CROWDED], busy)
    return cycles


def estimate(kernel: Kernel, history: History) -> Estimate:
    """A launch that was not sampled has rates between those of the samples on either side."""
    launches, sampled = history.launches, [sample.launch for sample in history.samples]

    def spread(rates: list[Floats]) -> Floats:
        return np.stack([np.interp(range(len(launches)), sampled, each) for each in np.transpose(rates)], 1)

    work, teams = np.array([each.work for each in launches]), np.array([each.teams for each in launches])
    heaviest = np.array([each.heaviest[0] for each in launches])
    counts = spread([sample.rates for sample in history.samples]) * work[:, None]
    longest = spread([sample.longest_rates for sample in history.samples]) * heaviest[:, None]
    times = np.array([_launch_seconds(kernel, *each) for each in zip(launches, counts, longest, strict=True)])
    seconds, throughput, occupied = times[:, 0], times[:, 1, 0], times[:, 2, 0]
    quarter = h100.MULTIPROCESSORS * kernel.resident / 4
    cpu = np.array([each.cpu_seconds for each in launches])
    threaded = cpu * np.maximum(1 / h100.SERVER_CORES, heaviest / work) + h100.WAKE_SECONDS
    return Estimate(
        kernel,
        len(launches),
        int(teams.sum()),
        work.sum(),
        counts.sum(0),
        longest.sum(0),
        cpu,
        np.minimum(cpu, threaded).sum(),
        seconds,
        throughput.sum(),
        seconds[teams < quarter, 0].sum(),
        seconds[occupied < quarter * seconds[:, 0], 0].sum(),
    )


def _launch_seconds(kernel: Kernel, launch: Launch, counts: Floats, longest: Floats) -> Floats:
    """The launch's time; its time at full throughput; and the sum of its teams' times.

    Teams start in order as places come free, and the launch lasts until the heaviest have ended.
    """
    places = min(launch.teams, h100.MULTIPROCESSORS * kernel.resident)
    occupied = shared_cycles(counts, max(1, places / h100.MULTIPROCESSORS)) / h100.HERTZ
    traffic = counts[SECTORS] * h100.SECTOR_BYTES
    transfer = traffic * np.maximum(1 / h100.L2_RATE, h100.dram_share(launch.device_bytes) / h100.DRAM_RATE)
    throughput = np.max([occupied / places, transfer, launch.teams * h100.TEAM_SECONDS], 0)
    waiting = np.maximum(0, launch.work_before / launch.work - places / launch.teams)
    alone = np.outer(launch.heaviest / launch.heaviest[0], longest[ALONE] / h100.HERTZ)
    # While the others run, a heavy team goes at their pace, and so has more left when they end.
    starts = np.outer(waiting, throughput)
    pace = np.minimum(1, counts[ALONE] / h100.HERTZ / (throughput * places))
    left = np.maximum(0, alone - (throughput - starts) * pace)
    return np.array([throughput + left.max(0), throughput, occupied])
