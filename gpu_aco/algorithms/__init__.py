"""One file an algorithm, named as the algorithm is. Each has a generator `search(colony, settings, run)`."""

from collections.abc import Callable, Iterator
from importlib import import_module
from typing import NamedTuple

from gpu_aco.settings import ALGORITHM, ALGORITHMS, Settings


class Algorithm(NamedTuple):
    """`solve` takes one of these in place of a name: see docs/algorithms.md."""

    name: str
    settings: type[Settings]
    search: Callable[..., Iterator[None]]


def named(name: str) -> Algorithm:
    ALGORITHM.checked(name)
    module = "ant_system" if name == "as" else name.replace("-", "_")  # `as` is a keyword
    return Algorithm(name, ALGORITHMS[name], import_module(f"{__name__}.{module}").search)
