"""What passes between the command and a worker. A worker gets no path, as it may be on another machine."""

import pickle
from enum import Enum, auto
from functools import cached_property
from typing import Any, NamedTuple

type Options = dict[str, Any]

TOUR_DTYPE = "<i4"  # of a stack's tours

# The keys of a result that the summary shows.
SUMMARY_KEYS = (
    "name",
    "cities",
    "length",
    "gap_percent",
    "seconds",
    "iterations",
    "stopped_by",
    "algorithm",
    "backend",
    "seed",
    "lower_bound",
)

# A result as a JSON object, and its values for SUMMARY_KEYS. The workers do the encoding, since one command
# may have to keep up with many of them.
type Solved = tuple[str, tuple[Any, ...]]
# A string is the reason for a failure. None hands back a file that must be solved by itself.
type Outcome = Solved | str | None


class Stack:
    """Some instances of a stack. `cities` is the length of a row in the stack's file of tours."""

    def __init__(self, name: str, arrays: Any, cities: int) -> None:
        # A new worker receives its task on one thread while another imports NumPy. Unpickling an array would
        # import NumPy on both at once, which fails, so the arrays stay pickled until they are used.
        self.name, self.cities, self._pickled = name, cities, pickle.dumps(arrays)

    @cached_property
    def arrays(self) -> Any:
        """The points or the matrix of each instance: one 3-D array, or a list if their sizes differ."""
        return pickle.loads(self._pickled)


class Task(NamedTuple):
    """A chunk as a worker sees it."""

    inputs: list[tuple[str, bytes]] | Stack  # the list has each file's name and content
    reading: Options
    search: Options
    alone: bool  # one search, which can be stopped and resumed; otherwise a call of `solve_many`
    checkpoint: str | None  # from an earlier ProgressReport
    initial_tour: str | None  # the text of the user's own tour to start from


class Stop(NamedTuple):
    """Asks a worker to send its best tour and leave its task unfinished."""


class ProgressReport(NamedTuple):
    length: float
    seconds: float
    checkpoint: str | None = None  # the text of a tour file to resume from


class Finished(NamedTuple):
    outcomes: list[Outcome]  # one per problem
    tours: list[str] | bytes  # the text of a tour file for each file that was solved, or the rows of a stack
    seconds: float
    notice: str | None = None


class Cause(Enum):
    STOP = auto()  # the worker was asked to stop
    JOB = auto()  # the task would fail on any worker
    WORKER = auto()  # a crash or a GPU error, so another process may succeed
    GPU = auto()  # the GPU cannot be opened, which is no fault of the task


class Unfinished(NamedTuple):
    cause: Cause
    error: str = ""


type Message = ProgressReport | Finished | Unfinished
