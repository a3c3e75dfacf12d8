"""The results of one command's jobs: a table with a row per input, and a CSV with a row per result."""

import csv
import io
import os
from collections.abc import Callable
from functools import lru_cache
from itertools import groupby
from operator import attrgetter
from statistics import fmean
from typing import Any, NamedTuple

from gpu_aco.batch.job_log import FORMAT_VERSION, Row
from gpu_aco.batch.jobs import Job, as_words
from gpu_aco.batch.messages import Options
from gpu_aco.formats.text import printable
from gpu_aco.formats.tours.spreadsheet import as_text

type Rows = Callable[[Job], dict[int, Row]]

CSV_OPENING = "format_version,job,input,run,instance,options"
TABLE_OPENING = "gpu-aco batch: "
# Programs may read the CSV by position, so a new column goes at the very end, and not here.
_PLAIN_COLUMNS = (
    *("cities", "length", "gap_percent", "seconds", "iterations", "stopped_by"),
    *("algorithm", "backend", "seed", "device", "tour_file"),
)


class Group(NamedTuple):
    """The runs of one input under one set of options."""

    input: str
    options: Options
    cities: int | None
    jobs: int  # an instance of a stack counts as one
    done: int
    failed: int
    best: float | None  # None for a stack, whose instances are different problems
    mean: float | None
    gap_percent: float | None  # the mean
    seconds: float


def groups(jobs: list[Job], rows: Rows) -> list[Group]:
    return [_group(list(runs), rows) for _, runs in groupby(jobs, lambda job: job.request)]


def _group(runs: list[Job], rows: Rows) -> Group:
    job, ended = runs[0], [row for run in runs for row in rows(run).values()]
    lengths = [row.length for row in ended if row.length is not None]
    gaps = [row.gap_percent for row in ended if row.gap_percent is not None]
    return Group(
        input=str(job.file.path),
        options=job.options.given,
        cities=next((row.cities for row in ended if row.cities), None),
        jobs=len(runs) * job.count,
        done=len(lengths),
        failed=len(ended) - len(lengths),
        best=None if job.file.shape else min(lengths, default=None),
        mean=fmean(lengths) if lengths else None,
        gap_percent=fmean(gaps) if gaps else None,
        seconds=sum(row.seconds or 0 for row in ended),
    )


def table(groups: list[Group]) -> str:
    """Leaves out the folder and the options that all rows share."""
    folder = os.path.commonpath(list({group.input.rpartition(os.sep)[0] + os.sep for group in groups}))
    first = groups[0].options
    shared = {name for name in first if all(group.options.get(name) == first[name] for group in groups)}
    lines = [["input", "cities", "done", "failed", "best", "mean", "gap", "seconds"]]
    for group in groups:
        own = as_words({name: group.options[name] for name in group.options.keys() - shared})
        figures = (group.best, "{:.12g}"), (group.mean, "{:.8g}"), (group.gap_percent, "{:.3f}%")
        lines.append(
            [
                printable(f"{group.input.removeprefix(folder).lstrip(os.sep)} {own}"),
                str(group.cities or "-"),
                f"{group.done}/{group.jobs}",
                str(group.failed),
                *("-" if value is None else form.format(value) for value, form in figures),
                f"{group.seconds:.2f}",
            ]
        )
    left, *widths = (max(map(len, column)) for column in zip(*lines, strict=True))
    body = ["  ".join([name.ljust(left), *map(str.rjust, cells, widths)]) for name, *cells in lines]
    jobs, done, failed = (
        sum(getattr(group, count) for group in groups) for count in ("jobs", "done", "failed")
    )
    return "\n".join([f"{TABLE_OPENING}{done} of {jobs} jobs done, {failed} failed", *body])


def to_dict(groups: list[Group]) -> dict[str, Any]:
    return {"format_version": FORMAT_VERSION, "inputs": [group._asdict() for group in groups]}


def to_csv(jobs: list[Job], rows: Rows) -> str:
    """Only the input's path, the options, the name and the error can hold a user's text."""
    safe = lru_cache(lambda cell: cell and as_text(printable(cell)))
    writer = csv.writer(text := io.StringIO(), lineterminator="\n")
    writer.writerow([*CSV_OPENING.split(","), "status", "name", *_PLAIN_COLUMNS, "error", "lower_bound"])
    plain = attrgetter(*_PLAIN_COLUMNS)
    for job in jobs:
        facts = FORMAT_VERSION, job.id, safe(str(job.file.path)), job.run
        options = safe(job.options.words)
        for instance, row in sorted(rows(job).items()):
            cells = row.status, safe(row.name), *plain(row), safe(row.error), row.lower_bound
            writer.writerow((*facts, instance if job.file.shape else None, options, *cells))
    return text.getvalue()
