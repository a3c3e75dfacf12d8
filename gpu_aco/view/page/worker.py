"""The one thread that touches a session. It searches whenever no command is waiting."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import Any

from gpu_aco.view.page.session import Session

CLOSING_SECONDS = 2  # a search stops within one kernel launch; a long set-up is not waited for

type Job = Callable[[Session], Any]


class Worker:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._jobs: SimpleQueue[tuple[Job, Future[Any]] | None] = SimpleQueue()
        self._thread = threading.Thread(target=self._work, name="gpu-aco search", daemon=True)
        self._thread.start()

    def submit(self, job: Job) -> Future[Any]:
        future: Future[Any] = Future()
        self._jobs.put((job, future))
        return future

    def close(self) -> None:
        self._jobs.put(None)
        self._thread.join(CLOSING_SECONDS)

    def _work(self) -> None:
        while waiting := self._search_until_a_job():
            job, future = waiting
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(job(self._session))
                except Exception as error:
                    future.set_exception(error)
        self._session.playback.close()

    def _search_until_a_job(self) -> tuple[Job, Future[Any]] | None:
        while True:
            with suppress(Empty):
                return self._jobs.get(timeout=self._session.playback.rest)
            self._session.playback.search(lambda: not self._jobs.empty())
