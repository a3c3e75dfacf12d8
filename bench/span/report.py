"""A recorded run as text."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from bench.markdown import table
from bench.span import h100
from bench.span.model import Estimate
from bench.span.run import Cost, Moment, Run
from bench.span.warp import ALONE, DEPENDENT_LOADS, INSTRUCTIONS, LANES, Floats
from gpu_aco.device.layout import CONSTANTS

PRIMITIVES = "team.cuh"  # its lines count for those that call them


def counts(run: Run) -> str:
    header = [
        "Kernel",
        "Launches",
        "Teams per launch",
        "Work",
        "Warp instructions",
        "Longest team",
        "Busy lanes",
    ]
    header += ["Dependent loads", "In the longest", "Registers", "Spills, B", "Shared, B", "Resident warps"]
    rows = [
        [
            name,
            *map(_amount, (each.launches, each.teams / each.launches, each.work, each.counts[INSTRUCTIONS])),
            _amount(each.longest_counts[INSTRUCTIONS] / each.launches),
            f"{each.counts[LANES] / each.counts[INSTRUCTIONS]:.1f}",
            _amount(each.counts[DEPENDENT_LOADS]),
            _amount(each.longest_counts[DEPENDENT_LOADS] / each.launches),
            *map(str, (*each.kernel.resources, each.kernel.resident)),
        ]
        for name, each in run.kernels.items()
    ]
    return table(header, rows)


def times(run: Run) -> str:
    header = ["Kernel", "One core, s", "H100, modelled, s", "Longest teams alone, s", "Throughput alone, s"]
    header += ["Lone warp ÷ core", "Cores per full SM", "Mostly idle"]
    rows = [
        [
            name,
            f"{each.cpu_seconds:.3f}",
            _ranged(each.seconds, 3),
            f"{each.longest_counts[ALONE][0] / h100.HERTZ:.3f}",
            f"{each.throughput_seconds:.3f}",
            f"{each.lone_slowdown:.1f}",
            f"{each.cores_per_multiprocessor():.2f}",
            f"{each.mostly_idle_seconds / each.seconds[0]:.0%}",
        ]
        for name, each in run.kernels.items()
    ]
    return table(header, rows)


def summary(run: Run) -> Iterator[str]:
    cost, kernels, whole = run.cost(), run.kernel_seconds[0], run.seconds[0]
    yield f"Whole process on an H100, modelled: {_ranged(run.seconds)} s"
    yield f"  kernels {_ranged(run.kernel_seconds)}"
    yield f"  {cost.calls:,} launches and copies {_ranged(cost.call_seconds)}"
    yield f"  host {cost.host_seconds:.2f} (measured), starting CUDA {_ranged(h100.START_SECONDS)}"
    cpus = {
        "One core, measured": cost.core_seconds,
        f"{h100.SERVER_CORES} cores, modelled": run.server_seconds,
    }
    for cpu, seconds in cpus.items():
        yield f"{cpu}: {seconds:.2f} s, or {seconds / whole:.2f} times the modelled H100's"
    few = sum(each.few_teams_seconds for each in run.kernels.values()) / kernels
    idle = sum(each.mostly_idle_seconds for each in run.kernels.values()) / kernels
    yield f"Modelled kernel time in launches with teams for under a quarter of the GPU: {few:.0%}"
    yield f"  and in launches that keep under a quarter of it busy on average (mostly idle): {idle:.0%}"


def crossover(run: Run, kernels: list[Estimate], tally: str) -> Iterator[str]:
    instructions = sum(each.counts[INSTRUCTIONS] for each in kernels)
    cpu_seconds = sum(each.cpu_seconds for each in kernels)
    worth = cpu_seconds / sum(each.cpu_seconds / each.cores_per_multiprocessor() for each in kernels)
    names = ", ".join(each.kernel.name for each in kernels)
    yield f"Crossover ({names}): a full SM is worth {worth:.2f} cores, modelled"
    if tally in CONSTANTS and (cycles := run.tallies[CONSTANTS[tally]]):
        yield f"  {instructions / cycles:,.0f} warp instructions for each of {cycles:,} AB-cycles ({tally})"
    cities = sum(each.cities * each.iterations * (each.settings["elite"] or 0) for each in run.results)
    yield f"  {instructions / cities:.1f} warp instructions per city, tour and generation"


def tours(run: Run, ants: int) -> Iterator[str]:
    """The rate of a whole-tour algorithm, from the end of its first iteration to the end of its last."""
    if len(run.iteration_ends) < 2:
        yield "Tours per second need at least two iterations"
        return
    count, cost = len(run.iteration_ends) - 1, run.cost(run.iteration_ends[0], run.iteration_ends[-1])
    yield from _rates("tours", ants * count, cost)
    parts = {name: each[0] for name, each in cost.kernel_seconds.items() if each[0]}
    parts |= {"launches and copies": cost.call_seconds[0], "host (measured)": cost.host_seconds}
    listed = ", ".join(f"{name} {1e3 * each / count:.3f}" for name, each in parts.items())
    yield f"  an iteration of {ants:,} ants takes {1e3 * cost.gpu_seconds[0] / count:.3f} ms: {listed}"


def problems(run: Run, start_seconds: float) -> Iterator[str]:
    """The rate of `solve_many`, without the start of the process and of CUDA."""
    count, cost = len(run.results), run.cost(Moment(host_seconds=start_seconds))
    yield from _rates("problems", count, cost)


def _rates(things: str, count: int, cost: Cost) -> Iterator[str]:
    yield f"{things.capitalize()} per second on an H100, modelled: {_ranged(count / cost.gpu_seconds, 0)}"
    yield f"  without the host's time: {_ranged(count / (cost.gpu_seconds - cost.host_seconds), 0)}"
    yield f"  on one core, measured: {count / cost.core_seconds:,.0f}"


def profile(estimate: Estimate, rows: int) -> str:
    """A function's share includes what is inlined in it. Cycles go to the instruction that waits."""
    kernel = estimate.kernel
    functions: dict[str, Floats] = defaultdict(lambda: np.zeros(3))
    lines: dict[str, Floats] = defaultdict(lambda: np.zeros(3))
    for at in np.flatnonzero(kernel.profile[:, 0]):
        frames = kernel.program.code[at].frames
        for function in {frame.function for frame in frames} - {f"launch_{kernel.name}"}:
            functions[function] += kernel.profile[at]
        frame = next((each for each in frames if not each.line.startswith(PRIMITIVES)), frames[0])
        lines[f"{frame.line} {frame.function}"] += kernel.profile[at]
    all_instructions, _, all_cycles = kernel.profile.sum(0)

    def ranked(title: str, places: dict[str, Floats]) -> str:
        top = sorted(
            places.items(), key=lambda place: -place[1][0] / all_instructions - place[1][2] / all_cycles
        )
        cells = [
            [
                name,
                f"{instructions / all_instructions:.1%}",
                f"{lanes / instructions:.1f}",
                f"{cycles / all_cycles:.1%}",
            ]
            for name, (instructions, lanes, cycles) in top[:rows]
        ]
        return table(
            [f"{title} in {kernel.name}", "Warp instructions", "Busy lanes", "Modelled cycles"], cells
        )

    return f"{ranked('Function', functions)}\n\n{ranked('Line', lines)}"


def assumptions() -> str:
    latencies = ", ".join(f"{unit.name.lower()} {cycles[0]}" for unit, cycles in h100.LATENCY.items())
    return (
        f"Assumed: {h100.MULTIPROCESSORS} SMs at {h100.HERTZ / 1e9} GHz, each issuing"
        f" {_ranged(h100.ISSUE_RATE, 1)} instructions per cycle.\nLatencies in cycles: L2"
        f" {_ranged(h100.L2_LATENCY, 0)}, DRAM {_ranged(h100.DRAM_LATENCY, 0)},\n  {latencies}.\n"
        "Work is x86 instructions. Warp instructions are PTX, so spills cost nothing. "
        "See docs/reference/gpu-model.md."
    )


def _ranged(values: Floats, digits: int = 2) -> str:
    return f"{values[0]:,.{digits}f} ({min(values[1:]):,.{digits}f} to {max(values[1:]):,.{digits}f})"


def _amount(value: float) -> str:
    for size, suffix in ((1e9, "G"), (1e6, "M")):
        if value >= size:
            return f"{value / size:.2f}{suffix}"
    return f"{value:,.0f}"
