"""The runs made so far, in a file that is replaced after each, so that a comparison can be resumed."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, NamedTuple

from gpu_aco import InputError, Problem, solve
from gpu_aco.formats.atomic import write_atomically

FORMAT_VERSION = 1


class Case(NamedTuple):
    instance: str
    local_search: str
    algorithm: str
    seed: int


@dataclass(frozen=True)
class Outcome:
    length: float
    best_iteration: int
    best_seconds: float
    branching_factor: float | None
    iterations: int
    settings: dict[str, Any]


def run(job: tuple[Problem, Case, dict[str, Any]]) -> tuple[Case, Outcome]:
    problem, case, options = job
    result = solve(
        problem, algorithm=case.algorithm, local_search=case.local_search, seed=case.seed, **options
    )
    return case, Outcome(**{name: getattr(result, name) for name in Outcome.__dataclass_fields__})


class Record:
    """`conditions` are what all runs must share to be compared."""

    def __init__(self, path: Path, conditions: dict[str, Any]) -> None:
        self._path, self._conditions = path, conditions
        self.outcomes: dict[Case, Outcome] = {}
        if not path.exists():
            return
        try:
            saved = json.loads(path.read_text(encoding="utf-8"))
            if saved["format_version"] != FORMAT_VERSION:
                raise ValueError(f"its format version is not {FORMAT_VERSION}")
            changed = [name for name, value in conditions.items() if saved["conditions"][name] != value]
            self.outcomes = {Case(**run["case"]): Outcome(**run["outcome"]) for run in saved["runs"]}
        except (ValueError, KeyError, TypeError) as error:
            raise InputError(f"{path} is not a record of this comparison: {error}") from error
        if changed:
            raise InputError(f"{path} holds runs with other {' and '.join(changed)}; choose another --out")

    def add(self, case: Case, outcome: Outcome) -> None:
        self.outcomes[case] = outcome
        runs = [{"case": key._asdict(), "outcome": asdict(value)} for key, value in self.outcomes.items()]
        saved = {"format_version": FORMAT_VERSION, "conditions": self._conditions, "runs": runs}
        write_atomically(self._path, json.dumps(saved) + "\n")
