"""The presets and their settings, stated once for Python and the command line."""

from dataclasses import dataclass, replace
from typing import Any

from gpu_aco.settings import Option

OPTIONS = {
    option.name: option
    for option in (
        Option("ants", int, "The number of ants per iteration.", 1, 1000),
        Option("iterations", int, "The limit on iterations for one rule.", 1),
        Option("convergence", int, "Stop once the best rule has been repeated this often.", 1),
        Option("min_cases", int, "The fewest cases that a rule may cover.", 1),
        Option("max_uncovered", int, "How many cases may be left to the default class."),
        Option("max_rules", int, "The limit on rules in the list.", 1),
        Option("thresholds", int, "The number of thresholds tried per numeric column.", 1, 1000),
        Option("phi", float, "φ, the chance that an ant chooses a term by roulette.", 0, 1),
        Option("rho", float, "ρ, the evaporation rate of the update ant-miner-3.", 0, 1),
        Option("update", str, "The pheromone update.", choices=("nonlinear", "ant-miner-3", "used-only")),
        Option(
            "remove",
            str,
            "Which of a rule's cases are set aside once it is found.",
            choices=("all", "correct"),
        ),
    )
}


@dataclass(frozen=True)
class Settings:
    """The defaults are the paper's values. It has no numeric columns, so the seven thresholds are ours."""

    guided: bool = False
    ants: int = 10
    iterations: int = 100
    convergence: int = 10
    min_cases: int = 5
    max_uncovered: int = 10
    max_rules: int | None = None
    thresholds: int = 7
    phi: float = 0.4
    rho: float = 0.1
    update: str = "nonlinear"
    remove: str = "all"


DEFAULT = "guided"
PRESETS = {
    # More ants, iterations or thresholds took longer and were no more accurate.
    DEFAULT: Settings(
        guided=True,
        ants=16,
        iterations=5,
        convergence=2,
        min_cases=2,
        max_uncovered=0,
        thresholds=15,
        phi=0.8,
    ),
    "ant-miner-3": Settings(update="ant-miner-3"),
    "nonlinear": Settings(),
}


def settings_for(preset: str = DEFAULT, **given: Any) -> Settings:
    """A value of None stands for the preset's."""
    base = PRESETS[Option("preset", str, "", choices=tuple(PRESETS)).checked(preset)]
    return replace(
        base, **{name: OPTIONS[name].checked(value) for name, value in given.items() if value is not None}
    )
