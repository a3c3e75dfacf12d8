"""A matrix's candidates, by one pass over it: see `kernels/preprocess/alpha_nearness.cuh`."""

import math
from collections.abc import Generator
from typing import NamedTuple

import numpy as np

from gpu_aco.device.launcher import Launcher
from gpu_aco.device.layout import CONSTANTS
from gpu_aco.preprocess.cycle_form import Cities
from gpu_aco.preprocess.dendrogram import Dendrogram
from gpu_aco.problem.metrics import Ints

NEAR, LEAF = CONSTANTS["NEAR"], CONSTANTS["LEAF"]


class AlphaNearest(NamedTuple):
    near: Cities  # a row per city
    # The most by which any other 1-tree is cheaper. Its edges can be matched with the cities, and each with
    # a different edge of this tree that it replaces. So no city saves more than its least α.
    saving: int


def alpha_nearest(
    launcher: Launcher, pi: Ints, clusters: Dendrogram | None
) -> Generator[None, None, AlphaNearest]:
    """`clusters` are those of a 1-tree under the penalties. With none, α is just the edge's weight."""
    struct, cities = launcher.state.tree, launcher.cities
    order, linkage = (np.arange(cities), np.zeros(cities)) if clusters is None else clusters[:2]
    if not launcher.graph.form.problem.symmetric:  # a row's two cities are always next to each other
        order, linkage = order[::2] // 2, linkage[::2]
    launcher.set(struct, pi=pi, dendrogram=np.array([order, order.argsort()]), linkage=linkage)
    launcher.allocate(struct, alpha_keys=(NEAR, cities), alpha_nearest=(cities, NEAR), least_alpha=(cities,))
    yield from launcher.run("scan_rows", range(math.ceil(len(order) / LEAF)))
    launcher.launch("choose_alpha_nearest", launcher.blocks)
    found = AlphaNearest(launcher.read("alpha_nearest"), -int(launcher.read("least_alpha").sum()))
    launcher.release("dendrogram", "linkage", "alpha_keys", "alpha_nearest", "least_alpha")
    return found
