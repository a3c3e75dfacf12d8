"""How long the rest of a batch will take."""

from collections import defaultdict
from collections.abc import Iterable

from gpu_aco.batch.backlog import Piece


class Forecast:
    """A job weighs its time limit, or else its size in bytes. Finished jobs give each unit its seconds."""

    def __init__(self, pieces: Iterable[Piece]) -> None:
        self._left: defaultdict[bool, float] = defaultdict(float)  # each by whether the job has a time limit
        self._done: defaultdict[bool, float] = defaultdict(float)
        self._took: defaultdict[bool, float] = defaultdict(float)
        for timed, weight in map(_weighed, pieces):
            self._left[timed] += weight

    def end(self, piece: Piece, seconds: float | None) -> None:
        """`seconds` is None for a failure, which says nothing of the others."""
        timed, weight = _weighed(piece)
        self._left[timed] -= weight
        if seconds is not None:
            self._done[timed] += weight
            self._took[timed] += seconds

    def seconds_left(self, running: list[tuple[Piece, float]], waiting: int, workers: int) -> float | None:
        """`running` has the seconds that each has had. None while there is nothing to go by."""
        if not workers or (self._left[False] > 0.5 and not self._done[False]):
            return None
        pace = {
            timed: self._took[timed] / self._done[timed] if self._done[timed] else 1.0
            for timed in (False, True)
        }
        unstarted = sum(pace[timed] * weight for timed, weight in self._left.items())
        rests = []
        for piece, spent in running:
            timed, weight = _weighed(piece)
            unstarted -= pace[timed] * weight
            rests.append(max(0.0, pace[timed] * weight - spent))
        return max([(unstarted * bool(waiting) + sum(rests)) / workers, *rests])


def _weighed(piece: Piece) -> tuple[bool, float]:
    job = piece.job
    seconds = job.request.search.get("time")
    return bool(seconds), piece.count * (seconds or max(1, job.source.size / job.count))
