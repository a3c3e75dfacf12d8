"""The main loop: hands out the backlog, and writes down what comes back."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import NamedTuple, Protocol

from gpu_aco.batch.backlog import Backlog, Piece
from gpu_aco.batch.executor import Executor
from gpu_aco.batch.folder import Folder
from gpu_aco.batch.forecast import Forecast
from gpu_aco.batch.messages import Cause, Finished, Line, Note, Task, Unfinished
from gpu_aco.batch.places import Host, Place, Wish, plan
from gpu_aco.errors import BackendError, InputError

POLL_SECONDS = 0.2
GRACE_SECONDS = 15.0  # for workers to hand in their tours: half of what Slurm allows after its SIGTERM


@dataclass
class Running:
    piece: Piece
    began: float = field(default_factory=time.monotonic)
    length: float | None = None


class Status(NamedTuple):
    total: int
    ended: int
    failed: int
    seconds_left: float | None
    places: dict[Place, Running | None]


class Watcher(Protocol):
    signal: int | None  # one that asks the batch to stop

    def say(self, line: str, fault: bool = False) -> None: ...

    def show(self, status: Callable[[], Status]) -> None: ...


class Coordinator:
    def __init__(
        self, folder: Folder, backlog: Backlog, executor: Executor, wish: Wish, watcher: Watcher
    ) -> None:
        self._folder, self._backlog, self._executor = folder, backlog, executor
        self._wish, self._watcher, self._forecast = wish, watcher, Forecast(backlog)
        self._total, self._failed = sum(job.count for job in folder.jobs), 0
        self._hosts: tuple[Host, ...] | None = None
        self._broken: set[str | None] = set()
        self._places: list[Place] = []
        self._running: dict[Place, Running] = {}

    def run(self) -> None:
        deadline = math.inf
        self._dispatch()
        while self._running or (self._backlog.count and not self._watcher.signal):
            if self._watcher.signal and deadline == math.inf:
                deadline = time.monotonic() + GRACE_SECONDS
                self._executor.stop()
            if time.monotonic() > deadline:
                return
            self._watcher.show(self._status)
            finished = []
            for place, message in self._executor.events(POLL_SECONDS):
                if isinstance(message, Note):
                    self._note(self._running[place], message)
                elif isinstance(message, Unfinished):
                    self._retry(self._running.pop(place).piece, place, message)
                else:
                    piece = self._running.pop(place).piece
                    self._backlog.measure(piece, place, message.seconds)
                    finished.append((piece, place, message))
            try:
                self._dispatch()  # first, so that no worker waits for the disk
            finally:
                for piece, place, message in finished:
                    self._finish(piece, place, message)

    def _dispatch(self) -> None:
        if self._watcher.signal or not self._backlog.count:
            return
        if (hosts := self._executor.hosts()) != self._hosts:
            self._hosts = hosts
            self._places = plan(hosts, self._wish, self._backlog.count + len(self._running), self._broken)
            if hosts and not self._places:
                raise BackendError(
                    f"no {'GPU' if self._wish.needs_gpu else 'worker'} is left that can run the jobs"
                )
        for place in self._places:
            while place not in self._running and (piece := self._backlog.take(place, self._places)):
                self._start(piece, place)

    def _start(self, piece: Piece, place: Place) -> None:
        job = piece.job
        try:
            data = job.source.read(piece.first, piece.count)
        except InputError as error:
            self._fail(piece, place, str(error))
            return
        saved = self._folder.saved(job, piece.first) if piece.alone else None
        search, stack = place.settled(job.search), job.source.shape is not None
        task = Task(
            job.source.path.name,
            data,
            job.request.reading,
            search,
            stack,
            piece.alone,
            saved,
            job.request.initial,
        )
        self._executor.submit(place, task)
        self._running[place] = Running(piece)

    def _note(self, running: Running, note: Note) -> None:
        running.length, running.began = note.length, time.monotonic() - note.seconds
        if note.saved:
            self._folder.save(running.piece.job, running.piece.first, note.saved)

    def _retry(self, piece: Piece, place: Place, fault: Unfinished) -> None:
        if fault.cause is Cause.GPU:
            self._watcher.say(f"not using {place.device()}: {fault.error}", fault=True)
            self._broken.add(place.uuid)
            self._hosts = None  # so that the places are planned again
        elif fault.cause is Cause.JOB:
            return self._fail(piece, place, fault.error)
        elif fault.cause is Cause.WORKER and not self._watcher.signal:
            piece = replace(piece, failed_on=(*piece.failed_on, place))
            if piece.is_hopeless(self._places):
                return self._fail(piece, place, f"{fault.error} (tried {len(piece.failed_on)} times)")
            self._watcher.say(f"{piece.label}: {fault.error}; trying again")
        self._backlog.put_back(piece)

    def _finish(self, piece: Piece, place: Place, result: Finished) -> None:
        self._record(piece, place, result.lines, result.tours)
        self._forecast.end(piece, result.seconds)
        if result.notice:
            self._watcher.say(result.notice)

    def _fail(self, piece: Piece, place: Place, error: str) -> None:
        self._record(piece, place, [{"error": error} for _ in range(piece.count)], None)
        self._forecast.end(piece, None)

    def _record(self, piece: Piece, place: Place, lines: list[Line], tours: str | bytes | None) -> None:
        job, first = piece.job, piece.first
        for line in lines:
            if "error" in line:
                line["error"] = line["error"].removeprefix(f"{job.source.path.name}: ")
        self._folder.record(job, first, place.device(job.request.search.get("backend", "auto")), lines, tours)
        for error, alike in groupby(line.get("error") for line in lines):
            count = len(list(alike))
            if error is not None:
                self._failed += count
                self._watcher.say(f"failed: {Piece(job, first, count).label}: {error}", fault=True)
            first += count

    def _status(self) -> Status:
        running = [(each.piece, time.monotonic() - each.began) for each in self._running.values()]
        ended = self._total - self._backlog.count - sum(piece.count for piece, _ in running)
        seconds = self._forecast.seconds_left(running, self._backlog.count, len(self._places))
        return Status(self._total, ended, self._failed, seconds, dict.fromkeys(self._places) | self._running)
