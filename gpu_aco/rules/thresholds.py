"""Ants choose among a few thresholds. The winning rule's are then moved to the best place in the data."""

from collections.abc import Callable

import numpy as np

from gpu_aco.rules.bits import Flags, Floats
from gpu_aco.rules.model import Rule
from gpu_aco.rules.terms import THRESHOLD_TESTS, Term, matches

type Quality = Callable[[Floats, Floats, int, int], Floats]  # of hits, cases covered, class and length


def sharpened(rule: Rule, values: Floats, right: Flags, quality: Quality, min_cases: int) -> Rule:
    """`right` marks the cases of the rule's class. A term that is no longer worth its price is dropped."""
    terms = list(rule.terms)

    def best(hits: Floats, covered: Floats, length: int) -> tuple[int, float]:
        qualities = quality(hits, covered, rule.label, length)
        return int(qualities.argmax()), qualities.max()

    def worth(terms: list[Term]) -> float:
        covered = right[matches(terms, values)]
        return best(np.array([covered.sum()]), np.array([len(covered)], float), len(terms))[1]

    for place, term in enumerate(terms):
        if term.test not in THRESHOLD_TESTS:
            continue
        column = values[term.column]
        rows = np.flatnonzero(matches(terms[:place] + terms[place + 1 :], values) & ~np.isnan(column))
        rows = rows[column[rows].argsort()[:: 1 if term.test == "<=" else -1]]
        ordered = column[rows]
        sizes = np.flatnonzero(ordered[:-1] != ordered[1:]) + 1  # how many cases each threshold would cover
        if (sizes := sizes[sizes >= min_cases]).size:
            at, reached = best(right[rows].cumsum(dtype=float)[sizes - 1], sizes.astype(float), len(terms))
            if reached >= worth(terms):
                terms[place] = term._replace(value=between(*sorted(ordered[sizes[at] - 1 :][:2].tolist())))
    shorter = max((terms[:place] + terms[place + 1 :] for place in range(len(terms))), key=worth)
    if shorter and worth(shorter) >= worth(terms):
        return sharpened(rule._replace(terms=tuple(shorter)), values, right, quality, min_cases)
    return rule._replace(terms=tuple(terms))


def between(low: float, high: float) -> float:
    """A number of few digits near the middle: at least `low`, and below `high`."""
    middle, leeway = low / 2 + high / 2, high / 8 - low / 8
    if not low < middle < high:
        return low
    shorter = (float(f"{middle:.{digits}g}") for digits in range(1, 18))
    return next(number for number in shorter if abs(number - middle) <= leeway)
