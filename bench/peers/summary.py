"""Means over seeds, shared by the table and the plot."""

from collections import defaultdict
from dataclasses import dataclass
from statistics import mean

from bench.peers.results import Instance, Results, Run, Sample
from bench.peers.solvers import SOLVERS


@dataclass(frozen=True)
class Score:
    """One solver at one budget."""

    solver: str
    budget: float
    seconds: float
    gap: float | None  # None unless every seed had a tour: a mean of the lucky ones would flatter
    tours: int
    seeds: int
    checked: bool
    peak_mb: float
    error: str | None


@dataclass(frozen=True)
class Summary:
    instance: Instance
    runs: list[Run]

    @property
    def reference(self) -> float:
        """The best known length or, failing that, the shortest of this comparison."""
        lengths = (sample.length for run in self.runs for sample in run.samples if sample.length)
        return self.instance.best_known or min(lengths, default=1.0)

    @property
    def title(self) -> str:
        basis = "" if self.instance.best_known else ", against the shortest tour seen"
        return f"{self.instance.name} ({self.instance.cities:,} cities{basis})"

    def gap(self, length: float) -> float:
        return 100 * (length / self.reference - 1)

    def scores(self) -> list[Score]:
        """By solver, then by rising budget."""
        groups: dict[tuple[str, float], list[tuple[Run, Sample]]] = defaultdict(list)
        for run in self.runs:
            for sample in run.samples:
                groups[run.solver, sample.budget].append((run, sample))
        names = [solver.name for solver in SOLVERS]
        order = sorted(groups, key=lambda key: (names.index(key[0]), key[1]))
        return [self._score(*key, groups[key]) for key in order]

    def _score(self, solver: str, budget: float, group: list[tuple[Run, Sample]]) -> Score:
        lengths = [sample.length for _, sample in group if sample.length is not None]
        return Score(
            solver,
            budget,
            seconds=mean(sample.seconds for _, sample in group),
            gap=self.gap(mean(lengths)) if len(lengths) == len(group) else None,
            tours=len(lengths),
            seeds=len(group),
            checked=all(sample.checked for _, sample in group),
            peak_mb=max(run.peak_mb for run, _ in group),
            error=next((run.error for run, _ in group if run.error), None),
        )


def summaries(results: Results) -> list[Summary]:
    return [
        Summary(one, [run for run in results.runs if run.instance == one.name]) for one in results.instances
    ]
