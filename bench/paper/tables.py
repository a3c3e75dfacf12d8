"""Our figures beside the paper's, as Markdown."""

import math
from collections import defaultdict
from statistics import fmean, stdev

from bench.markdown import table
from bench.paper.intervals import CONFIDENCE, Interval, change_percent, mean
from bench.paper.published import ALGORITHMS, BASELINE, PROPOSED, PUBLISHED
from bench.paper.record import Case, Outcome

LEGEND = (
    f"± gives {CONFIDENCE:.0%} confidence intervals. A gain is that of `{PROPOSED}` over `{BASELINE}`, in "
    "percent: more branching, a shorter tour, and fewer iterations and seconds until the best was found. "
    "The paper's claim is in brackets. ✓ marks an interval wholly above zero, and ✗ one wholly below."
)
type Groups = dict[str, dict[str, list[Outcome]]]  # by instance, then algorithm


def markdown(outcomes: dict[Case, Outcome]) -> str:
    parts = [LEGEND]
    for local_search in dict.fromkeys(case.local_search for case in outcomes):
        groups: Groups = defaultdict(lambda: defaultdict(list))
        for case, outcome in outcomes.items():
            if case.local_search == local_search:
                groups[case.instance][case.algorithm].append(outcome)
        title = "No local search" if local_search == "none" else f"With {local_search}"
        parts += [f"### {title}", _lengths(groups), _measurements(groups), _gains(groups)]
    return "\n\n".join(parts)


def _lengths(groups: Groups) -> str:
    rows = []
    for instance, runs in groups.items():
        optimum, published, _ = PUBLISHED[instance]
        for algorithm, (best, average) in zip(ALGORITHMS, published, strict=True):
            lengths = [outcome.length for outcome in runs[algorithm]]
            ours = mean(lengths)
            cells = best, min(lengths), f"{average:.0f}", _text(ours, 0)
            gaps = [f"{100 * (length / optimum - 1):.2f}%" for length in (average, ours.centre)]
            rows.append([instance, f"`{algorithm}`", str(len(lengths)), *map(str, cells), *gaps])
    sides = [f"{whose} {figure}" for figure in ("best", "mean", "gap") for whose in ("Paper's", "Our")]
    return table(["Instance", "Algorithm", "Runs", *sides], rows)


def _measurements(groups: Groups) -> str:
    rows = []
    for instance, runs in groups.items():
        for algorithm, outcomes in sorted(runs.items()):
            lengths, settings = [outcome.length for outcome in outcomes], outcomes[0].settings
            branching = [factor for outcome in outcomes if (factor := outcome.branching_factor) is not None]
            cells = [
                f"{settings['q0']:.4g}" if "q0" in settings else "–",
                settings.get("best_tour", "–"),
                f"{stdev(lengths):.0f}" if len(lengths) > 1 else "–",
                str(min(lengths) - PUBLISHED[instance].optimum),
                f"{fmean(outcome.best_iteration for outcome in outcomes):.0f}",
                f"{fmean(outcome.best_seconds for outcome in outcomes):.1f}",
                f"{fmean(branching):.2f}" if branching else "–",
                str(sum(outcome.best_iteration == 0 for outcome in outcomes)),
            ]
            rows.append([instance, f"`{algorithm}`", *cells])
    figures = "Deviation", "Error", "Iteration of best", "Seconds to best", "Branching", "Never improved"
    return table(["Instance", "Algorithm", "q0", "Best tour", *figures], rows)


def _gains(groups: Groups) -> str:
    rows = []
    for instance, runs in groups.items():
        branching, best, iterations, seconds = PUBLISHED[instance].gains
        before, after = (min(outcome.length for outcome in runs[name]) for name in ALGORITHMS)
        rows.append(
            [
                instance,
                f"{_gain(runs, 'branching_factor', 1)} ({branching})",
                f"{100 * (1 - after / before):.1f} ({best})",
                _gain(runs, "length", -1),
                f"{_gain(runs, 'best_iteration', -1)} ({iterations})",
                f"{_gain(runs, 'best_seconds', -1)} ({seconds})",
            ]
        )
    return table(["Gain, %", "Branching", "Best tour", "Mean tour", "Iterations", "Time"], rows)


def _gain(runs: dict[str, list[Outcome]], figure: str, better: int) -> str:
    before, after = (
        [value for outcome in runs[name] if (value := getattr(outcome, figure)) is not None]
        for name in ALGORITHMS
    )
    if (change := change_percent(before, after)) is None:
        return "–"
    gain = change._replace(centre=better * change.centre)
    return _text(gain, 1) + {1: " ✓", 0: "", -1: " ✗"}[gain.sign()]


def _text(interval: Interval, digits: int) -> str:
    margin = f" ± {interval.margin:.{digits}f}" if math.isfinite(interval.margin) else ""
    return f"{interval.centre:z.{digits}f}{margin}"
