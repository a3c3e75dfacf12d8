"""A problem in the form the kernels read: whole-number lengths, candidate lists and bounding boxes."""

import math
import weakref
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gpu_aco.device.launcher import Launcher, run_through
from gpu_aco.device.layout import CONSTANTS
from gpu_aco.preprocess.alpha_nearness import alpha_nearest
from gpu_aco.preprocess.candidates import CandidateSet
from gpu_aco.preprocess.cycle_form import Cities
from gpu_aco.problem import Metric, metrics
from gpu_aco.problem.metrics import Floats

NEAR, LEAF = CONSTANTS["NEAR"], CONSTANTS["LEAF"]
TYPICAL_EDGE = 2.0**20  # units in a typical fractional edge: six digits, and still room in 32 bits
TYPICAL_STEP = 2.0**18  # in a matrix, from one candidate's length to the next's
SPACING_RANK = 4
# A city's two shortest edges appear this many spacings long. Less makes edge entropy count for less, which
# suited random matrices, and more suited flow shops.
LEVEL_BELOW = 0.5
SAMPLE, SAMPLE_ROWS = 10_000, 200  # points, or rows of a matrix, whose neighbours give the typical edge

KERNEL_METRICS = {
    Metric.EUC_2D: "EUCLIDEAN_2D",
    Metric.EUC_3D: "EUCLIDEAN_3D",
    Metric.CEIL_2D: "CEILING_2D",
    Metric.FLOOR_2D: "FLOORED_2D",
    Metric.MAN_2D: "MANHATTAN",
    Metric.MAN_3D: "MANHATTAN",
    Metric.MAX_2D: "MAXIMUM",
    Metric.MAX_3D: "MAXIMUM",
    Metric.ATT: "PSEUDO_EUCLIDEAN",
    **dict.fromkeys(metrics.RADII, "SPHERE"),
    Metric.EXPLICIT: "MATRIX",
}


class Graph:
    """`fields` fills the kernels' struct of the same name. Their lengths are `scale` times the problem's."""

    def __init__(self, form: CandidateSet, preferred: Cities | None = None) -> None:
        """`preferred` are the caller's own candidates."""
        self.form = form
        self.cities = form.cities
        self._penalty_total = 0  # what the penalties add to every tour
        problem = form.problem
        self.scale = 1.0 if problem.integral else _fixed_point_scale(form)

        self.fields: dict[str, Any] = {
            "cities": self.cities,
            "metric": CONSTANTS[KERNEL_METRICS[problem.metric] if problem.symmetric else "ASYMMETRIC"],
            "hub": form.hub,
            "partner": form.partner,
            "radius": metrics.RADII.get(problem.metric, 0) * self.scale,
        }
        if preferred is not None:
            self.fields["preferred"] = preferred
        if form.matrix is not None:
            self.fields["matrix"] = form.matrix if problem.integral else np.rint(form.matrix * self.scale)
        else:
            assert form.space is not None
            space = form.space if problem.integral or problem.metric.spherical else form.space * self.scale
            if form.hub >= 0:  # any place would do, and this one widens no box
                space = np.vstack([space, space[-1]])
            self.fields["plane"] = space[:, :2]
            if space.shape[1] == 3:
                self.fields["height"] = space[:, 2]

    def complete(self, launcher: Launcher) -> None:
        """Has the kernels work out the rest of their struct, once the launcher holds `fields`."""
        self._launcher = weakref.proxy(launcher)  # which holds this graph, and must go when it is let go
        struct, rows = launcher.state.graph, (launcher.cities, NEAR)
        if "matrix" in self.fields:
            launcher.allocate(struct, near_length=rows)
            if "near" not in self.fields:
                nearest = run_through(alpha_nearest(launcher, np.zeros(self.cities, np.int64), None))
                launcher.set(struct, near=nearest.near)
            launcher.launch("measure_candidates", launcher.blocks)
            return
        bound_kd_tree(launcher)
        launcher.require(2 * 4 * math.prod(rows))
        launcher.allocate(struct, near=rows, near_length=rows)
        launcher.launch("find_candidates", launcher.leaves)
        launcher.launch("find_hub_candidates", 1)
        launcher.release("tree_box")
        if "preferred" in self.fields:
            launcher.launch("measure_candidates", launcher.blocks)

    def penalise(self, launcher: Launcher, near: Cities, penalties: Floats) -> None:
        """Gives a matrix these candidates, and adds each city's penalty to its edges.

        That adds the same to every tour, but makes the gain of half a move a far better guide.
        """
        form, cities = self.form, np.arange(self.cities)
        most = 2.0**59 / self.cities  # so that a tour's length still fits 64 bits
        pi = np.rint(penalties.clip(-most, most)).astype(np.int64)
        lengths = np.sort(form.distance(cities[:, None], near) * self.scale + pi[near] + pi[:, None], axis=1)
        level = np.rint((lengths[:, :2].mean(axis=1) - LEVEL_BELOW * spacing_of(lengths)) / 2).astype(
            np.int64
        )
        shift = round(level.mean())  # makes a tour about as long as its edges appear to be
        edges = 2 if form.partner is None else 2 - (form.partner >= 0)
        self._penalty_total = sum(((pi - shift) * edges).tolist())
        self._replace(launcher, near=near, penalty=pi - shift, level=level - shift)

    def drop_penalties(self, launcher: Launcher) -> None:
        if "penalty" in self.fields:
            self._penalty_total = 0
            self._replace(launcher, penalty=None, level=None)

    def _replace(self, launcher: Launcher, **fields: NDArray[Any] | None) -> None:
        self.fields = {
            name: value
            for name, value in (self.fields | fields).items()
            if name not in fields or value is not None
        }
        vars(self).pop("near", None)
        launcher.set(launcher.state.graph, **fields)
        launcher.launch("measure_candidates", launcher.blocks)

    @cached_property
    def longest(self) -> float:
        """A bound on the length of any edge, in the kernels' units."""
        return self.form.longest_edge * self.scale + 1

    @cached_property
    def spacing(self) -> float:
        """The median of `spacing_of` a matrix's candidates, in the kernels' units. It is at least 1."""
        spacings = spacing_of(self.form.distance(np.arange(self.cities)[:, None], self.near) * self.scale)
        return float(np.median(spacings[spacings > 0])) if spacings.any() else 1.0

    @cached_property
    def near(self) -> Cities:
        """The host's copy of the candidates, one row per city. A batch has a first axis of problems."""
        rows: Cities = self._launcher.read("near")
        return rows.reshape(*rows.shape[:-2], -1, NEAR)

    @cached_property
    def leaf_box(self) -> Floats:
        """The host's copy, for points: one row per leaf, with its corners in the kernels' units."""
        return np.asarray(self._launcher.read("leaf_box"))

    def lengths(self, measured: NDArray[np.integer]) -> Floats:
        """Tours' lengths as the kernels have them, in the problem's units."""
        return np.asarray((measured - self._penalty_total) / self.scale + self.form.offset)


