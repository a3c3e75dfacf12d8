"""Maps of a tour and of the pheromone trails."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from gpu_aco.view import figures
from gpu_aco.view.sheet import Sheet
from gpu_aco.view.trails import strongest

if TYPE_CHECKING:
    from collections.abc import Sequence

    from matplotlib.figure import Figure
    from numpy.typing import ArrayLike

    from gpu_aco.formats.text import Source
    from gpu_aco.problem import Problem
    from gpu_aco.result import Edges

SHADES = 10  # a line for each shade draws many times faster than a line for each edge


def plot_tour(
    problem: Problem, tour: ArrayLike, path: Source | None = None, labels: Sequence[str] | None = None
) -> Figure:
    """Draws a tour of indices, and saves it if there is a path: .png, .svg or .pdf. Labels replace ids."""
    length, order = problem.tour_length(tour), np.asarray(tour)
    sheet = Sheet(problem, path)
    sheet.walk(order if problem.open else np.append(order, order[0]), color=figures.INK, linewidth=sheet.pen)
    if len(problem.fixed):
        sheet.edges(problem.fixed, color=figures.ACCENT, linewidth=max(1.5, 2 * sheet.pen), label="fixed")
    sheet.cities(labels)
    ends = {"markersize": 8, "markeredgecolor": "white"}
    if problem.open or problem.start is not None:
        sheet.mark(order[:1], marker="o", color="#2B8A3E", label="start", **ends)
    if problem.open:
        sheet.mark(order[-1:], marker="s", color="#C92A2A", label="end", **ends)
    if sheet.axes.get_legend_handles_labels()[0]:
        sheet.figure.legend(loc="outside lower center", ncols=3, frameon=False)

    facts = [
        _cities(problem),
        "open path of " * problem.open + figures.length_fact(length) + sheet.projection.unit,
    ]
    if problem.best_known:
        facts.append(f"{100 * (length / problem.best_known - 1):.3f}% above the best known")
    figures.entitle(sheet.axes, problem.name, *facts)
    return figures.finish(sheet.figure, path)


def plot_trails(
    problem: Problem, trails: Edges, path: Source | None = None, labels: Sequence[str] | None = None
) -> Figure:
    """Draws what `Solver.trails()` gave: the more pheromone, the darker and wider the edge."""
    sheet = Sheet(problem, path)
    from matplotlib.cm import ScalarMappable
    from matplotlib.colors import LinearSegmentedColormap, Normalize

    colours = LinearSegmentedColormap.from_list("trails", ["#FFE8CC", "#FD7E14", "#7A1F00"], SHADES)
    shown = strongest(trails, problem.cities)
    shades = np.minimum((shown.strength * SHADES).astype(int), SHADES - 1)
    for shade in np.unique(shades):
        sheet.edges(
            shown.ends[shades == shade],
            color=colours(shade),
            linewidth=sheet.pen * (0.4 + shade / SHADES),
        )
    sheet.cities(labels)
    key = ScalarMappable(Normalize(0, 1), colours)
    sheet.figure.colorbar(key, ax=sheet.axes, location="bottom", shrink=0.4, pad=0.02, label="pheromone")
    count = figures.counted(len(trails.ends), "trail")
    if len(shown.ends) < len(trails.ends):
        count = f"the strongest {len(shown.ends):,} of {count}"
    figures.entitle(sheet.axes, problem.name, _cities(problem), count)
    return figures.finish(sheet.figure, path)


def _cities(problem: Problem) -> str:
    return figures.counted(problem.cities, "city", "cities")
