"""The runs as Markdown."""

from collections.abc import Sequence
from statistics import fmean

from bench.markdown import table
from bench.paper import intervals
from bench.rules.learners import Outcome
from bench.rules.sets import PUBLISHED

type Runs = dict[str, dict[str, list[Outcome]]]  # by set, then learner; none where a learner cannot run
type Columns = dict[str, list[float | None]]


def means(runs: Runs, figure: str) -> Columns:
    return {
        learner: [
            fmean(getattr(run, figure) for run in own[learner]) if own[learner] else None
            for own in runs.values()
        ]
        for learner in next(iter(runs.values()))
    }


def paper(figure: int) -> Columns:
    return {
        "paper, 3.0": [published.ant_miner_3[figure] for published in PUBLISHED.values()],
        "paper, nonlinear": [published.nonlinear[figure] for published in PUBLISHED.values()],
    }


def by_set(title: str, runs: Runs, columns: Columns, digits: int = 1) -> str:
    def cells(figures: Sequence[float | None]) -> list[str]:
        whole = [figure for figure in figures if figure is not None]
        mean = fmean(whole) if len(whole) == len(figures) else None
        return ["-" if figure is None else f"{figure:.{digits}f}" for figure in [*figures, mean]]

    rows = zip([*runs, "mean"], *map(cells, columns.values()), strict=True)
    return table([title, *columns], list(map(list, rows)))


def gains(runs: Runs, pairs: Sequence[tuple[str, str]]) -> str:
    """Differences on the same splits, with Student's 95% interval."""
    columns = []
    for first, second in pairs:
        differences = [
            [ours.accuracy - theirs.accuracy for ours, theirs in zip(own[first], own[second], strict=True)]
            for own in runs.values()
        ]
        differences.append(list(map(fmean, zip(*differences, strict=True))))
        columns.append(
            [f"{gain.centre:+.1f} ± {gain.margin:.1f}" for gain in map(intervals.mean, differences)]
        )
    header = ["Gain in accuracy, points", *(f"{first} over {second}" for first, second in pairs)]
    return table(header, list(map(list, zip([*runs, "mean"], *columns, strict=True))))


def times(runs: Runs) -> str:
    columns = means(runs, "seconds")
    pairs = zip(columns["default"], columns["RIPPER"], strict=True)
    columns["default / RIPPER"] = [ours / theirs if ours and theirs else None for ours, theirs in pairs]
    return by_set("Seconds per fit", runs, columns, digits=3)
