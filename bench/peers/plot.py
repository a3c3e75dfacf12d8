"""Gap against whole-process time, one panel an instance."""

import math
from pathlib import Path
from statistics import mean

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter

from bench.peers.results import Results
from bench.peers.solvers import OURS, SOLVERS, Solver
from bench.peers.summary import Summary, summaries

# Okabe and Ito's colours, which stay apart under colour blindness; in the order of SOLVERS.
COLOURS = ("#D55E00", "#0072B2", "#009E73", "#CC79A7", "#777777", "#E6B000")
MARKERS = "os^DvP"
LEAST_GAP = 0.001  # a log axis has no zero, so smaller gaps are drawn here
GREATEST_GAP = 5.0  # first tours are far worse, and would squeeze the part that matters


def draw(results: Results, path: Path) -> None:
    panels = summaries(results)
    columns = 2 if len(panels) == 4 else min(len(panels), 3)
    rows = math.ceil(len(panels) / columns)
    size = (max(4.2 * columns, 7.5), 3.5 * rows + 0.7)
    figure = Figure(figsize=size, layout=ConstrainedLayoutEngine(h_pad=0.1, w_pad=0.1))
    handles: dict[object, Line2D] = {}
    for index, summary in enumerate(panels):
        axes = figure.add_subplot(rows, columns, index + 1)
        _panel(axes, summary)
        handles |= {line.get_label(): line for line in axes.get_lines()}
        if index % columns == 0:
            axes.set_ylabel("gap to best known length")
    if names := [solver.name for solver in SOLVERS if solver.name in handles]:
        lines = [handles[name] for name in names]
        figure.legend(lines, names, loc="outside upper center", ncols=len(names), frameon=False)
    figure.supxlabel(f"whole-process time on one core of {results.hardware['cpu']}", fontsize="medium")
    figure.savefig(path, dpi=150)


def _panel(axes: Axes, summary: Summary) -> None:
    scores = [(score, max(score.gap, LEAST_GAP)) for score in summary.scores() if score.gap is not None]
    for solver, colour, marker in zip(SOLVERS, COLOURS, MARKERS, strict=True):
        marks = [(score.seconds, gap) for score, gap in scores if score.solver == solver.name]
        if not marks:
            continue
        points = sorted([point for point in _mean_curve(summary, solver) if point[0] < marks[-1][0]] + marks)
        axes.plot(
            *zip(*points, strict=True),
            label=solver.name,
            color=colour,
            marker=marker,
            markevery=[points.index(mark) for mark in marks],
            markersize=6 if solver is OURS else 4.5,
            linewidth=2.6 if solver is OURS else 1.4,
            zorder=3 if solver is OURS else 2,
        )
    axes.set(xscale="log", yscale="log")
    axes.set_title(summary.title, fontsize="medium")
    if scores:
        times, gaps = [score.seconds for score, _ in scores], [gap for _, gap in scores]
        axes.set_xlim(min(times) / 1.5, max(times) * 1.2)
        axes.set_ylim(min(gaps) / 1.5, max(min(max(gaps) * 2, GREATEST_GAP), min(gaps) * 10))
    for axis, unit, steps in ((axes.xaxis, " s", (1, 2, 5)), (axes.yaxis, "%", (1, 3))):
        axis.set_major_locator(LogLocator(subs=steps))
        axis.set_major_formatter(FuncFormatter(lambda value, _, unit=unit: _tick(value, unit)))
        axis.set_minor_formatter(NullFormatter())
    axes.tick_params(which="minor", length=0)
    axes.grid(color="#E6E6E6")
    axes.spines[["top", "right"]].set_visible(False)


def _tick(value: float, unit: str) -> str:
    return f"{'≤' if unit == '%' and math.isclose(value, LEAST_GAP) else ''}{value:g}{unit}"


def _mean_curve(summary: Summary, solver: Solver) -> list[tuple[float, float]]:
    """The mean gap of a solver that prints its progress, from when every seed has a tour."""
    curves = [run.curve for run in summary.runs if run.solver == solver.name]
    if solver.progress is None or not all(curves):
        return []
    start = max(curve[0][0] for curve in curves)
    times = sorted({seconds for curve in curves for seconds, _ in curve if seconds >= start})
    lengths = [mean(min(length for at, length in curve if at <= now) for curve in curves) for now in times]
    return [(now, max(summary.gap(length), LEAST_GAP)) for now, length in zip(times, lengths, strict=True)]
