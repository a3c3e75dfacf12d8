"""Each algorithm's settings: their defaults, ranges and help, stated once for Python and the command line."""

import math
from dataclasses import dataclass, fields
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
        if not numeric or not self.least <= value <= self.most or abs(value) == math.inf:
            raise InputError(f"{self.name} must be {noun} {self._span()}, not {value!r}")
        return self.type(value)

    def _span(self) -> str:
        if self.most < math.inf:
            return f"from {self.least} to {self.most}"
        return "that is finite" if self.least == -math.inf else f"of at least {self.least}"


RUN_OPTIONS = {
    option.name: option
    for option in (
        Option("time", float, "Stop after this many seconds, set-up included."),
        Option("iterations", int, "Stop after this many iterations.", least=1),
        Option("target", float, "Stop at a tour of this length or less.", least=-math.inf),
        Option(
            "seed",
            int,
            "The random seed. With a limit on iterations, the same seed gives the same tour.",
            most=2**64 - 1,
        ),
        Option("backend", str, "Where to run; auto by default.", choices=BACKENDS),
        Option("threads", int, "Threads of the cpu backend; all cores by default.", least=1, most=1024),
        Option("device", int, "The GPU of the cuda backend."),
    )
}


def check_options(**given: Any) -> None:
    """Checks values of RUN_OPTIONS. A value of None stands for the default."""
    for name, value in given.items():
        if value is not None:
            RUN_OPTIONS[name].checked(value)
    if given.get("device") is not None and (backend := given.get("backend")) in ("cpu", "numpy"):
        raise InputError(f"device chooses a GPU, so it does not apply to the {backend} backend")


_PHEROMONE = 1e-100, 1e100  # any ratio of two is still a float
_OPTIONS = {
    option.name: option
    for option in (
        Option("local_search", str, "The moves of the local search.", choices=("none", "2-opt", "3-opt")),
        Option("ants", int, "The number of ants per iteration.", 1, 1_000_000),
        Option("alpha", float, "α, the weight of pheromone in an ant's choice.", 0, 10),
        Option("beta", float, "β, the weight of nearness in an ant's choice.", 0, 20),
        Option("q0", float, "The chance that an ant takes the most attractive edge outright.", 0, 1),
        Option("candidates", int, "The number of nearest neighbours that an ant chooses among.", 1, 30),
        Option("rho", float, "ρ, the share of pheromone that evaporates.", 0, 1),
        Option("tau0", float, "τ0, the pheromone that every edge starts with.", *_PHEROMONE),
        Option("deposit", float, "Q: a tour of length L leaves Q/L on its edges.", *_PHEROMONE),
        Option("elitist_weight", float, "e: the best tour deposits as e ants would.", 0, 1e9),
        Option(
            "best_tour",
            str,
            "Which best tour deposits: the best so far, or the iteration's.",
            choices=("so-far", "iteration"),
        ),
        Option("best_every", int, "The best tour so far deposits every Nth iteration; 0 for never."),
        Option(
            "tau_max",
            float,
            "τmax, the most pheromone on an edge; by default Q/(ρ·best length).",
            *_PHEROMONE,
        ),
        Option(
            "tau_min",
            float,
            "τmin, the least pheromone on an edge; by default a share of τmax.",
            0,
            _PHEROMONE[1],
        ),
        Option("tau_ratio", float, "τmin as a share of τmax.", 0, 1),
        Option("xi", float, "ξ, the strength of the local pheromone update.", 0, 1),
        Option("rho2", float, "ρ2, the share of pheromone that evaporates on the runners-up.", 0, 1),
        Option(
            "runners_up",
            int,
            "N, the number of runners-up, which get a smaller deposit than the best tour.",
            1,
            1_000_000,
        ),
        Option(
            "runners_up_are",
            str,
            "Whether the runners-up are each city's next best edges, or the iteration's next best tours.",
            choices=("edges", "tours"),
        ),
        Option(
            "elite",
            int,
            "The population size, in tours; by default it is chosen from the time or iterations allowed.",
            1,
            100_000,
        ),
        Option(
            "scouts",
            float,
            "The perturbation rate: double-bridge kicks per 1,000 cities, for each tour in each generation.",
            0,
            1000,
        ),
        Option(
            "followers",
            float,
            "The crossover rate: passes of edge assembly crossover (EAX) over each tour per generation.",
            0,
            16,
        ),
        Option(
            "crowding",
            float,
            "The entropy weight T at the start, which keeps the tours diverse; 0 selects by length alone.",
            0,
            1,
        ),
    )
}


