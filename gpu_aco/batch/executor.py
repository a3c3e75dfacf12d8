"""What one machine and a cluster have in common."""

from abc import ABC, abstractmethod

from gpu_aco.batch.messages import Message, Task
from gpu_aco.batch.places import Host, Place

Event = tuple[Place, Message]


class Executor(ABC):
    """A place runs one task at a time. Each task ends in one message that is not a Note, come what may."""

    @abstractmethod
    def hosts(self) -> tuple[Host, ...]:
        """Those that there are now."""

    @abstractmethod
    def submit(self, place: Place, task: Task) -> None: ...

    @abstractmethod
    def events(self, timeout: float) -> list[Event]:
        """What has arrived, in order. Waits up to `timeout` seconds if nothing has."""

    @abstractmethod
    def stop(self) -> None:
        """Asks every running task to end early."""

    @abstractmethod
    def close(self) -> None:
        """Ends every worker process."""
