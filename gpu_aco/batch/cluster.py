"""The executor for several machines, on Dask distributed.

Each task is pinned to a Dask worker, so that the command decides on retries and resumes from the newest tour.
"""

# mypy: allow-untyped-calls

import pickle
import threading
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from importlib.metadata import version

from distributed import Client, Future, Queue, Security

from gpu_aco.batch import relay
from gpu_aco.batch.executor import Event, Executor
from gpu_aco.batch.messages import Cause, Note, Task, Unfinished
from gpu_aco.batch.places import Host, Place
from gpu_aco.errors import BackendError, InputError


class Cluster(Executor):
    def __init__(self, address: str, tls: dict[str, str], say: Callable[[str], None]) -> None:
        """`tls` has keywords of Dask's Security; Dask's own configuration fills in the rest."""
        self._address, self._say, self._name = address, say, f"gpu-aco-{uuid.uuid4().hex}"
        if tls and "://" not in address:
            address = f"tls://{address}"
        try:
            self._client = Client(address, security=Security(**tls) if tls else None, set_as_default=False)
            self._queue = Queue(self._name, self._client)
        except (OSError, ValueError, TypeError, RuntimeError) as error:
            raise InputError(f"cannot use the scheduler at {address}: {error}") from None
        self._surveyed: dict[str, tuple[Host, str]] = {}
        self._running: dict[str, tuple[Place, Future[None]]] = {}  # by key
        self._task_ended = threading.Event()
        with suppress(KeyError):  # it has none
            say(f"dashboard: {self._client.dashboard_link}")

    def hosts(self) -> tuple[Host, ...]:
        return tuple(host for host, _ in self._surveyed.values())

    def submit(self, place: Place, task: Task) -> None:
        key, (_, worker_id) = f"tsp-{uuid.uuid4().hex}", self._surveyed[place.address]
        with self._connected():
            future = self._client.submit(
                relay.relay, self._name, worker_id, place, task, key=key, workers=[place.address]
            )
        future.add_done_callback(lambda _: self._task_ended.set())
        self._running[key] = place, future

    def events(self, timeout: float) -> list[Event]:
        self._task_ended.wait(timeout)
        self._task_ended.clear()
        # In this order: whatever a task said before it ended is in the queue by the time that is read.
        ended = {key for key, (_, future) in self._running.items() if future.done()}
        with self._connected():
            addresses = set(self._client.nthreads())
            letters = [pickle.loads(letter) for letter in self._queue.get(batch=True)]
        events: list[Event] = []
        for key, message in letters:
            if key in self._running:
                place, _ = self._running[key] if isinstance(message, Note) else self._running.pop(key)
                events.append((place, message))
        for key, (place, future) in list(self._running.items()):
            if key in ended or place.address not in addresses:
                del self._running[key]
                future.release()
                self._surveyed.pop(place.address, None)
                events.append((place, Unfinished(Cause.WORKER, f"the Dask worker {place.address} was lost")))
        self._surveyed = {address: known for address, known in self._surveyed.items() if address in addresses}
        for address in sorted(addresses - self._surveyed.keys()):
            self._survey(address)
        return events

    def stop(self) -> None:
        with self._connected():
            self._client.run(relay.stop, self._name, on_error="ignore")

    def close(self) -> None:
        with suppress(BackendError), self._connected():
            self._client.run(relay.close, self._name, on_error="ignore")
            self._queue.close()
        self._client.close()

    def _survey(self, address: str) -> None:
        try:
            host, worker_id, theirs = self._client.run(relay.survey, workers=[address])[address]
        except OSError:  # it has just left; if not, the next poll asks again
            return
        except Exception as error:
            theirs = f"{type(error).__name__}: {error}"
        if theirs != (ours := version("gpu-aco")):
            self._say(f"not using {address}: it needs gpu-aco {ours} ({theirs})")
            host, worker_id = Host(address, cores=0, gpus=(), slots=0), ""
        self._surveyed[address] = host, worker_id

    @contextmanager
    def _connected(self) -> Iterator[None]:
        try:
            if self._client.status != "running":
                raise ConnectionError
            yield
        except (OSError, RuntimeError, KeyError) as error:  # a restarted scheduler lacks the queue
            raise BackendError(f"lost the connection to the scheduler at {self._address}") from error
