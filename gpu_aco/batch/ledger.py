"""results.jsonl, the only record of what is done. A line counts once it is whole."""

import json
import os
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from gpu_aco.batch.in_place import writing
from gpu_aco.batch.messages import Line
from gpu_aco.errors import InputError
from gpu_aco.formats.atomic import write_atomically

FORMAT_VERSION = 1
_OPENING = f'{{"format_version": {FORMAT_VERSION}, "job": "'.encode()


class Row(NamedTuple):
    """As much of a line as the summary needs: a stack may have a million."""

    status: str
    name: str | None
    cities: int | None
    length: float | None
    gap_percent: float | None
    seconds: float | None
    iterations: int | None
    stopped_by: str | None
    algorithm: str | None
    backend: str | None
    seed: int | None
    device: str | None
    tour_file: str | None
    error: str | None


class Ledger:
    def __init__(self, path: Path) -> None:
        """Only reads, and refuses a file that is not ours."""
        self._path, self._torn = path, False
        self.rows: defaultdict[str, dict[int, Row]] = defaultdict(dict)  # by job and instance
        self.failed_inputs: set[str] = set()
        for line in self._lines():
            self._note(line)

    def append(self, lines: list[Line]) -> None:
        text = "".join(json.dumps({"format_version": FORMAT_VERSION} | line) + "\n" for line in lines)
        size = self._path.stat().st_size
        try:
            with writing(self._path, "ab") as file:
                file.write(text.encode())
        except OSError:
            with suppress(OSError):  # spares other readers half a line
                os.truncate(self._path, size)
            raise
        for line in lines:
            self._note(line)

    def mend(self, unwanted: Callable[[Line], bool] | None) -> None:
        """Makes the file ready for `append`: it exists, and has no torn or unwanted line."""
        if unwanted or self._torn or not self._path.exists():
            kept = (line for line in self._lines() if not (unwanted and unwanted(line)))
            write_atomically(self._path, "".join(json.dumps(line) + "\n" for line in kept))

    def _note(self, line: Line) -> None:
        self.rows[line["job"]][line.get("instance") or 0] = Row._make(map(line.get, Row._fields))
        if line["status"] != "ok":
            self.failed_inputs.add(line["input"])

    def _lines(self) -> Iterator[Line]:
        if not self._path.exists():
            return
        with self._path.open("rb") as file:
            for number, text in enumerate(file, 1):
                self._torn |= not text.endswith(b"\n")
                try:
                    line = json.loads(text)
                except ValueError:
                    start = text.strip(b"\0 \t\r\n")[: len(_OPENING)]  # a power cut may leave zeros
                    if _OPENING.startswith(start) or (number > 1 and not text.endswith(b"\n")):
                        self._torn = True
                        continue
                    line = None
                yield self._checked(line, number)

    def _checked(self, line: object, number: int) -> Line:
        where = f"{self._path}, line {number},"
        if not isinstance(line, dict) or not {"format_version", "job", "status", "input"} <= line.keys():
            raise InputError(
                f"{where} was not written by gpu-aco batch; move it away, or choose another --out"
            )
        if line["format_version"] != FORMAT_VERSION:
            raise InputError(
                f"{where} has the format version {line['format_version']}; it needs a newer gpu-aco"
            )
        return line
