"""What runs inside a Dask worker. It hands each task to a worker process, just as one machine does.

A crash or a CUDA error then costs that process and not the Dask worker, and a search never holds its GIL.
"""

# mypy: allow-untyped-calls

import pickle
import threading
from importlib.metadata import version

from distributed import Queue, Worker, get_worker

from gpu_aco.batch.local import Local
from gpu_aco.batch.messages import Note, Task
from gpu_aco.batch.places import Host, Place

POLL_SECONDS = 0.1
# A process waits this long for the next job. No word comes from a command that was killed.
LINGER_SECONDS = 10.0

_lock = threading.Lock()
_idle: dict[tuple[str, Place], tuple[Local, threading.Timer]] = {}  # by batch and place
_stopped: set[str] = set()


def survey(dask_worker: Worker) -> tuple[Host, str, str]:
    """The worker's hardware, an id that a restart on the same port changes, and the version of gpu-aco."""
    (machine,), threads = Local().hosts(), dask_worker.state.nthreads
    host = Host(dask_worker.address, min(threads, machine.cores), machine.gpus, slots=threads)
    return host, dask_worker.id, version("gpu-aco")


def relay(batch: str, worker_id: str, place: Place, task: Task) -> None:
    """A Dask task. Its messages go to the queue named `batch`."""
    worker = get_worker()
    if worker.id != worker_id:  # Dask is running it again, but from a tour that is out of date by now
        return
    key = worker.get_current_task()
    local, queue = _take(batch, place) or Local(), Queue(batch)
    try:
        local.submit(place, task)
        # Dask cannot interrupt a thread: when the command is gone, it only marks the task.
        while worker.state.tasks[key].state == "executing":
            if batch in _stopped:
                local.stop()
            for _, message in local.events(POLL_SECONDS):
                if isinstance(message, Note):
                    queue.put(pickle.dumps((key, message)))
                    continue
                _keep(batch, place, local)  # before the command hears of it and sends the next job
                local = Local()
                queue.put(pickle.dumps((key, message)))
                return
    finally:
        local.close()
        queue.close()


def stop(batch: str) -> None:
    _stopped.add(batch)


def close(batch: str, only: Place | None = None) -> None:
    for owner, place in list(_idle):
        if owner == batch and only in (None, place) and (local := _take(batch, place)):
            local.close()


def _keep(batch: str, place: Place, local: Local) -> None:
    timer = threading.Timer(LINGER_SECONDS, close, (batch, place))
    timer.daemon = True
    with _lock:
        _idle[batch, place] = local, timer
    timer.start()


def _take(batch: str, place: Place) -> Local | None:
    with _lock:
        kept = _idle.pop((batch, place), None)
    if kept is None:
        return None
    local, timer = kept
    timer.cancel()
    local.events(0)  # notices if it died while idle
    return local
