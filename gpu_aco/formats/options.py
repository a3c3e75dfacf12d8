"""The keywords that say how to read a problem. docs/reference/input.md describes each."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any, Literal

from gpu_aco.errors import InputError
from gpu_aco.problem.problem import Distances
from gpu_aco.problem.vectors import MetricName

_FOR_SOME_KINDS = ("columns", "matrix", "edges", "strokes", "metric", "weight", "directed", "zeros")

type Columns = str | Sequence[str | int]  # as typed, or already cut at the commas


@dataclass(frozen=True)
class Reading:
    # What the input holds, where its format, headings and shape leave that open.
    columns: Columns | None = None
    matrix: bool = False
    edges: bool = False
    strokes: bool = False
    # How its file is written.
    encoding: str | None = None
    header: bool | None = None
    sheet: str | None = None
    array: str | None = None
    # What the way between two cities costs.
    metric: MetricName | None = None
    distances: Distances | None = None
    costs: Any = None  # a second input: a path, or whatever `solve` takes
    weight: str | None = None
    directed: bool | None = None
    zeros: Literal["free", "missing"] | None = None
    revisit: bool = False
    # Where the route begins and ends.
    open: bool = False
    start: Any = None
    end: Any = None

    def __post_init__(self) -> None:
        if self.matrix and self.columns and self.costs is None:
            raise InputError("the option `columns` does not apply to a matrix")
        if self.zeros not in (None, "free", "missing"):
            raise InputError(f"zeros must be free or missing, not {self.zeros!r}")

    def allow(self, kind: str, *options: str) -> None:
        """Refuses an option about what the input holds or costs, if this kind of input would ignore it."""
        for option in _FOR_SOME_KINDS:
            value = getattr(self, option)
            if option not in options and value is not None and (value is not False or option == "directed"):
                raise InputError(f"the option `{option}` does not apply to {kind}")


KEYWORDS = tuple(field.name for field in fields(Reading))
