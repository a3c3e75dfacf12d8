"""The steps that whole-tour algorithms are made of. The kernels and the `numpy` backend each provide them."""

from collections.abc import Iterator
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

LOCAL_UPDATES = 8  # ants move in step, and the local update follows each eighth of the way


class Update(NamedTuple):
    """τ ← keep·τ + add"""

    keep: float
    add: float


class Ants(Protocol):
    """A colony's tours and trails. Lengths are the problem's; a step that yields may be left at any yield."""

    cities: int
    best_length: float  # infinite until a tour is adopted

    def tour(self, ant: int) -> NDArray[np.integer]:
        """A copy, in the neighbourhood's numbering."""

    def nearest_neighbour(self) -> Iterator[None]:
        """Makes ant 0's tour a nearest-neighbour tour from a random city."""

    def lay_trails(self, pheromone: float) -> None:
        """Sets τ on every edge, and on any edge that gets a trail later."""

    def construct(self, q0: float, local: Update | None = None) -> Iterator[None]:
        """Every ant builds a tour. `local` is applied to an edge once for each crossing."""

    def improve(self, local_search: str) -> Iterator[None]:
        """The daemon takes each tour just built towards a local optimum, from the edges that the best lacks."""

    def lengths(self) -> NDArray[np.float64]:
        """Of the tours just built."""

    def adopt(self, ant: int) -> None:
        """Makes the ant's tour the best tour. All its edges get trails, candidates or not."""

    def reinforce(self, best: Update, runners_up: int = 0, others: Update = Update(1, 0)) -> None:  # noqa: B008
        """Updates the best tour's edges, and at each city the `runners_up` other edges with most pheromone."""
