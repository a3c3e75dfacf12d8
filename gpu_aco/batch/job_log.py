"""results.jsonl, the only record of which jobs are done. A line counts only once it is complete."""

import json
import os
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from gpu_aco.batch.chunks import Chunk
from gpu_aco.batch.durable import writing
from gpu_aco.batch.jobs import Job
from gpu_aco.batch.messages import SUMMARY_KEYS, Outcome
from gpu_aco.errors import InputError
from gpu_aco.formats.atomic import write_atomically

FORMAT_VERSION = 1
_OPENING = f'{{"format_version": {FORMAT_VERSION}, "job": "'
_NO_RESULT = (None,) * len(SUMMARY_KEYS)

type Line = dict[str, Any]


class Row(NamedTuple):
    """The part of a line that the summary needs. Only this is kept in memory, as there may be millions."""

    status: str
    device: str | None
    tour_file: str | None
    error: str | None
    name: str | None  # from here on, these are the SUMMARY_KEYS
    cities: int | None
    length: float | None
    gap_percent: float | None
    seconds: float | None
    iterations: int | None
    stopped_by: str | None
    algorithm: str | None
    backend: str | None
    seed: int | None
    lower_bound: float | None


class JobLog:
    def __init__(self, path: Path) -> None:
        """Reads the log and writes nothing. Refuses a file that no batch wrote."""
        self._path, self._has_partial_line = path, False
        self.rows: defaultdict[str, dict[int, Row]] = defaultdict(dict)  # by job id, then by instance
        self.failed_inputs: set[str] = set()  # of earlier commands
        for line in self._lines():
            self.rows[line["job"]][line.get("instance") or 0] = Row._make(map(line.get, Row._fields))
            if line["status"] != "ok":
                self.failed_inputs.add(line["input"])

    def append(self, chunk: Chunk, device: str, outcomes: list[Outcome]) -> None:
        """Adds a line for each problem that was solved or has failed: all of the lines, or none."""
        lines, left = [], iter(outcomes)
        for job in chunk.jobs:
            rows, tour_file = self.rows[job.id], job.tour_file
            # What all instances of a job have in common is encoded once.
            head, origin, place = _common_members(job, device)
            for instance, outcome in zip(chunk.instances, left, strict=False):
                if outcome is None:
                    continue
                if isinstance(outcome, str):
                    row = Row._make(("failed", device, None, outcome, *_NO_RESULT))
                    rest = f'null, "error": {json.dumps(outcome)}}}'
                else:
                    row = Row._make(("ok", device, tour_file, None, *outcome[1]))
                    rest = f'"{tour_file}", {outcome[0][1:]}'
                rows[instance], index = row, instance if job.file.shape else "null"
                lines.append(f'{head}"{row.status}", {origin}, "instance": {index}, {place}{rest}\n')
        size = self._path.stat().st_size
        try:
            with writing(self._path, "ab") as file:
                file.write("".join(lines).encode())
        except OSError:
            with suppress(OSError):  # so that other programs do not read half a line
                os.truncate(self._path, size)
            raise

    def repair(self, unwanted: Callable[[Line], bool] | None) -> None:
        """Makes the file ready for `append`: it exists, and has no partial or unwanted line."""
        if unwanted or self._has_partial_line or not self._path.exists():
            kept = (line for line in self._lines() if not (unwanted and unwanted(line)))
            write_atomically(self._path, "".join(json.dumps(line) + "\n" for line in kept))

    def _lines(self) -> Iterator[Line]:
        if not self._path.exists():
            return
        with self._path.open("rb") as file:
            for number, text in enumerate(file, 1):
                self._has_partial_line |= not text.endswith(b"\n")
                try:
                    line = json.loads(text)
                except ValueError:
                    start = text.strip(b"\0 \t\r\n")[: len(_OPENING)]  # a power cut may leave zeros
                    if _OPENING.encode().startswith(start) or (number > 1 and not text.endswith(b"\n")):
                        self._has_partial_line = True
                        continue
                    line = None
                yield self._checked(line, number)

    def _checked(self, line: object, number: int) -> Line:
        if not isinstance(line, dict) or not {"format_version", "job", "status", "input"} <= line.keys():
            fault = "was not written by gpu-aco batch; move it away, or choose another --out"
        elif line["format_version"] != FORMAT_VERSION:
            fault = f"has the format version {line['format_version']}; it needs a newer gpu-aco"
        else:
            return line
        raise InputError(f"{self._path}, line {number}, {fault}")


def _common_members(job: Job, device: str) -> tuple[str, str, str]:
    """The text of a line before its status, before its instance, and before the name of its tour file."""
    file = job.file
    return (
        f'{_OPENING}{job.id}", "status": ',
        f'"input": {json.dumps(str(file.path))}, "sha256": {json.dumps(file.sha256)}, "run": {job.run}',
        f'"options": {job.options.json}, "device": {json.dumps(device)}, "tour_file": ',
    )
