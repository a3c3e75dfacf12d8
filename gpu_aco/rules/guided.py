"""The default colony. An ant aims at one class, and sees what each term would gain on the cases it covers.

The constants were chosen on the paper's five sets and nine others, with split seeds from 1000. None of the
splits or further sets in docs/reference/rules-results.md had a part in that.
"""

import math

import numpy as np

from gpu_aco.rules.bits import Flags, Floats, Indices, overlaps
from gpu_aco.rules.cases import Cases
from gpu_aco.rules.colony import NO_TERM, Colony
from gpu_aco.rules.model import Rule
from gpu_aco.rules.pheromone import choose
from gpu_aco.rules.settings import Settings
from gpu_aco.rules.terms import Terms, matches
from gpu_aco.rules.thresholds import sharpened

# A class with more than this share of the remaining cases is left to the default rule. On the paper's sets,
# that was 2 points more accurate than learning rules for every class.
DOMINANT = 0.6
# A rule's information gain must be this share of the description length of its terms, both in nats. At 0.7,
# pure noise often got rules.
EVIDENCE = 0.85
LEAST_GAIN = 0.01  # lets an ant start on an exclusive or, where no first term gains
MOST_TERMS = 8  # per rule; pruning seldom leaves so many
FEW_CASES = 100  # below this, terms are penalised less, or a textbook's 14 rows would get no rule
# In a large table, ants build their rules on a small sample of the cases, and the rules are evaluated on a
# larger one. A rule then takes under 0.1 s.
WALKED_WORDS, WALKED_TERMS, JUDGED_CASES = 32, 768, 8192


class Guided(Colony):
    def __init__(self, cases: Cases, settings: Settings, rng: np.random.Generator) -> None:
        values = cases.values
        if len(cases.labels) > JUDGED_CASES:
            # A rare class needs thresholds around its own values.
            chances = 1 / np.bincount(cases.labels)[cases.labels]
            values = values[:, rng.choice(len(chances), 4 * JUDGED_CASES, p=chances / chances.sum())]
        super().__init__(cases, Terms(cases.attributes, values, settings), settings, rng)
        self.strictness = min(1, math.sqrt(len(cases.labels) / FEW_CASES))

    def set_cases(self, rows: Indices) -> None:
        labels = self.cases.labels[rows]
        totals = np.bincount(labels, minlength=len(self.cases.classes))
        # In this order, any first few cases are a sample in which each class is as likely as another.
        order = (self.rng.exponential(size=len(rows)) * totals[labels]).argsort()
        super().set_cases(rows[order[:JUDGED_CASES]])
        self.offered = self._telling_terms()
        self.walked = self.passing[:WALKED_WORDS].take([*self.offered, NO_TERM], axis=1)
        self.weights = totals / np.maximum(self.totals, 1)
        self.totals = totals.astype(float)
        wanted = (totals > 0) & (totals <= DOMINANT * len(rows))
        self.aims = np.sqrt(totals * wanted).cumsum()
        self.wanted, self.prior = wanted, 1 / np.count_nonzero(totals)
        # The m of the m-estimate grows like the noise in a count. It is capped for a rare class.
        self.caution = np.sqrt(np.clip(9 * totals, 1, len(rows)) * np.maximum(self.weights, 1))
        self.price = self.strictness * self.weights

    def _telling_terms(self) -> Indices:
        """The terms that ants choose among: all, or in a large table those of the highest χ²."""
        if len(self.cases.labels) <= JUDGED_CASES:
            return np.arange(len(self.terms.each))
        counts = overlaps(self.members, self.passing[:, :NO_TERM])
        expected = np.outer(self.totals / self.totals.sum(), counts.sum(axis=0))
        return np.argsort(-((counts - expected) ** 2 / (expected + 1)).sum(axis=0))[:WALKED_TERMS]

    def next_rule(self, rows: Indices) -> Rule | None:
        labels = self.cases.labels[rows]
        if not np.ptp(labels) or not (rule := super().next_rule(rows)) or not self.wanted[rule.label]:
            return None
        values, right = self.cases.values.take(rows, axis=1), labels == rule.label
        rule = sharpened(rule, values, right, self.quality, self.settings.min_cases)
        covered = matches(rule.terms, values)
        gain = _cost(right) - _cost(right[covered]) - _cost(right[~covered])
        price = EVIDENCE * self.strictness * len(rule.terms) * math.log(len(self.terms.each))
        return rule if gain > price else None

    def build(self, pheromone: Floats) -> Indices:
        ants, passing, members = self.settings.ants, self.walked, self.members[:WALKED_WORDS]
        aims = self.aims.searchsorted((np.arange(ants) + self.rng.random()) / ants * self.aims[-1], "right")
        # (words, 2, ants): the cases of its class that each ant covers, and all that it covers.
        covers = np.stack([members[:, aims], passing[:, [NO_TERM] * ants]], axis=1)
        paths, walking = np.full((MOST_TERMS, ants), NO_TERM), np.arange(ants)
        trail = pheromone[self.offered]
        for step in range(MOST_TERMS):
            hits, covered = overlaps(covers.reshape(len(covers), -1), passing).reshape(2, len(walking), -1)
            purity = np.log((hits + 1e-9) / (covered + 1))
            narrows = (hits >= self.settings.min_cases) & (covered < covered[:, NO_TERM:])
            purer = purity - purity[:, NO_TERM:]
            gain = hits * purer.clip(LEAST_GAIN) * narrows  # FOIL's
            chosen = choose(trail * gain[:, :NO_TERM] ** 2, self.settings.phi, self.rng)
            paths[step, walking] = np.where(chosen == NO_TERM, NO_TERM, self.offered[chosen])
            goes_on = (chosen != NO_TERM) & (hits < covered)[np.arange(len(walking)), chosen]
            if not goes_on.any():
                break
            walking = walking[goes_on]
            covers = covers[:, :, goes_on] & passing.take(chosen[goes_on], axis=1)[:, None]
        return paths[: step + 1 if (paths != NO_TERM).any() else 0]

    def quality(self, hits: Floats, covered: Floats, label: Indices | int, length: Indices | int) -> Floats:
        """The m-estimate of the rule's precision, with each term costing one case."""
        caution = self.caution[label]
        estimate = (hits - self.price[label] * length + caution * self.prior) / (covered + caution)
        quality: Floats = np.maximum(estimate, 0) * self.wanted[label]
        return quality


def _cost(flags: Flags) -> float:
    """The description length, in nats, of which cases are flagged."""
    some = int(np.count_nonzero(flags))
    return -sum(part * math.log(part / len(flags)) for part in (some, len(flags) - some) if part)