@dataclass(frozen=True)
class Settings:
    local_search: str = "3-opt"
    alpha: float = 1.0

    def __post_init__(self) -> None:
        for setting in fields(self):
            if setting.name in _OPTIONS and (value := getattr(self, setting.name)) is not None:
                object.__setattr__(self, setting.name, _OPTIONS[setting.name].checked(value))


@dataclass(frozen=True)
class Hybrid(Settings):
    """The defaults were tuned on boards, maps and circuits of 3,000 to 15,000 cities."""

    elite: int | None = None  # the population size
    scouts: float = 0.1  # the perturbation rate
    followers: float = 1.0  # the crossover rate
    crowding: float = 0.1  # the entropy weight


@dataclass(frozen=True)
class WholeTour(Settings):
    """docs/reference/algorithms.md explains each default. A default of None depends on the problem."""

    ants: int = 25
    beta: float = 2.0
    rho: float = 0.5
    candidates: int = 14
    tau0: float | None = None


@dataclass(frozen=True)
class AntSystem(WholeTour):
    deposit: float = 1.0


@dataclass(frozen=True)
class Elitist(AntSystem):
    elitist_weight: float | None = None
    best_tour: str = "so-far"


@dataclass(frozen=True)
class MaxMin(AntSystem):
    rho: float = 0.2
    best_every: int | None = None
    tau_max: float | None = None
    tau_min: float | None = None
    tau_ratio: float | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.tau_min is not None and self.tau_ratio is not None:
            raise InputError("give tau_min or tau_ratio, not both")
        if self.tau_min and self.tau_max and self.tau_min > self.tau_max:
            raise InputError(f"tau_min must not be above tau_max, as {self.tau_min} is above {self.tau_max}")
        if self.rho < _PHEROMONE[0] and self.tau_max is None:
            raise InputError("with no evaporation, tau_max must be given: it is otherwise Q/(ρ·L*)")


@dataclass(frozen=True)
class Acs(WholeTour):
    q0: float | None = None
    xi: float = 0.1
    best_tour: str = "so-far"


@dataclass(frozen=True)
class Nonlinear(Acs):
    xi: float = 0.0
    best_tour: str = "iteration"
    rho2: float | None = None
    runners_up: int = 20
    runners_up_are: str = "edges"


ALGORITHMS: dict[str, type[Settings]] = {
    "hybrid": Hybrid,
    "as": AntSystem,
    "elitist": Elitist,
    "mmas": MaxMin,
    "acs": Acs,
    "acs-nn": Acs,
    "nonlinear": Nonlinear,
}

ALGORITHM = Option("algorithm", str, "The search to run.", choices=tuple(ALGORITHMS))


def _takers(name: str) -> list[str]:
    return [algorithm for algorithm, kind in ALGORITHMS.items() if name in kind.__dataclass_fields__]


def options() -> list[Option]:
    """Every setting, its help naming the algorithms that take it."""
    return [
        option._replace(help=f"{option.help} For {', '.join(_takers(name))}.")
        for name, option in _OPTIONS.items()
    ]


def share_out(given: dict[str, Any], algorithms: list[str]) -> dict[str, dict[str, Any]]:
    """For a comparison: each algorithm gets the settings that it takes, and some algorithm must take each."""
    shares: dict[str, dict[str, Any]] = {algorithm: {} for algorithm in algorithms}
    for name, value in given.items():
        for algorithm in [each for each in algorithms if each in _takers(name)] or algorithms:
            shares[algorithm][name] = value
    for algorithm, share in shares.items():
        settings_for(algorithm, ALGORITHMS[algorithm], share)
    return shares


def settings_for[Kind: Settings](algorithm: str, kind: type[Kind], given: dict[str, Any]) -> Kind:
    """Checks the given values and makes the algorithm's settings. None stands for the default."""
    for name, value in given.items():
        if name in kind.__dataclass_fields__:
            continue
        if name not in _OPTIONS:
            raise InputError(f"there is no setting {name!r}; the settings are {', '.join(_OPTIONS)}")
        if value is not None:
            takers = ", ".join(_takers(name))
            raise InputError(f"{name} does not apply to the algorithm {algorithm}, only to {takers}")
    return kind(**{name: value for name, value in given.items() if value is not None})
