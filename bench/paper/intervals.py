"""Confidence intervals for a mean, and for a difference of means."""

import math
from collections.abc import Sequence
from statistics import fmean, variance
from typing import NamedTuple

from scipy.stats import t

CONFIDENCE = 0.95


class Interval(NamedTuple):
    centre: float
    margin: float  # infinite from a single run

    def sign(self) -> int:
        """0 if the interval holds zero."""
        return (self.centre - self.margin > 0) - (self.centre + self.margin < 0)


def mean(values: Sequence[float]) -> Interval:
    return Interval(fmean(values), _margin(values))


def change_percent(before: Sequence[float], after: Sequence[float]) -> Interval | None:
    """The difference of the means, as a share of the first; None if there is no such share.

    The ratio r of the means has the variance of after − r·before, over the first mean squared.
    """
    if not before or not after or not (base := fmean(before)):
        return None
    ratio = fmean(after) / base
    return Interval(100 * (ratio - 1), 100 * _margin([ratio * value for value in before], after) / base)


def _margin(*samples: Sequence[float]) -> float:
    """Student's for one sample, and Welch's for two."""
    if min(map(len, samples)) < 2:
        return math.inf
    shares = [(variance(sample) / len(sample), len(sample) - 1) for sample in samples]
    if not (total := sum(share for share, _ in shares)):
        return 0.0
    freedom = total**2 / sum(share**2 / degrees for share, degrees in shares)
    return float(t.ppf((1 + CONFIDENCE) / 2, freedom)) * math.sqrt(total)
