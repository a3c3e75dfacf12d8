"""The best length over time, one panel a problem. Needs matplotlib."""

import math
from pathlib import Path

import numpy as np

from gpu_aco.benchmark.trials import Comparison, Trial
from gpu_aco.errors import InputError
from gpu_aco.formats.text import printable
from gpu_aco.problem.metrics import Floats

SUFFIXES = (".png", ".svg", ".pdf")
DASHES = {"cuda": "solid", "cpu": "dashed", "numpy": "dotted"}
COLUMNS = 3


def check(path: str) -> None:
    """Refuses, before any run, a plot that could not be drawn."""
    if Path(path).suffix.lower() not in SUFFIXES:
        raise InputError(f"a plot's name must end in one of {', '.join(SUFFIXES)}, not {path!r}")
    try:
        import matplotlib  # noqa: F401
    except ImportError:
        raise InputError('a plot needs matplotlib; reinstall with `pip install ".[plot]"`') from None


def draw(comparison: Comparison, path: str) -> None:
    from matplotlib.figure import Figure
    from matplotlib.ticker import LogLocator

    problems = list(dict.fromkeys(contest.problem for contest in comparison.contests))
    columns, rows = min(len(problems), COLUMNS), math.ceil(len(problems) / COLUMNS)
    figure = Figure(figsize=(5.5 * columns, 4 * rows), layout="constrained")
    for index, problem in enumerate(problems):
        axes, known = figure.add_subplot(rows, columns, index + 1), problem.best_known
        for colour, contest in enumerate(each for each in comparison.contests if each.problem is problem):
            for backend, trials in contest.trials.items():
                seconds, lengths = mean_curve(trials)
                heights = 100 * (lengths / known - 1) if known else lengths
                label, dashes = f"{contest.algorithm} on {backend}", DASHES[backend]
                axes.step(seconds, heights, where="post", label=label, color=f"C{colour}", linestyle=dashes)
        axes.set(xscale="log", xlabel="seconds", ylabel="mean gap, %" if known else "mean length")
        axes.minorticks_off()
        axes.xaxis.set_major_locator(LogLocator(subs=(1, 3)))
        axes.xaxis.set_major_formatter("{x:g}")
        if known:  # logarithmic but for the last stretch, since a gap can be zero
            axes.set_yscale("symlog", linthresh=0.1, linscale=0.5)
            axes.yaxis.set_major_formatter("{x:g}")
            axes.set_ylim(-0.01, 1.5 * axes.get_ylim()[1])
        axes.set_title(printable(problem.name), parse_math=False)
        axes.grid(color="#E6E6E6")
        axes.legend(frameon=False)
    figure.savefig(path, dpi=150)


def mean_curve(trials: list[Trial]) -> tuple[Floats, Floats]:
    """Times, and the runs' mean best length at each: from when all have a tour until the last one ends."""
    histories = [np.array(trial.result.history, float) for trial in trials]
    end = max(trial.result.seconds for trial in trials)
    seconds = np.unique(np.concatenate([[end], *(history[:, 0] for history in histories)]))
    seconds = seconds[seconds >= max(history[0, 0] for history in histories)]
    lengths = [history[np.searchsorted(history[:, 0], seconds, side="right") - 1, 2] for history in histories]
    return seconds, np.mean(lengths, axis=0)
