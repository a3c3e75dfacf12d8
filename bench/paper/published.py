"""The figures of Lalbakhsh, Zaeri and Lalbakhsh (2013), doi:10.1587/transinf.E96.D.2309."""

from typing import NamedTuple

BASELINE, PROPOSED = ALGORITHMS = "acs-nn", "nonlinear"


class Published(NamedTuple):
    optimum: int
    lengths: tuple[tuple[int, float], tuple[int, float]]  # the best and the mean of each of ALGORITHMS
    gains: tuple[float, float, float, float]  # claimed, in percent: branching, best tour, iterations, time


PUBLISHED = {
    "d198": Published(15780, ((16353, 16700.37), (16258, 16655.77)), (7.2, 0.5, 0.9, 13.7)),
    "d1291": Published(50801, ((55336, 56669.63), (54793, 55803.60)), (7.4, 1.0, 8.5, 10.3)),
    "pcb3038": Published(137694, ((163459, 166798.53), (162793, 164650.70)), (3.8, 0.4, 26, 26.6)),
    "rl5934": Published(556045, ((648899, 663131.87), (639483, 648758.47)), (8.4, 1.4, 32, 28.1)),
    "pla7397": Published(23260728, ((27711693, 28210545.33), (27438467, 27847044.50)), (5.4, 1, 44.5, 39.5)),
    "rl11849": Published(923288, ((1103806, 1119696.73), (1082890, 1093732.73)), (11.9, 1.9, 26, 19)),
}
