"""Turns input files and their options into jobs, each with an id by which a later command knows it."""

import hashlib
import json
import os
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path

from gpu_aco.batch.input_file import InputFile
from gpu_aco.batch.messages import Options
from gpu_aco.errors import InputError

MAX_JOBS = 1_000_000  # their bookkeeping is held in memory
TOURS = "tours"  # the subfolder of the output folder

_canonical_json = json.JSONEncoder(sort_keys=True).encode
_words = re.compile(r"[A-Za-z0-9_]+").findall


@dataclass(frozen=True, eq=False)
class JobOptions:
    """The options that the user gave, already checked. Many jobs share one of these."""

    reading: Options  # an option that names a file has that file's name and content
    search: Options
    initial_tour: str | None = None  # the text of a tour file

    @cached_property
    def given(self) -> Options:
        """Every option that affects the result, with a checksum in place of a file's content."""
        tour = {} if self.initial_tour is None else {"initial_tour": _digest(self.initial_tour)}
        files = {
            name: hashlib.sha256(value[1]).hexdigest()[:16]
            for name, value in self.reading.items()
            if isinstance(value, tuple)
        }
        return self.reading | files | self.search | tour

    @cached_property
    def digest(self) -> str:
        return _digest(self.given)

    @cached_property
    def words(self) -> str:
        return as_words(self.given)

    @cached_property
    def json(self) -> str:
        return json.dumps(self.given)


@dataclass(frozen=True, eq=False)
class JobRequest:
    """A request for some runs of one file."""

    path: Path  # as the user gave it
    runs: int
    options: JobOptions
    formats: frozenset[str] = frozenset()  # the suffixes of the route files that are wanted


class Job:
    """One run of one file. `run` counts from 1."""

    def __init__(self, id: str, file: InputFile, request: JobRequest, run: int) -> None:
        self.id, self.file, self.request, self.options, self.run = id, file, request, request.options, run
        self.count = file.shape[0] if file.shape else 1  # of instances, each of which gets a result
        self.tour_file = f"{TOURS}/{self.stem}.tour{'.npy' if file.shape else ''}"  # within the output folder

    @property
    def stem(self) -> str:
        """The start of its files' names. The input's content has no say in it, so it cannot choose a path."""
        words = _words(self.file.name.removesuffix(".gz").rsplit(".", 1)[0])
        return f"{'-'.join(words)[:60] or 'job'}-{self.id}"

    @property
    def search(self) -> Options:
        """The search options, with the seed of this run."""
        search = self.options.search
        return search | {"seed": (search["seed"] + self.run - 1) % 2**64} if "seed" in search else search


def jobs_of(requests: Iterable[JobRequest]) -> list[Job]:
    """An id does not depend on any folder, so a batch resumes from another directory or after a move.

    Stored batch folders are keyed by these ids, so the way that they are computed must never change.
    """
    resolved = cache(lambda folder: Path(folder).resolve())
    distinct: dict[tuple[Path, str, str], JobRequest] = {}
    for request in requests:
        folder, name = os.path.split(request.path)  # several times faster than through Path
        key = resolved(folder), name, request.options.digest
        if same := distinct.get(key):
            request = replace(same, runs=max(same.runs, request.runs), formats=same.formats | request.formats)
        distinct[key] = request
    if (total := sum(request.runs for request in distinct.values())) > MAX_JOBS:
        raise InputError(f"a batch takes up to {MAX_JOBS:,} jobs, and this one has {total:,}")

    copies: Counter[str] = Counter()  # the same file may lie in several folders, and each copy gets results
    jobs = []
    for (parent, name, options), request in distinct.items():
        file = InputFile(parent / name, request.options.reading)
        work = _digest([file.name, file.sha256, options])
        copies[work] += 1
        for run in range(1, request.runs + 1):
            jobs.append(Job(_digest([work, copies[work], run]), file, request, run))
    return jobs


def as_words(options: Options) -> str:
    return " ".join(f"{name}={value}" for name, value in sorted(options.items()))


def _digest(value: object) -> str:
    return hashlib.sha256(_canonical_json(value).encode()).hexdigest()[:16]
