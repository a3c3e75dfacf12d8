"""Runs every solver on every instance, one at a time."""

import csv
import sys
from dataclasses import dataclass
from pathlib import Path

import gpu_aco
from bench.peers.measure import measure
from bench.peers.results import Instance, Results, hardware
from bench.peers.solvers import Solver


@dataclass(frozen=True)
class Entrant:
    solver: Solver
    program: str
    budgets: list[float]
    seeds: int

    def runs(self) -> list[tuple[list[float], int]]:
        """The budgets that each run serves, and its seed (from 1: some peers take 0 to mean random)."""
        groups = [self.budgets] if self.solver.progress else [[budget] for budget in self.budgets]
        seeds = range(1, (self.seeds if self.solver.seeded else 1) + 1)
        return [(group, seed) for seed in seeds for group in groups]


def read_best(path: Path) -> dict[str, float]:
    with path.open(newline="") as table:
        try:
            return {
                row["file"]: float(row["best_length"]) for row in csv.DictReader(table) if row["best_length"]
            }
        except (KeyError, ValueError) as error:
            raise gpu_aco.InputError(f"{path} needs the columns file and best_length (a number)") from error


def compare(
    files: list[Path], entrants: list[Entrant], best: dict[str, float], core: int, saved: Path
) -> Results:
    if len({path.stem for path in files}) < len(files):
        raise gpu_aco.InputError("two instances have the same name")
    # All are read first, so that a bad file stops the comparison now and not an hour in.
    problems = {path: gpu_aco.load(path) for path in files}
    results = Results(hardware(), [], [])
    for path, problem in problems.items():
        results.instances.append(
            Instance(path.stem, problem.cities, problem.best_known or best.get(path.name))
        )
        for entrant in entrants:
            for budgets, seed in entrant.runs():
                run = measure(entrant.solver, entrant.program, path, problem, budgets, seed, core)
                results.runs.append(run)
                results.save(saved)
                length = run.samples[-1].length
                outcome = run.error or ("no tour yet" if length is None else f"{length:.0f}")
                print(
                    f"{path.stem}, {run.solver}, seed {seed}, {budgets[-1]:g} s: {outcome}", file=sys.stderr
                )
    return results
