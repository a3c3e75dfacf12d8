"""The steps of the whole-tour algorithms, as kernel launches."""

import itertools
import math

import numpy as np
from numpy.typing import NDArray

from gpu_aco.backends.ants import LOCAL_UPDATES, Update
from gpu_aco.backends.layout import STRUCTS
from gpu_aco.backends.machine import Machine, Work
from gpu_aco.problem.candidates import Cities

EXCHANGES = {"2-opt": 2, "3-opt": 3}


class KernelAnts:
    """Implements `Ants`. The steps act on the tours in `active`: all of them, unless a caller narrows it."""

    def __init__(self, machine: Machine, count: int, candidates: Cities, alpha: float, beta: float) -> None:
        self.machine, self.cities = machine, machine.cities
        self.best_length = math.inf
        self._initial = 1.0
        state, cities = machine.state, machine.cities
        spare = np.tile(np.arange(cities, dtype=np.int32)[:, None], 2)
        rows = np.hstack([candidates, spare])
        machine.require(3 * rows.nbytes + count * cities * 9)
        machine.set(state.trails, width=rows.shape[1], city=rows, alpha=alpha, beta=beta)
        machine.set(state.trails, best_links=np.full_like(spare, -1))
        machine.allocate(state.trails, pheromone=rows.shape, visibility=rows.shape)
        self.resize(count)

    def resize(self, count: int) -> None:
        """Drops the ants' tours and makes room for `count`."""
        tours, shape = self.machine.state.tours, (count, self.cities)
        self.count = tours.count = count
        self.active = range(count)
        self.machine.allocate(tours, order=shape, position=shape, length=(count,), visited=(count, self.machine.leaves))

    def tour(self, ant: int) -> NDArray[np.integer]:
        return self.machine.read("order", ant)

    def nearest_neighbour(self) -> Work:
        trails = self.machine.state.trails
        beta, trails.beta = trails.beta, 2  # any positive power ranks the candidates by distance
        self.lay_trails(1.0)
        trails.beta = beta
        yield from self._construct(range(1), q0=1.0, local=None)

    def lay_trails(self, pheromone: float) -> None:
        self._initial = pheromone
        self._update_cities("lay_trails", Update(0, pheromone))

    def construct(self, q0: float, local: Update | None = None) -> Work:
        yield from self._construct(range(self.count), q0, local)

    def _construct(self, tours: range, q0: float, local: Update | None) -> Work:
        machine, state = self.machine, self.machine.state
        self.active = tours
        state.round += 1
        state.trails.exploit_below = round(q0 * 2**24)
        parts = min(LOCAL_UPDATES, self.cities) if local else 1
        for begin, end in itertools.pairwise(self.cities * part // parts for part in range(parts + 1)):
            yield from machine.sweep("construct", tours, range(begin, end))
            if local:
                state.begin, state.end, state.update = begin, end, STRUCTS["Update"](*local)
                yield from machine.run("wear_trails", tours)
        self._measured: NDArray[np.float64] | None = None

    def improve(self, local_search: str) -> Work:
        if local_search in EXCHANGES:
            self.machine.state.exchanges = EXCHANGES[local_search]
            self._measured = None
            yield from self.machine.sweep("improve", self.active, range(self.cities))

    def lengths(self) -> NDArray[np.float64]:
        if self._measured is None:
            self.machine.launch("measure", len(self.active), self.active.start)
            self._measured = self.machine.read("length")[: self.active.stop] / self.machine.graph.scale
        return self._measured

    def adopt(self, ant: int) -> None:
        self.best_length = float(self.lengths()[ant])
        self.machine.state.source = ant
        self._update_cities("adopt", Update(0, self._initial))

    def reinforce(self, best: Update, runners_up: int = 0, others: Update = Update(1, 0)) -> None:  # noqa: B008
        self.machine.set(self.machine.state, runners_up=runners_up, runner_up_update=STRUCTS["Update"](*others))
        self._update_cities("reinforce", best)

    def _update_cities(self, kernel: str, update: Update) -> None:
        self.machine.state.update = STRUCTS["Update"](*update)
        self.machine.launch(kernel, self.machine.blocks)
