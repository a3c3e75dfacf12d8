"""The pheromone updates of Lalbakhsh, Zaeri and Lalbakhsh (2013), and an ant's choice of a term."""

import numpy as np

from gpu_aco.rules.bits import Floats, Indices
from gpu_aco.rules.settings import Settings


def updated(pheromone: Floats, used: Indices, quality: float, attributes: int, settings: Settings) -> Floats:
    """τ after a rule of quality Q has reinforced the terms that it uses. It sums to 1."""
    others = quality / (2 * attributes) if settings.update == "nonlinear" else 0.0
    factor = np.full(len(pheromone), 1 + others)
    if settings.update == "ant-miner-3":
        factor[used] = (1 - settings.rho) + (1 - 1 / (1 + quality))
    else:
        factor[used] = 1 + quality
    # A term's pheromone must not round to nothing, or no ant could take it even as the last one left.
    grown: Floats = np.maximum(pheromone * factor, 1e-100)
    grown /= grown.sum()
    return grown


def choose(attraction: Floats, phi: float, rng: np.random.Generator) -> Indices:
    """For each row of τ·η: by roulette with probability φ, otherwise the largest. -1 for a row of zeros."""
    wheel = attraction.cumsum(axis=1)
    total = wheel[:, -1]
    explores, spin = rng.random((2, len(attraction)))
    drawn = (wheel > (spin * total)[:, None]).argmax(axis=1)
    return np.where(total > 0, np.where(explores < phi, drawn, attraction.argmax(axis=1)), -1)