def spacing_of(lengths: NDArray[Any]) -> NDArray[Any]:
    """How much longer each row's fifth shortest candidate edge is than its shortest.

    Unlike a length, it stays the same when a constant is added to all of a city's edges.
    """
    ranked = np.sort(lengths, axis=1)
    rank: int = min(SPACING_RANK, ranked.shape[1] - 1)
    spacing: NDArray[Any] = ranked[:, rank] - ranked[:, 0]
    return spacing


def bound_kd_tree(launcher: Launcher) -> None:
    """Works out the bounding boxes of the points' k-d tree."""
    leaves, groups = launcher.leaves, math.ceil(launcher.leaves / LEAF)
    nodes = 2 * LEAF << (groups - 1).bit_length()
    launcher.require(8 * 12 * nodes)
    launcher.allocate(launcher.state.graph, leaf_box=(leaves, 6), group_box=(groups, 6), tree_box=(nodes, 12))
    launcher.launch("bound_leaves", groups)
    launcher.launch("bound_tree", 1)


def _fixed_point_scale(form: CandidateSet) -> float:
    """A power of two, so that scaling is exact; small enough for any tour's length to fit 64 bits."""
    if (matrix := form.matrix) is None:
        sample = np.arange(0, form.places - 1, 1 + form.cities // SAMPLE)[:, None]
        lengths = form.distance(sample, sample + 1)  # the next in k-d order
    else:  # the differences between candidates need digits too, however much they all have in common
        step = 1 + len(matrix) // SAMPLE_ROWS
        lengths = np.diff(np.sort(np.r_[matrix[::step], matrix.T[::step]])[:, : NEAR + 1])
    positive = lengths[(lengths > 0) & (lengths < form.least_barrier)]
    if (longest := form.longest_edge) == 0:
        return 1.0
    typical = float(np.median(positive)) if positive.size else longest
    most = min(2.0**52, 2.0**61 / form.cities) / longest
    return float(
        2.0 ** math.floor(math.log2(min((TYPICAL_EDGE if matrix is None else TYPICAL_STEP) / typical, most)))
    )
