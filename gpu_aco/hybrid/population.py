"""The steps of `hybrid`, as kernel launches on a population of tours."""

import itertools
import math
from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from gpu_aco.algorithms.ants import EXCHANGES, Trails, with_spare_slots
from gpu_aco.device.launcher import Launcher, Work
from gpu_aco.device.layout import CONSTANTS
from gpu_aco.hybrid import regions, tuning
from gpu_aco.memory import SURELY_FREE
from gpu_aco.preprocess.cycle_form import Cities
from gpu_aco.problem.metrics import Floats
from gpu_aco.settings import Hybrid

NEAR, LONGEST_STRETCH = CONSTANTS["NEAR"], CONSTANTS["LONGEST_STRETCH"]
ENTROPY_UNIT = 1024  # the kernels count f·ln f in whole numbers
# A tour's positions are divided into blocks. One lane ranks all the blocks, and one team moves each.
LEAST_BLOCK, MOST_BLOCKS = 512, 1024
BYTES_PER_CITY = 25  # of one tour: order, position, links, claims and two sets of bits
_TOUR_ARRAYS = "order", "position", "links", "claims", "edits", "usage"


class Population:
    def __init__(self, launcher: Launcher, settings: Hybrid) -> None:
        self.launcher, self.settings = launcher, settings
        self.cities = launcher.cities
        self.size = self._crossovers = self._perturbers = self._foci = 0
        self.incumbents = 0  # 1 while the first tour is the best so far, and not one of the population's own
        self._committing = self._redirected = False
        state = launcher.state
        state.population.stretch = LONGEST_STRETCH // (1 if self.cities >= tuning.LONG_STRETCHES_FROM else 2)
        self.stretches = math.ceil(self.cities / state.population.stretch)
        state.population.alpha = settings.alpha
        state.exchanges = EXCHANGES.get(settings.local_search, 0)
        self.regions = regions.region_count(launcher.graph)
        launcher.set(state.regions, count=self.regions, partitions=1, guide=None)
        shift = math.ceil(math.log2(max(LEAST_BLOCK, self.cities / MOST_BLOCKS)))
        launcher.set(state.commits, shift=shift, blocks=math.ceil(self.cities / 2**shift))

    def fitting(self, size: int) -> int:
        """The size, or fewer tours if they would take more than half the free memory."""
        needed = self._bytes(size)
        return size if needed <= SURELY_FREE else max(1, min(size, size * self._spare_bytes // needed))

    @cached_property
    def _spare_bytes(self) -> int:
        return self.launcher.device.free_bytes() // 2

    def _bytes(self, size: int) -> int:
        """The memory of the tours, their ants and the pheromone."""
        outbox = 4 * (CONSTANTS["EDIT_WORDS"] + CONSTANTS["REMEMBERED"])
        tour = BYTES_PER_CITY * self.cities + outbox * self._outboxes(size)
        return size * tour + 4 * (NEAR + CONSTANTS["SPARE_COUNTS"]) * self.cities

    def resize(self, size: int, focus: Cities | None = None) -> None:
        """Drops the tours and makes room for others. Kicks keep near the `focus`, if there is one."""
        launcher, state = self.launcher, self.launcher.state
        population, commits = state.population, state.commits
        launcher.release(*_TOUR_ARRAYS)
        self._foci = 0 if focus is None else len(focus)
        launcher.require(self._bytes(size))
        self.size = state.tours.count = size
        self._crossovers, self._perturbers = self._ants(size)
        kicks = self._kicks(size) / max(self._perturbers, 1)
        searches = round((tuning.SEARCHES_PER_KICK if focus is None else tuning.FOCUSED_SEARCHES) * kicks)
        launcher.set(
            population, focused=0, crossovers=self._crossovers, kicks=math.ceil(kicks), searches=searches
        )
        if focus is not None:
            near = launcher.graph.near[focus].ravel()
            within_two_steps = np.r_[focus, near, launcher.graph.near[near].ravel()]
            launcher.set(population, focus=within_two_steps, focused=len(within_two_steps))

        launcher.set(population, receivers=np.arange(size), incumbents=0)
        self._redirected = False
        self.incumbents = 0
        usage = np.arange(size + 2)
        growth = np.diff(usage * np.log(np.maximum(usage, 1)))
        launcher.set(
            population, entropy_cost=np.rint((growth - growth[size - 1]) * ENTROPY_UNIT).astype(np.int32)
        )
        by_city, by_leaf = (size, self.cities), (size, launcher.leaves)
        ants = size, self._outboxes(size)
        launcher.allocate(state.tours, order=by_city, position=by_city, visited=by_leaf)
        launcher.allocate(population, links=by_city, tallies=(size, CONSTANTS["TALLIES"]))
        launcher.allocate(population, edit_words=ants, conflicts=ants, edits=(*ants, CONSTANTS["EDIT_WORDS"]))
        launcher.allocate(population, failures=(size, self._crossovers, CONSTANTS["REMEMBERED"]))
        launcher.allocate(commits, edited=(size,), marks=by_leaf, claims=by_city)
        launcher.allocate(commits, block_claims=(size, commits.blocks), sublists=(size, 4 * commits.blocks))

    def guide(self, neighbours: NDArray[np.integer]) -> None:
        """From now on, some starting tours join each city to its two `neighbours` where they can."""
        self.launcher.set(self.launcher.state.regions, guide=neighbours, guided_every=tuning.GUIDED_EVERY)

    def partition(self) -> None:
        """Divides the cities into regions, in as many ways as the tours need, unless that has been done."""
        launcher, state, wanted = self.launcher, self.launcher.state, min(self.size, tuning.PARTITIONS)
        if self.regions > 1 and ("of_leaf" not in launcher.arrays or state.regions.partitions < wanted):
            partitions = regions.partitions(launcher.graph, wanted, state.seed)
            launcher.set(state.regions, partitions=wanted, **partitions)

    def build(self) -> Work:
        """Builds every tour anew, with one ant per region, and takes it to a local optimum."""
        launcher, state = self.launcher, self.launcher.state
        state.round += 1
        self.partition()
        if (count := self.regions) > 1:
            launcher.allocate(state.regions, exchanges=(self.size, count, 4))
        yield from launcher.run("build_region", range(self.size * count))
        for resumed in itertools.count() if state.exchanges else ():
            state.begin = resumed
            state.round += 1
            yield from launcher.run("improve_region", range(self.size * count))
            if state.round not in launcher.read("edited"):  # no region was cut short
                break
        yield from launcher.run("link_region", range(self.size * count))
        if count > 1:
            yield from launcher.run("join_regions", range(self.size))
            self._relist()
        yield from self.count_edges()

    def place(self, index: int, tour: NDArray[np.integer]) -> None:
        """Puts a given tour in the place of one. `count_edges` must follow."""
        self.launcher.write("order", tour, index)
        blocks = self.launcher.state.commits.blocks
        self.launcher.launch("link_tour", blocks, index * blocks)

    def count_edges(self) -> Work:
        """Sets the pheromone and the lengths from the tours as they stand."""
        launcher, state = self.launcher, self.launcher.state
        launcher.allocate(state.population, usage=(self.cities, NEAR + CONSTANTS["SPARE_COUNTS"]))
        launcher.allocate(state.tours, length=(self.size,))
        yield from launcher.run("count_edges", range(self.size * state.commits.blocks))

    def mend(self, cities: Cities | None = None) -> Work:
        """Local search on the whole tours, from these cities or else from those that `build` left pending."""
        launcher, state = self.launcher, self.launcher.state
        if not state.exchanges or (cities is None and self.regions == 1):
            return
        if cities is not None:
            pending = np.zeros((self.size, 32 * launcher.leaves), bool)
            pending[:, cities] = True
            launcher.set(state.tours, visited=np.packbits(pending, 1, "little").view(np.uint32))
        launcher.set(state.population, temperature=0, mending=True)
        self._direct_ants(False)
        for _ in range(tuning.MOST_MENDING_PASSES):
            before = launcher.read("length").mean()
            state.round += 1
            yield from launcher.run("mend", range(self.size * self.stretches))
            self._commit(self.stretches)
            if before - launcher.read("length").mean() <= tuning.LEAST_MENDING_GAIN * before / self.cities:
                return

    def generation(
        self, temperature: float, extra_cycles: int, perturbing: bool = True, intensified: bool = False
    ) -> Work:
        """Ants propose edits, to their own tour or if `intensified` to the best, and the edits go in."""
        launcher, population = self.launcher, self.launcher.state.population
        launcher.state.round += 1
        perturbers = self._perturbers if perturbing or not self._crossovers else 0
        population.perturbers, population.extra_cycles, population.mending = perturbers, extra_cycles, False
        population.temperature = temperature / ENTROPY_UNIT
        penalised = "penalty" in launcher.graph.fields
        population.chain_moves = tuning.PENALISED_CHAIN_MOVES if penalised else tuning.CHAIN_MOVES
        self._direct_ants(intensified)
        yield from launcher.run("crossover", range(self.size * self._crossovers))
        yield from launcher.run("perturb", range(self.size * perturbers))
        self._commit(self._crossovers + perturbers)

    def become(self, tours: Sequence[NDArray[np.integer]], focus: Cities | None = None) -> Work:
        """Makes these tours the population. Kicks keep near the `focus`, if there is one."""
        self._committing = True
        self.resize(len(tours), focus)
        for index, tour in enumerate(tours):
            self.place(index, tour)
        self._committing = False
        yield from self.count_edges()

    def adopt_incumbent(self, tour: NDArray[np.integer], copies: int) -> Work:
        """Puts the best tour so far in the place of the first few.

        The first is then the incumbent. It stays at T = 0 and takes every gain that the others offer, so a
        run has a good tour at any moment. It is no donor, since it would take over.
        """
        for index in range(copies):
            self.place(index, tour)
        self.incumbents = self.launcher.state.population.incumbents = 1
        yield from self.count_edges()

    def make_donor(self, tour: NDArray[np.integer]) -> Work:
        """Makes the best tour so far a donor: the incumbent, or else this one in the place of the longest."""
        self.launcher.state.population.incumbents = 0
        if not self.incumbents:
            self.place(int(self.lengths().argmax()), tour)
            yield from self.count_edges()

    def shrink(self, size: int) -> Work:
        """Keeps the incumbent, and the shortest of the others."""
        incumbents = self.incumbents
        kept = np.r_[:incumbents, incumbents + self.lengths()[incumbents:].argsort()][:size]
        yield from self.become([self.tour(index) for index in kept])
        self.incumbents = self.launcher.state.population.incumbents = incumbents

    def lengths(self) -> Floats:
        return self.launcher.graph.lengths(self.launcher.read("length"))

    def tour(self, index: int) -> NDArray[np.integer]:
        return self.launcher.read("order", index)

    def tours(self) -> Cities:
        """The best first; none if an exception, such as Ctrl-C, has cut a commit short."""
        if self._committing:
            return np.empty((0, self.cities), np.int32)
        return np.asarray(self.launcher.read("order")[self.lengths().argsort()])

    def trails(self) -> Trails:
        """Of the candidate edges."""
        usage = self.launcher.read("usage").ravel()[: self.cities * NEAR].reshape(-1, NEAR)
        return Trails(with_spare_slots(self.launcher.graph.near), np.pad(usage, ((0, 0), (0, 2))) / self.size)

    def _commit(self, ants: int) -> None:
        """The run cannot stop meanwhile, since the tours are not whole."""
        self._committing = True
        if self.cities > tuning.COMBINING_ABOVE:
            self.launcher.state.population.ants = ants
            self.launcher.launch("find_conflicts", self.size * ants)
            self.launcher.launch("combine", self.size)
            ants += 1
        self.launcher.launch("commit", self.size * ants)
        self._relist()
        self._committing = False

    def _direct_ants(self, intensified: bool) -> None:
        """Says which tour each tour's ants work on: their own, or if `intensified` the best of its problem.

        That is never the incumbent, which has already taken what it can. It borrows ants from the others.
        """
        receivers, incumbents = np.arange(self.size), self.incumbents
        if intensified:
            receivers = incumbents + self.launcher.read("length")[..., incumbents:].argmin(
                axis=-1, keepdims=True
            )
        elif incumbents:
            receivers[(receivers + self.launcher.state.round) % tuning.LENDING_EVERY == 0] = 0
        if intensified or incumbents or self._redirected:
            self.launcher.write(
                "receivers", np.broadcast_to(receivers, self.launcher.arrays["receivers"].shape)
            )
        self._redirected = intensified or incumbents > 0

    def _relist(self) -> None:
        launcher, blocks = self.launcher, self.launcher.state.commits.blocks
        launcher.launch("walk_sublists", self.size * math.ceil(2 * blocks / 32))
        launcher.launch("rank_sublists", self.size)
        launcher.launch("write_positions", self.size * blocks)
        launcher.launch("write_order", self.size * blocks)

    def _kicks(self, size: int) -> float:
        """For one tour in one generation. Kicks are no use without the daemon."""
        share = (
            self.settings.scouts
            * (tuning.LONE_KICKS if size == 1 else 1)
            * (self.settings.local_search != "none")
        )
        return share * (tuning.FOCUSED_KICKS * self._foci or self.cities / 1000)

    def _outboxes(self, size: int) -> int:
        """For one tour: one for each ant, and one for their combined edit."""
        return max(sum(self._ants(size)), self.stretches) + (self.cities > tuning.COMBINING_ABOVE)

    def _ants(self, size: int) -> tuple[int, int]:
        """One tour's teams in crossover, and its perturbation ants. One kick per ant keeps a launch short."""
        crossovers = math.ceil(self.settings.followers * self.stretches)
        return crossovers * (size > 1), math.ceil(self._kicks(size))
