"""Each algorithm's settings: their defaults, ranges and help, stated once for Python and the command line."""

import math
from dataclasses import dataclass, field, fields
from numbers import Integral, Real
from typing import Any, NamedTuple

from gpu_aco.errors import InputError

BACKENDS = ("auto", "cuda", "cpu", "numpy")


class Option(NamedTuple):
    """A value that a user may set. Numbers run from `least` to `most`."""

    name: str
    type: type
    help: str
    least: float = 0
    most: float = math.inf
    choices: tuple[str, ...] | None = None

    def checked(self, value: Any) -> Any:
        if self.choices:
            if value not in self.choices:
                raise InputError(f"{self.name} must be one of {', '.join(self.choices)}, not {value!r}")
            return value
        kind, noun = (Integral, "a whole number") if self.type is int else (Real, "a number")
        numeric = isinstance(value, kind) and not isinstance(value, bool)
        if not numeric or not self.least <= value <= self.most or value == math.inf:
            span = f"of at least {self.least}" if self.most == math.inf else f"from {self.least} to {self.most}"
            raise InputError(f"{self.name} must be {noun} {span}, not {value!r}")
        return self.type(value)


_OPTIONS = {
    option.name: option
    for option in (
        Option("local_search", str, "The daemon's moves.", choices=("none", "2-opt", "3-opt")),
        Option("ants", int, "Ants an iteration.", 1, 1_000_000),
        Option("alpha", float, "α, the weight of pheromone in an ant's choice.", 0, 10),
        Option("beta", float, "β, the weight of nearness in an ant's choice.", 0, 20),
        Option("q0", float, "The chance that an ant takes the most attractive edge outright.", 0, 1),
        Option("candidates", int, "Nearest neighbours that an ant chooses among.", 1, 30),
        Option("rho", float, "ρ, evaporation on the best tour's edges.", 0, 1),
        Option("xi", float, "ξ, the strength of the local update.", 0, 1),
        Option("rho2", float, "ρ2, evaporation on the runners-up.", 0, 1),
        Option("runners_up", int, "N, the runners-up reinforced at each city.", 1, 1_000_000),
        Option("elite", int, "Elite tours; by default, as many as the budget can bring to agree.", 1, 100_000),
        Option("scouts", float, "Scouts' kicks for each 1,000 cities of a tour in a round.", 0, 1000),
        Option("followers", float, "Times that followers pass over each tour in a round.", 0, 16),
        Option("crowding", float, "The starting penalty on crowded edges, in local edge lengths.", 0, 10),
    )
}


@dataclass(frozen=True)
class Settings:
    local_search: str = "3-opt"
    alpha: float = 1.0

    def __post_init__(self) -> None:
        for setting in fields(self):
            if (value := getattr(self, setting.name)) is not None:
                object.__setattr__(self, setting.name, _OPTIONS[setting.name].checked(value))


@dataclass(frozen=True)
class Hybrid(Settings):
    elite: int | None = field(default=None)
    scouts: float = 1.0
    followers: float = 1.0
    crowding: float = 0.05


@dataclass(frozen=True)
class WholeTour(Settings):
    """`ants`, `alpha`, `beta`, `rho`, `xi` and `runners_up` default to the values of Lalbakhsh et al. (2013)."""

    ants: int = 25
    beta: float = 2.0
    rho: float = 0.5
    candidates: int = 14


@dataclass(frozen=True)
class Acs(WholeTour):
    q0: float = 0.9
    xi: float = 0.1


@dataclass(frozen=True)
class Nonlinear(WholeTour):
    q0: float = 0.9
    xi: float = 0.0
    rho2: float = 0.5
    runners_up: int = 20


ALGORITHMS: dict[str, type[Settings]] = {"hybrid": Hybrid, "acs": Acs, "nonlinear": Nonlinear}


def _takers(name: str) -> list[str]:
    return [algorithm for algorithm, kind in ALGORITHMS.items() if name in kind.__dataclass_fields__]


def options() -> list[Option]:
    """Every setting, its help naming the algorithms that take it."""
    return [option._replace(help=f"{option.help} For {', '.join(_takers(name))}.") for name, option in _OPTIONS.items()]


def settings_for(algorithm: str, given: dict[str, Any]) -> Settings:
    """A value of None stands for the default."""
    Option("algorithm", str, "", choices=tuple(ALGORITHMS)).checked(algorithm)
    for name, value in given.items():
        if name not in _OPTIONS:
            raise InputError(f"there is no setting {name!r}; the settings are {', '.join(_OPTIONS)}")
        if value is not None and algorithm not in _takers(name):
            raise InputError(f"{name} does not apply to the algorithm {algorithm}, only to {', '.join(_takers(name))}")
    return ALGORITHMS[algorithm](**{name: value for name, value in given.items() if value is not None})
