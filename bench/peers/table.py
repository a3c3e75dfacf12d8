"""The comparison as Markdown."""

from bench.markdown import table
from bench.peers.results import Results
from bench.peers.solvers import OURS
from bench.peers.summary import Score, summaries

LEGEND = (
    "Gaps and whole-process times are means over seeds; memory is the peak of the whole run. "
    "† The length is the solver's own report: it wrote no such tour for us to measure."
)


def markdown(results: Results) -> str:
    parts = [f"One core of {results.hardware['cpu']}. {LEGEND}"]
    for summary in summaries(results):
        scores = summary.scores()
        rows = [
            [s.solver, f"{s.budget:g} s", _gap(s), f"{s.seconds:.2f} s", f"{s.peak_mb:.0f} MB", str(s.seeds)]
            for s in scores
        ]
        parts += [
            f"### {summary.title}",
            table(["Solver", "Budget", "Gap", "Time", "Memory", "Seeds"], rows),
        ]
        if race := _race(scores):
            parts.append(table(["Budget", "Best peer", "Its gap", f"{OURS.name} matches it in"], race))
    return "\n\n".join(parts)


def _race(scores: list[Score]) -> list[list[str]]:
    """For each of the peers' budgets, the best of them and our earliest budget that does as well."""
    ours = [score for score in scores if score.solver == OURS.name]
    peers = [(score.gap, score) for score in scores if score.solver != OURS.name and score.gap is not None]
    rows = []
    for budget in sorted({score.budget for _, score in peers}) if ours else []:
        gap, best = min((peer for peer in peers if peer[1].budget == budget), key=lambda peer: peer[0])
        match = next((score for score in ours if score.gap is not None and score.gap <= gap), None)
        verdict = f"{match.budget:g} s ({_reached(match)})" if match else f"not by {ours[-1].budget:g} s"
        rows.append([f"{budget:g} s", best.solver, _reached(best), verdict])
    return rows


def _reached(score: Score) -> str:
    """With the time really taken, which set-up can push past a short budget."""
    return f"{_gap(score)} in {score.seconds:.2f} s"


def _gap(score: Score) -> str:
    if score.gap is None:
        some = f" in {score.seeds - score.tours} of {score.seeds}" if score.tours else ""
        return score.error or f"no tour yet{some}"
    return f"{score.gap:.4f}%{'' if score.checked else ' †'}{f' ({score.error})' if score.error else ''}"
