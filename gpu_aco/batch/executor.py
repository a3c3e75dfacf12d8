"""The interface through which the coordinator runs tasks, on one machine or on a cluster."""

from abc import ABC, abstractmethod

from gpu_aco.batch.messages import Message, Task
from gpu_aco.batch.slots import Host, WorkerSlot

type Event = tuple[WorkerSlot, Message]


class Executor(ABC):
    """A slot runs one task at a time. Every task ends in one Finished or Unfinished, even after a crash."""

    @abstractmethod
    def hosts(self) -> tuple[Host, ...]:
        """The machines that are available now."""

    @abstractmethod
    def submit(self, slot: WorkerSlot, task: Task) -> None: ...

    @abstractmethod
    def events(self, timeout: float) -> list[Event]:
        """What has arrived, in order. Waits up to `timeout` seconds if nothing has."""

    @abstractmethod
    def stop(self) -> None:
        """Asks every running task to end early."""

    @abstractmethod
    def close(self) -> None:
        """Ends every worker process."""
