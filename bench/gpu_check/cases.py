"""The runs on which one lane, 32 emulated lanes and the GPU must agree."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from bench.gpu_check.shapes import CONSTRAINED, SHAPES
from gpu_aco import Problem
from gpu_aco.hybrid.tuning import REGION_CITIES
from gpu_aco.settings import ALGORITHMS, options

FEW_TOURS = {"ants": 3, "elite": 4, "scouts": 20}
MANY_TOURS = {"ants": 300, "elite": 40}  # many teams on the same edges at once
# A variant is run by the algorithms that take its first setting.
VARIANTS: dict[str, dict[str, Any]] = {
    **{f"{each.name}={choice}": {each.name: choice} for each in options() for choice in each.choices or ()},
    "powers": {"alpha": 1.7, "beta": 3.3, "local_search": "2-opt"},
    "steep-powers": {"beta": 12, "alpha": 0.5, "q0": 0.5, "local_search": "none"},
    "local-update": {"xi": 0.3, "local_search": "none"},
    "roulette": {"q0": 0, "candidates": 30, "local_search": "none"},
    "few-candidates": {"candidates": 2, "runners_up": 1, "local_search": "none"},
    "high-entropy-weight": {"crowding": 1, "followers": 3},
}


@dataclass(frozen=True)
class Case:
    name: str
    problem: Callable[[], Problem]
    algorithm: str
    iterations: int
    settings: dict[str, Any]
    company: tuple[Callable[[], Problem], ...] = ()  # further problems; with any, the case runs `solve_many`
    region_cities: int = REGION_CITIES


def _taken(algorithm: str, settings: dict[str, Any]) -> dict[str, Any]:
    fields = ALGORITHMS[algorithm].__dataclass_fields__
    return {name: value for name, value in settings.items() if name in fields}


def case(
    algorithm: str, shape: str, cities: int, iterations: int = 3, tag: str = "", **settings: Any
) -> Case:
    """Settings that the algorithm does not take are left out."""
    name = "/".join(filter(None, (algorithm, shape, str(cities), tag)))
    chosen = _taken(algorithm, FEW_TOURS | settings)
    return Case(name, partial((SHAPES | CONSTRAINED)[shape], cities), algorithm, iterations, chosen)


def _batch(shape: str = "GEO", cities: int = 56) -> Case:
    """For `solve_many`, with a smaller and a larger problem in the same launches."""
    company = tuple(partial((SHAPES | CONSTRAINED)[shape], cities + more) for more in (-2, 1))
    return replace(case("hybrid", shape, cities, tag="batch", scouts=0.1), company=company)


def _one_way_batch() -> Case:
    """Nearly symmetric matrices, on which branch and bound gives up and leaves the work to the search."""

    def make(cities: int) -> Problem:
        each = np.arange(cities)
        straight = SHAPES["fractional"](cities).distance(each[:, None], each)
        return Problem.from_matrix(straight * (1 + 0.01 * np.tri(cities)))

    return replace(_batch("asymmetric", 24), problem=partial(make, 24), company=(partial(make, 23),))


def _by_regions(shape: str, cities: int) -> Case:
    """A start by regions, as a far larger problem would have."""
    return replace(case("hybrid", shape, cities, tag="regions"), region_cities=128)


def _bounded(shape: str, cities: int) -> Case:
    plain = case("hybrid", shape, cities, iterations=1, tag="bound")
    return replace(plain, settings=plain.settings | {"bound": True})


def _preferring(shape: str, cities: int) -> Case:
    plain = case("hybrid", shape, cities, tag="candidate-edges")
    return replace(plain, settings=plain.settings | {"candidate_edges": [(0, 9), (9, 20), (3, 4)]})


def small_cases() -> list[Case]:
    """Small enough to emulate."""
    cases = []
    for algorithm in ALGORITHMS:
        cases += [
            case(algorithm, "EUC_2D", 150, tag=tag, **settings)
            for tag, settings in VARIANTS.items()
            if next(iter(settings)) in _taken(algorithm, settings)
        ]
        cases += [case(algorithm, "EUC_2D", cities) for cities in (4, 5, 33)]
        cases.append(case(algorithm, "clusters", 300))
    # The whole-tour algorithms differ only in their pheromone updates, so one stands for all.
    for algorithm in ("hybrid", "acs"):
        cases += [case(algorithm, shape, 200, iterations=5) for shape in SHAPES | CONSTRAINED]
        cases += [case(algorithm, "duplicates", cities) for cities in (8, 40)]  # too few to be merged
        cases += [case(algorithm, "EUC_2D", cities) for cities in (6, 11, 32, 64)]
        cases.append(case(algorithm, "clusters", 2500, ants=2, scouts=5))
    cases.append(case("hybrid", "EUC_2D", 600, iterations=8, tag="perturbation-alone", followers=0))
    cases.append(case("hybrid", "EUC_2D", 600, iterations=8, tag="crossover-alone", scouts=0))
    cases += [_batch(), _batch("fractional", 7), _batch("tied-matrix", 36), _batch("duplicates", 20)]
    cases += [_batch("fixed", 40), _batch("asymmetric", 40), _batch("fractional", 26), _one_way_batch()]
    cases += [case("hybrid", shape, 1100, tag="combined", scouts=5) for shape in ("EUC_3D", "fixed")]
    cases.append(case("hybrid", "EUC_2D", 150, tag="lone", elite=1))
    cases += [_by_regions(shape, 700) for shape in ("clusters", "GEO", "open", "fixed")]
    cases += [_bounded(shape, 150) for shape in ("GEO", "EUC_3D", "grid", "open", "fixed", "asymmetric")]
    cases += [_bounded("clusters", 1100), _preferring("open", 60), _preferring("EXPLICIT", 60)]
    # Past 25,000 cities local search works on a view of the tour.
    return [*cases, case("acs", "EUC_2D", 25_100, iterations=1, ants=1, q0=1, local_search="2-opt")]


def large_cases() -> list[Case]:
    """For a real GPU. Past 32,768 cities an ant's visited set no longer fits in shared memory."""
    cases = []
    for algorithm in ALGORITHMS:
        cases.append(case(algorithm, "clusters", 1000, iterations=4, tag="wide", **MANY_TOURS))
        cases.append(case(algorithm, "EUC_2D", 33_000, iterations=2, scouts=1))
    cases += [case("hybrid", shape, 1200, iterations=20, elite=8, scouts=5) for shape in SHAPES | CONSTRAINED]
    return cases


def given_cases(name: str, problem: Problem) -> list[Case]:
    return [Case(f"{each}/{name}", lambda: problem, each, 3, _taken(each, FEW_TOURS)) for each in ALGORITHMS]


def sanitizer_cases() -> list[Case]:
    """Few and tiny, since compute-sanitizer is slow; between them they launch every kernel."""
    cases = [case(algorithm, "clusters", 120, iterations=2, alpha=1.5) for algorithm in ALGORITHMS]
    cases.append(case("nonlinear", "EUC_2D", 70, **VARIANTS["runners_up_are=tours"]))
    cases += [case("hybrid", shape, 70) for shape in ("GEO", "EXPLICIT", "grid", "asymmetric", "open-from")]
    return [
        *cases,
        _batch(),
        _by_regions("fixed", 600),
        _bounded("clusters", 120),
        case("hybrid", "EUC_2D", 5),
        case("hybrid", "EUC_3D", 1100, 1, tag="combined", scouts=1),
        case("hybrid", "EUC_2D", 40, tag="lone", elite=1),
        case("acs", "EUC_3D", 1100, 1, ants=2, local_search="none"),
    ]
