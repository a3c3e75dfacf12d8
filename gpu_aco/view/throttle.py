"""Keeps the cost of watching a search to a small share of its time."""

import time
from collections.abc import Callable

SHARE = 0.05


class Throttle:
    def __init__(self, least_seconds: float = 0.0) -> None:
        self._least_seconds, self._due = least_seconds, 0.0

    def maybe(self, look: Callable[[], None]) -> None:
        """Looks, unless the last look was too lately for what it cost."""
        if (began := time.monotonic()) >= self._due:
            used = time.thread_time()  # on a busy machine the clock would overstate the cost
            look()
            self._due = began + max(self._least_seconds, (time.thread_time() - used) / SHARE)
