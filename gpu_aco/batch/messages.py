"""What passes between the command and a worker. A worker sees no path: it may be on another machine."""

from enum import Enum, auto
from typing import Any, NamedTuple

Options = dict[str, Any]
Line = dict[str, Any]  # of results.jsonl

ROW_TYPE = "<i4"  # of a stack's tours


class Task(NamedTuple):
    name: str
    data: bytes  # a file, or a .npy of some instances of a stack
    reading: Options
    search: Options
    stack: bool = False
    alone: bool = True  # one search, which can be stopped and resumed; otherwise many to a launch
    saved: str | None = None  # from an earlier Note
    initial: str | None = None  # the text of the user's own tour to start from


class Stop(NamedTuple):
    """Asks a worker for its best tour, and to leave its task unfinished."""


class Note(NamedTuple):
    """News of a running search."""

    length: float
    seconds: float
    saved: str | None = None  # the text of a tour file to resume from


class Finished(NamedTuple):
    lines: list[Line]  # one an instance
    tours: str | bytes  # a tour file's text, or a stack's rows
    seconds: float
    notice: str | None


class Cause(Enum):
    STOP = auto()  # it was asked to
    JOB = auto()  # it would fail anywhere
    WORKER = auto()  # a crash or a GPU error: another process may succeed
    GPU = auto()  # the GPU cannot be opened, which is no fault of the job


class Unfinished(NamedTuple):
    cause: Cause
    error: str = ""


Message = Note | Finished | Unfinished
