"""Many small problems on one device. Each has a state of its own, and a launch covers them all."""

import copy
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from gpu_aco.device.base import Device
from gpu_aco.device.launcher import Launcher, Work
from gpu_aco.device.layout import STRUCTS

if TYPE_CHECKING:
    from gpu_aco.preprocess.graph import Graph

_STATE = np.dtype(STRUCTS["State"])
# A slab is one problem's part of an array. An array with this many axes has a slab for each problem, and one
# with fewer axes is the same for all problems.
_STACKED = 3


def kind_of(graph: "Graph") -> tuple[str, ...]:
    """The names of the graph's arrays. All graphs of one batch must have the same names."""
    return tuple(name for name, value in graph.fields.items() if isinstance(value, np.ndarray))


def slabs(parts: Sequence[NDArray[Any]]) -> NDArray[Any]:
    """Joins arrays whose first axis is problems, for `BatchLauncher.upload`.

    Each problem's values are flattened into the start of a slab that has room for the largest problem's.
    """
    size, first = max(part[0].size for part in parts), 0
    joined = np.zeros((sum(map(len, parts)), size, 1), np.result_type(*{part.dtype for part in parts}))
    for part in parts:
        joined[first : first + len(part), : part[0].size, 0] = part.reshape(len(part), -1)
        first += len(part)
    return joined


class BatchLauncher(Launcher):
    """Every array has a first axis of problems, and a problem's state points at its own slab of each.

    A graph stands for one problem, or for several if its `fields["cities"]` is a list. Its other fields then
    also have a first axis of problems.
    """

    def __init__(self, device: Device, graphs: Sequence["Graph"], seed: int) -> None:
        def parts(name: str) -> list[NDArray[Any]]:
            several = isinstance(graphs[0].fields["cities"], list)
            return [np.asarray(graph.fields[name])[... if several else None] for graph in graphs]

        self.sizes = np.concatenate(parts("cities"))
        # A problem's state is the sum, word by word, of the common state and its own part. That part has
        # its slabs' offsets and its graph's numbers, which are zero in the common state.
        self._own = np.zeros(len(self.sizes), _STATE)
        self._own["end"] = self.sizes
        joint, arrays = copy.copy(graphs[0]), kind_of(graphs[0])
        for name, value in joint.fields.items():
            if value is not None and name not in arrays:
                self._own["graph"][name] = np.concatenate(parts(name))
        joint.cities, joint.fields = int(self.sizes.max()), {name: slabs(parts(name)) for name in arrays}
        self.narrow(np.arange(len(self.sizes)))
        super().__init__(device, joint, seed)

    def _set_graph(self, fields: dict[str, Any]) -> None:
        self.set(self.state.graph, **fields)

    def narrow(self, active: NDArray[np.integer]) -> None:
        """Launches cover only these problems from now on. The arrays keep their slabs for all."""
        self._active, self.problems = active, len(active)
        self._sent: bytes | None = None  # the common state at the last launch

    def set_metric(self, metric: int) -> None:
        self._own["graph"]["metric"], self._sent = metric, None

    def require(self, size: int) -> None:
        """Each allocation is checked instead, since callers count one problem's memory."""

    def allocate(self, struct: Any, **shapes: tuple[int, ...]) -> None:
        count, self._sent = len(self.sizes), None
        for field, shape in shapes.items():
            super().require(8 * count * int(np.prod(shape)))
            super().allocate(struct, **{field: (count, *shape)})
            slab = self.arrays[field].nbytes // count
            self._own[type(struct).__name__.lower()][field] = np.arange(count, dtype=np.uint64) * slab

    def upload(self, struct: Any, field: str, values: NDArray[Any]) -> None:
        self.allocate(struct, **{field: values.shape[values.ndim == _STACKED :]})
        self.write(field, np.broadcast_to(values, self.arrays[field].shape))

    def sweep(self, kernel: str, tours: range, steps: range) -> Work:
        """Runs all of each problem's steps in one launch, which is short since the problems are small."""
        return self.run(kernel, tours)

    def _states(self) -> Any:
        """Returns the same object as before if no word has changed, so a GPU need not upload it again."""
        if (now := bytes(self.state)) != self._sent:
            common = np.frombuffer(now, np.uint64)
            if self._sent is None:
                self._words = self._own.view(np.uint64).reshape(len(self.sizes), -1)[self._active]
                self._words += common
            else:
                steps = common - np.frombuffer(self._sent, np.uint64)
                for word in np.flatnonzero(steps):  # only a few change from one launch to the next
                    self._words[:, word] += steps[word]
            self._sent, self._array = now, (STRUCTS["State"] * self.problems).from_buffer(self._words)
        return self._array
