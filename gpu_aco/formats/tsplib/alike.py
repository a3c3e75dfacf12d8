"""Reads many small TSPLIB files at once, if they differ only in their names, comments and coordinates.

Checking a file costs far more than converting its few numbers. So one file of each kind goes through the
ordinary reader, and the others take its place in everything but the name and the points. Any file that the
ordinary reader might treat in another way is left to it.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gpu_aco.errors import InputError
from gpu_aco.formats.reading import parse
from gpu_aco.formats.tsplib.numbers import Section
from gpu_aco.problem import Metric, Problem, metrics
from gpu_aco.problem.metrics import Floats
from gpu_aco.problem.rounding import MIN_SPACING, STRIP
from gpu_aco.problem.stack import surely_usable

FEWEST_FILES = 4  # with one header; fewer are read sooner one by one
MOST_CITIES = 200  # above this, reading a file takes a negligible share of the time to solve it
LARGEST_COORDINATE = 2.0**40  # below this, rounded distances surely add up exactly
OPTIONS = {"distances", "open", "start", "end"}  # those whose effect does not depend on the coordinates

_FILE = re.compile(
    rb"""NAME\ *+:\ *+ (?P<name>[\w.+-]{1,200}+) \ *+\r?\n
    (?P<header> (?:[A-Z_]++\ *+:[\ -~]*+\r?\n)*+ )
    NODE_COORD_SECTION\ *+\r?\n
    (?P<rows> [-+.0-9e\ \t\r\n]*+ ) (?:(?<=\n)EOF\s*+)?""",
    re.VERBOSE,
)
_COMMENT = re.compile(rb"(?m)^COMMENT *:.*\n")


class _File(NamedTuple):
    place: int  # in the caller's list
    name: bytes  # from its NAME line
    rows: bytes


def parse_alike(files: Sequence[tuple[str, bytes]], reading: dict[str, Any]) -> dict[int, Problem]:
    """The problems that `parse` would give for some of the files, by their places in the list."""
    by_header = defaultdict(list)
    for place, (_, data) in enumerate(files if reading.keys() <= OPTIONS else ()):
        if match := _FILE.fullmatch(data):
            name, header, rows = match.groups()
            rows = rows.rstrip()
            by_header[_COMMENT.sub(b"", header), rows.count(b"\n") + 1].append(_File(place, name, rows))

    problems: dict[int, Problem] = {}
    for (_, lines), alike in by_header.items():
        if len(alike) >= FEWEST_FILES and lines <= MOST_CITIES:
            with suppress(InputError):  # the ordinary reader will name the file and its fault
                problems |= _problems(alike, lines, files, reading)
    return problems


def _problems(
    alike: list[_File], lines: int, files: Sequence[tuple[str, bytes]], reading: dict[str, Any]
) -> Iterator[tuple[int, Problem]]:
    def parsed(file: _File) -> Problem:
        name, data = files[file.place]
        return parse(data, name, **reading).problem

    first = parsed(alike[0])
    if first.points is None or first.metric.spherical or first.cities != lines:
        return
    text = b"\n".join(file.rows for file in alike).decode().replace("\r\n", "\n")
    if "\r" in text:  # by itself it also ends a line
        return
    table = Section(text, 1).table(1 + first.metric.axes, "")
    if len(table) != len(alike) * lines:  # some lines are empty
        return
    table = table.reshape(len(alike), lines, -1)
    points = np.ascontiguousarray(table[..., 1:])
    usable = (table[..., 0] == first.ids).all(axis=1) & (np.abs(points) < LARGEST_COORDINATE).all(axis=(1, 2))
    rows = np.flatnonzero(usable & surely_usable(points))
    for kind in _by_rounding(first.metric, points[rows]):
        if same := rows[kind].tolist():
            model = parsed(alike[same[0]])
            for row in same:
                yield alike[row].place, replace(model, name=alike[row].name.decode(), points=points[row])


def _by_rounding(metric: Metric, points: Floats) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """The problems whose geometry surely survives rounding, and those whose geometry surely does not."""
    whole = (points == np.rint(points)).all(axis=(1, 2))
    survives = whole | (np.diff(np.sort(points[..., 0])) >= STRIP * MIN_SPACING).all(axis=1)
    others, erased = points[~survives], np.zeros(len(points), bool)
    crowded = np.zeros(len(others), np.int64)  # the number of cities with another place too near
    for city in range(points.shape[1] if len(others) else 0):
        distances = metrics.unrounded(metric, others, others[:, city, None])
        crowded += ((distances > 0) & (distances < MIN_SPACING)).any(axis=1)
    erased[~survives] = crowded == points.shape[1]
    survives[~survives] = crowded == 0
    return survives, erased
