"""The command's inputs and options to jobs, each with an id that says whether it has been done."""

import hashlib
import json
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from gpu_aco.batch.messages import Options
from gpu_aco.batch.source import Source
from gpu_aco.errors import InputError

MAX_JOBS = 1_000_000  # their bookkeeping is held in memory


@dataclass(frozen=True, eq=False)
class Request:
    """Runs of one file. The options are those that were given, and have been checked."""

    path: Path
    runs: int
    reading: Options
    search: Options
    initial: str | None  # the text of a tour

    @cached_property
    def options(self) -> Options:
        """All that has a say in the result."""
        tour = {} if self.initial is None else {"initial_tour": _digest(self.initial)}
        return self.reading | self.search | tour


@dataclass(frozen=True, eq=False)
class Job:
    id: str
    source: Source
    request: Request
    run: int  # from 1

    @property
    def count(self) -> int:
        """Of instances, each of which has a result."""
        return self.source.shape[0] if self.source.shape else 1

    @property
    def stem(self) -> str:
        """For its files. It comes from the input's file name, never from its content."""
        words = re.findall(r"[A-Za-z0-9_]+", self.source.path.name.removesuffix(".gz").rsplit(".", 1)[0])
        return "-".join(["-".join(words)[:60] or "job", self.id])

    @property
    def search(self) -> Options:
        search = self.request.search
        return search | {"seed": (search["seed"] + self.run - 1) % 2**64} if "seed" in search else search


def jobs_of(requests: Iterable[Request]) -> list[Job]:
    """An id depends on no folder, so a batch goes on from another directory or with its files moved."""
    distinct: dict[tuple[Path, str], Request] = {}
    for request in requests:
        key = request.path.parent.resolve() / request.path.name, _digest(request.options)
        if key not in distinct or request.runs > distinct[key].runs:
            distinct[key] = request
    if (total := sum(request.runs for request in distinct.values())) > MAX_JOBS:
        raise InputError(f"a batch takes up to {MAX_JOBS:,} jobs, and this one has {total:,}")

    sources = {path: Source(path) for path in dict.fromkeys(path for path, _ in distinct)}
    copies: Counter[str] = Counter()
    jobs = []
    for (path, options), request in distinct.items():
        work = _digest([path.name, sources[path].sha256, options])
        copies[work] += 1  # of one file in several folders, each of which gets its results
        for run in range(1, request.runs + 1):
            jobs.append(Job(_digest([work, copies[work], run]), sources[path], request, run))
    return jobs


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]
