"""DIR. A tour is on disk before its line, and a saved tour goes only after it, so a crash loses nothing."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from gpu_aco.batch import summary, tour_stack
from gpu_aco.batch.jobs import Job
from gpu_aco.batch.ledger import Ledger, Row
from gpu_aco.batch.messages import Line
from gpu_aco.errors import InputError
from gpu_aco.formats.atomic import write_atomically

RESULTS, CSV, TABLE = OWN_FILES = "results.jsonl", "summary.csv", "summary.txt"
TOURS, UNFINISHED, LOCK = "tours", "unfinished", ".gpu-aco.lock"


@contextmanager
def opened(path: Path, jobs: list[Job]) -> Iterator["Folder"]:
    """The system drops the lock when its holder dies, so none is ever stale."""
    for folder in (path, path / TOURS, path / UNFINISHED):
        if folder.exists() and not folder.is_dir():
            raise InputError(f"{folder} is a file, and the batch needs a folder there")
    path.mkdir(parents=True, exist_ok=True)
    try:
        held = FileLock(path / LOCK).acquire(timeout=0)
    except Timeout:
        raise InputError(
            f"another batch is running in {path}; wait for it, or choose another --out"
        ) from None
    with held:
        yield Folder(path, jobs)


class Folder:
    def __init__(self, path: Path, jobs: list[Job]) -> None:
        """Writes nothing. Jobs that failed, or whose tours are gone, are to be done again."""
        self.path, self.jobs = path, jobs
        self._ledger = Ledger(path / RESULTS)
        for name, opening in ((CSV, summary.CSV_OPENING), (TABLE, summary.TABLE_OPENING)):
            if not _begins_with(path / name, opening):
                raise InputError(f"{path / name} would be overwritten; move it away, or choose another --out")
        self._again: set[str] = set()
        for job in jobs:
            if rows := self.rows(job):
                intact = self._has_tour(job)
                for instance in [each for each, row in rows.items() if row.status != "ok" or not intact]:
                    del rows[instance]
                    self._again.add(job.id)

    def prepare(self) -> None:
        """Drops the lines that this run will replace, so that a job never has two."""
        failed = self._ledger.failed_inputs & {str(job.source.path) for job in self.jobs}

        def replaced(line: Line) -> bool:
            if line["job"] in self._again:
                return (line.get("instance") or 0) not in self._ledger.rows[line["job"]]
            return line["status"] != "ok" and line["input"] in failed  # a file that has since been mended

        self._ledger.mend(replaced if self._again or failed else None)
        for name in (TOURS, UNFINISHED):
            (self.path / name).mkdir(exist_ok=True)

    def rows(self, job: Job) -> dict[int, Row]:
        return self._ledger.rows[job.id]

    def saved(self, job: Job, instance: int) -> str | None:
        path = self._unfinished(job, instance)
        return path.read_text(encoding="utf-8", errors="replace") if path.exists() else None

    def save(self, job: Job, instance: int, text: str) -> None:
        write_atomically(self._unfinished(job, instance), text)

    def record(
        self, job: Job, first: int, device: str, results: list[Line], tours: str | bytes | None
    ) -> None:
        """A result with an `error` is a failure."""
        name, shape = _tour_file(job), job.source.shape
        if isinstance(tours, str):
            write_atomically(self.path / name, tours)
        elif tours and shape:
            tour_stack.write(self.path / name, shape, first, tours)
        facts = {"input": str(job.source.path), "sha256": job.source.sha256, "run": job.run}
        lines = []
        for instance, result in enumerate(results, first):
            failed = "error" in result
            lines.append(
                {"job": job.id, "status": "failed" if failed else "ok"}
                | facts
                | {"instance": instance if shape else None, "options": job.request.options, "device": device}
                | {"tour_file": None if failed else name}
                | result
            )
        self._ledger.append(lines)
        if tours:
            self._unfinished(job, first).unlink(missing_ok=True)

    def summarise(self) -> list[summary.Group]:
        groups = summary.groups(self.jobs, self.rows)
        write_atomically(self.path / CSV, summary.to_csv(self.jobs, self.rows))
        write_atomically(self.path / TABLE, summary.table(groups) + "\n")
        return groups

    def _has_tour(self, job: Job) -> bool:
        path, shape = self.path / _tour_file(job), job.source.shape
        return tour_stack.is_whole(path, shape) if shape else path.exists()

    def _unfinished(self, job: Job, instance: int) -> Path:
        return self.path / UNFINISHED / f"{job.stem}{f'-{instance}' if job.source.shape else ''}.tour"


def _tour_file(job: Job) -> str:
    return f"{TOURS}/{job.stem}.tour{'.npy' if job.source.shape else ''}"


def _begins_with(path: Path, opening: str) -> bool:
    if not path.exists():
        return True
    with path.open("rb") as file:
        return file.read(len(opening)) == opening.encode()
