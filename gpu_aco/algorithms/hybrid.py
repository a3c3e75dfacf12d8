"""Elite tours, improved by ants that each propose a small edit."""

from gpu_aco.algorithms.run import Run
from gpu_aco.backends.elite import Elite
from gpu_aco.backends.kernel_ants import KernelAnts
from gpu_aco.backends.machine import Machine, Work
from gpu_aco.settings import Hybrid


def search(machine: Machine, settings: Hybrid, run: Run) -> Work:
    ants = KernelAnts(machine, settings.elite or 16, machine.graph.near, 1, 2)
    ants.lay_trails(1)
    yield from ants.construct(0.9)
    yield from ants.improve(settings.local_search)
    ants.lengths()
    elite = Elite(machine, settings.followers, settings.scouts)
    yield from elite.enlist()
    for number in range(150):
        yield from elite.propose(settings.crowding / 2.5 * max(0, 1 - number / 100))
        yield from elite.commit()
        lengths = elite.lengths()
        run.offer(lengths.min(), ants.tour(int(lengths.argmin())))
        run.iterations += 1
        yield
