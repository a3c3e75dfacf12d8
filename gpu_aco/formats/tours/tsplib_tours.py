"""Tours as lists of numbers: TSPLIB tour files, Concorde's solution files and bare lists.

In memory a tour holds indices from 0. A TSPLIB file holds the problem's ids.
"""

import math
import re
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from gpu_aco.errors import InputError
from gpu_aco.formats.text import printable, quoted
from gpu_aco.formats.tours.itinerary import Itinerary
from gpu_aco.formats.tsplib.document import HEADER_LETTERS, Document, split
from gpu_aco.formats.tsplib.numbers import END, Section, ended_ids
from gpu_aco.problem import Problem
from gpu_aco.problem.checks import checked_tour
from gpu_aco.problem.metrics import Ints

OPEN_REMARK = " (open path)"  # TSPLIB has no field for it, and other readers ignore a comment
FEW_NUMBERS = 200  # below this many, `str` on each is faster than NumPy
SOLUTION_WIDTH = 10  # numbers per line, as Concorde writes them

_SAYS_OPEN = re.compile(r"(?im)^[^\S\n]*+COMMENT\b.*\(open path\)")
_SAYS_LENGTH = re.compile(r"(?m)^COMMENT : Length = (\d++(?:\.\d++)?(?:e[-+]\d++)?)")


class Route(NamedTuple):
    tour: Ints
    open: bool = False  # whether the file says that the route does not return to its start


def tour_file(itinerary: Itinerary) -> str:
    return tour_text(itinerary.problem, itinerary.tour, itinerary.length)


def tour_text(problem: Problem, tour: ArrayLike, length: float | None = None) -> str:
    """A caller that gives the tour's length has already checked the tour."""
    length = problem.tour_length(tour) if length is None else length
    lines = [
        f"NAME : {printable(problem.name)}.tour",
        f"COMMENT : Length = {length}{OPEN_REMARK * problem.open}",
        "TYPE : TOUR",
        f"DIMENSION : {problem.cities}",
        "TOUR_SECTION",
        _digits(problem.ids[np.asarray(tour)], per_line=1),
        str(END),
        "EOF\n",
    ]
    return "\n".join(lines)


def solution_file(itinerary: Itinerary) -> str:
    """Concorde's format: the number of cities, then their indices from 0."""
    return f"{len(itinerary.tour)}\n{_digits(itinerary.tour, SOLUTION_WIDTH)}\n"


def parse_route(text: str, problem: Problem) -> Route:
    document = split(text)
    if document.fields or document.sections:
        section = _tour_section(document, problem)
    else:
        section = Section(text.strip("\ufeff\0\x1a").rstrip().removesuffix("EOF").strip("[]"), first_line=1)
    stops, cities = ended_ids(section, "the tour; give one tour per file"), problem.cities
    if len(stops) == cities + 1 and stops[0] == cities != stops[-1]:
        stops = stops[1:]  # the first number counts the cities, as in Concorde's format
        if _runs_from_zero(stops, cities):
            return Route(checked_tour(stops, problem.ids))
    length = _SAYS_LENGTH.search(text, 0, HEADER_LETTERS)
    tour = tour_of_numbers(stops, problem, length and float(length[1]))
    return Route(tour, bool(_SAYS_OPEN.search(text, 0, HEADER_LETTERS)))


def tour_of_numbers(stops: Ints, problem: Problem, length: Any = None) -> Ints:
    """The numbers are ids, unless they run from 0 to n - 1 and the problem's ids do not.

    Version 0.2.0 took no ids from a column such as OBJECTID, so its routes count those tables' rows from 1.
    Such a route is known by the `length` that its file states.
    """
    if isinstance(length, int | float) and _counts_rows(stops, problem, length):
        return stops - 1
    are_indices = _runs_from_zero(stops, problem.cities) and not _runs_from_zero(problem.ids, problem.cities)
    return visiting(stops if are_indices else problem.index_of(stops), problem)


def visiting(cities: Ints, problem: Problem) -> Ints:
    """A checked tour from indices, of which the last may repeat the first."""
    returns_to_start = len(cities) > 1 and cities[0] == cities[-1]
    return checked_tour(cities[:-1] if returns_to_start else cities, problem.ids)


def _counts_rows(stops: Ints, problem: Problem, length: float) -> bool:
    """Whether the numbers give this length as rows from 1, and not as ids."""

    def fits(tour: Ints) -> bool:
        legs = problem.distance(tour, np.roll(tour, -1)).astype(float)
        return any(math.isclose(part.sum(), length) for part in (legs, legs[:-1]))  # a round trip or a path

    cities = problem.cities
    if len(stops) != cities or (problem.ids == np.arange(1, cities + 1)).all():
        return False
    if not (_runs_from_zero(stops - 1, cities) and fits(stops - 1)):
        return False
    return not (_runs_from_zero(problem.ids - 1, cities) and fits(problem.index_of(stops)))


def _runs_from_zero(numbers: Ints, cities: int) -> bool:
    """Whether they are the numbers from 0 to `cities` - 1, in any order."""
    return bool(
        numbers.size and numbers.min() == 0 and numbers.max() == cities - 1 and np.bincount(numbers).all()
    )


def _digits(numbers: Ints, per_line: int) -> str:
    """Working out one digit of all numbers at a time is several times as fast as `str` on each."""
    if per_line == 1 and len(numbers) < FEW_NUMBERS:
        return "\n".join(map(str, numbers.tolist()))
    most = int(numbers.max())
    letters = np.full((len(numbers), len(str(most)) + 1), ord(" "), np.uint8)
    letters[per_line - 1 :: per_line, -1] = ord("\n")
    rest = numbers.astype(np.min_scalar_type(most))
    for place, column in enumerate(letters.T[-2::-1]):
        tens = rest // 10
        column[:] = (rest - 10 * tens + ord("0")) * ((rest > 0) | (place == 0))
        rest = tens
    return letters.tobytes().replace(b"\0", b"")[:-1].decode()


def _tour_section(document: Document, problem: Problem) -> Section:
    if "TOUR_SECTION" not in document.sections and (kind := document.word("TYPE")) not in ("TOUR", ""):
        raise InputError(f"not a tour: TYPE is {quoted(kind)}, and there is no TOUR_SECTION")
    if "DIMENSION" in document.fields and (cities := document.dimension()) != problem.cities:
        raise InputError(f"the tour's DIMENSION is {cities}, but the problem has {problem.cities} cities")
    return document.section("TOUR_SECTION")
