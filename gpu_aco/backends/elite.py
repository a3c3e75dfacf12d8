"""The steps of `hybrid`, as kernel launches on a colony of elite tours."""

import math

import numpy as np
from numpy.typing import NDArray

from gpu_aco.backends.graph import NEAR
from gpu_aco.backends.layout import CONSTANTS
from gpu_aco.backends.machine import Machine, Work

STRETCH = 1024
CROWDING_UNIT = 1024  # the kernels count f·ln f in whole numbers


class Elite:
    """Takes over the tours that the machine holds."""

    def __init__(self, machine: Machine, followers: float, scouts: float) -> None:
        self.machine, self.size = machine, machine.state.tours.count
        elite, cities = machine.state.elite, machine.cities
        self.followers = math.ceil(followers * math.ceil(cities / STRETCH)) if self.size > 1 else 0
        self.scouts = int(scouts > 0)
        usage = np.arange(self.size + 2)
        crowding = np.diff(usage * np.log(np.maximum(usage, 1)))
        machine.set(
            elite,
            followers=self.followers,
            scouts=self.scouts,
            stretch=STRETCH,
            kicks=math.ceil(scouts * cities / 1000),
            share=self.size / 20,
            crowding=np.rint(crowding * CROWDING_UNIT).astype(np.int32),
            x3=100, x4=100, x5=8, x7=4, x0=1
        )
        ants = (self.size, self.followers + self.scouts)
        machine.allocate(elite, links=(self.size, cities), usage=(cities, NEAR), edit_words=ants)
        machine.allocate(elite, edits=(*ants, CONSTANTS["EDIT_WORDS"]), tallies=(self.size, CONSTANTS["TALLIES"]))

    def enlist(self) -> Work:
        yield from self.machine.run("enlist", range(self.size))

    def propose(self, temperature: float) -> Work:
        self.machine.state.round += 1
        self.machine.state.elite.temperature = temperature / CROWDING_UNIT
        yield from self.machine.run("follow", range(self.size * self.followers))
        yield from self.machine.run("scout", range(self.size * self.scouts))

    def commit(self) -> Work:
        yield from self.machine.run("commit", range(self.size))

    def lengths(self) -> NDArray[np.float64]:
        return self.machine.read("length") / self.machine.graph.scale
