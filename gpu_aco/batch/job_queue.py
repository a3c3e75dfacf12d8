"""The work that is left, and the size of the chunk that a free worker gets."""

import math
from collections import defaultdict, deque
from collections.abc import Collection, Container, Hashable, Iterator
from itertools import groupby

from gpu_aco.batch.chunks import Chunk
from gpu_aco.batch.folder import OutputFolder
from gpu_aco.batch.jobs import Job
from gpu_aco.batch.slots import WorkerSlot

# Chunks of small problems are sized to take about this long: a crash loses little, and disk flushes are rare.
CHUNK_SECONDS = 1.0
MAX_GROWTH = 8  # from one chunk to the next, because the time of a small chunk is a poor guide
GPU_CHUNK = 4096  # the first chunk on a GPU: about as many problems as a large GPU searches at once
MAX_CHUNK_BYTES = 32 << 20  # a chunk travels as one message

# An instance with this time limit or this many cities is worth checkpoints, so it runs alone.
LONG_SECONDS, LONG_CITIES = 5.0, 5000

# A file's number of cities is not known until a worker reads it, so its size decides. This size holds a
# matrix of 100 cities at full precision. A worker hands back any file that has more than 1,000 cities.
SMALL_FILE_BYTES = 256 << 10
# With fewer small files there is little time to save, so each gets the very search that `solve` would run.
MANY_FILES = 100
# A chunk saves no checkpoint and cannot be stopped. This many generations take seconds at 1,000 cities.
MOST_CHUNK_ITERATIONS = 100


class JobQueue:
    """`count` is the number of problems that are waiting."""

    def __init__(self, folder: OutputFolder) -> None:
        self._new = deque(_unfinished(folder))
        self._returned: deque[Chunk] = deque()
        self._sizes: dict[WorkerSlot, tuple[Hashable, int]] = {}  # the next chunk's, and the group it is for
        self.count = sum(chunk.count for chunk in self._new)

    def __iter__(self) -> Iterator[Chunk]:
        yield from (*self._returned, *self._new)

    def take(self, slot: WorkerSlot, slots: Collection[WorkerSlot]) -> Chunk | None:
        """Chunks that were put back come first."""
        for chunk in self._returned:
            if chunk.may_run_on(slot, slots):
                self._returned.remove(chunk)
                break
        else:
            if not self._new:
                return None
            chunk = self._new.popleft()
            size = min(self._size(chunk, slot), math.ceil(self.count / len(slots)))
            if size < chunk.count:
                chunk, rest = chunk.split(size)
                self._new.appendleft(rest)
        self.count -= chunk.count
        return chunk

    def put_back(self, *chunks: Chunk) -> None:
        self._returned += chunks
        self.count += sum(chunk.count for chunk in chunks)

    def adapt(self, chunk: Chunk, slot: WorkerSlot, seconds: float) -> None:
        """Sizes the slot's next chunk from the time that this one took."""
        size = int(chunk.count * CHUNK_SECONDS / max(seconds, CHUNK_SECONDS / MAX_GROWTH))
        self._sizes[slot] = _group(chunk.jobs[0]), size

    def _size(self, chunk: Chunk, slot: WorkerSlot) -> int:
        if chunk.alone:
            return 1
        job = chunk.jobs[0]
        group, size = self._sizes.get(slot, (None, 0))
        least = GPU_CHUNK if slot.gpu is not None and _shares_launches(job) else slot.threads
        size = max(size if group == _group(job) else 0, least)
        size = min(size, math.ceil(MAX_CHUNK_BYTES / max(1, job.file.instance_bytes)))
        seconds = job.options.search.get("time")
        return min(size, math.ceil(LONG_SECONDS / seconds)) if seconds else size


def _unfinished(folder: OutputFolder) -> Iterator[Chunk]:
    """In the order of the jobs, except that small files are gathered at the end."""
    small = {job for job in folder.jobs if _is_small_file(job)}
    # Finished files count too, so that resuming changes nothing.
    if len({str(job.file.path) for job in small}) < MANY_FILES:
        small.clear()
    groups: defaultdict[Hashable, list[Job]] = defaultdict(list)
    for job in folder.jobs:
        done = folder.rows(job)
        if shape := job.file.shape:
            alone = _is_long(job) or shape[1] >= LONG_CITIES
            yield from (Chunk((job,), instances, alone) for instances in _gaps(job.count, done))
        elif done:
            continue
        elif job in small and not folder.had_checkpoint(job):
            groups[_group(job)].append(job)
        else:
            yield Chunk((job,))
    for jobs in groups.values():
        # Largest first: files of like size share launches, and no chunk is slower than the last one predicts.
        yield Chunk(tuple(sorted(jobs, key=lambda job: -job.file.instance_bytes)), alone=False)


def _gaps(count: int, done: Container[int]) -> Iterator[range]:
    for is_done, stretch in groupby(range(count), done.__contains__):
        if not is_done:
            instances = list(stretch)
            yield range(instances[0], instances[-1] + 1)


def _is_long(job: Job) -> bool:
    return job.options.search.get("time", 0) >= LONG_SECONDS or job.options.initial_tour is not None


def _is_small_file(job: Job) -> bool:
    """With a target or another algorithm, a chunk would be no faster, and would have no checkpoints."""
    search = job.options.search
    usual = "target" not in search and search.get("algorithm", "hybrid") == "hybrid"
    short = search.get("iterations", 0) <= MOST_CHUNK_ITERATIONS and not _is_long(job)
    return job.file.shape is None and job.file.instance_bytes <= SMALL_FILE_BYTES and usual and short


def _group(job: Job) -> Hashable:
    """Equal for problems that may share a chunk. A chunk has one seed, so each run is a group of its own."""
    return job.id if job.file.shape else (job.options.digest, job.run)


def _shares_launches(job: Job) -> bool:
    """If not, `solve_many` takes the problems in turn, and thousands of them could take hours."""
    # Imported here because they bring in the whole solver, which the command needs only with a GPU.
    from gpu_aco.solver.many import shares_launches
    from gpu_aco.solver.setup import method_for

    search, cities = job.options.search, job.file.shape[1] if job.file.shape else 0
    return shares_launches(cities, method_for(search.get("algorithm"), {}), search.get("target"))
