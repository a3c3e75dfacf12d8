"""Other ways than inf in which a matrix says "no link": a mask, or 0 or -1 as in adjacency matrices."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from gpu_aco.problem import blocks

# Two cities are at one place if their distances to the others differ by at most this share of the longest.
SAME_PLACE = 0.01


def unmasked(given: Any) -> Any:
    """A masked entry is no link, as in SciPy's graphs. Anything but a masked array is returned as it is."""
    is_masked = isinstance(given, np.ndarray) and hasattr(given, "mask")
    return given.astype(float).filled(np.inf) if is_masked else given


def mark(weights: NDArray[Any]) -> int:
    """The weight that could stand for a missing link: -1 if that is the only negative one, or else 0."""
    negative = (weights < 0) & ~np.eye(len(weights), dtype=bool)
    return -1 if negative.any() and (weights[negative] == -1).all() else 0


def doubt(weights: NDArray[Any], cities: Any) -> str | None:
    """Why the mark may not be a cost, or None if it is one.

    A 0 is a cost between two cities at one place, and in a matrix that has negative weights or marks a
    missing link in another way. In a matrix of zeros and ones, such cities may only share their neighbours.
    """
    not_positive = sum(np.count_nonzero(band <= 0) for band in blocks.bands(weights))
    if not_positive == np.count_nonzero(weights.diagonal() <= 0):
        return None
    between = ~np.eye(len(weights), dtype=bool)
    if not (weights < np.inf).all(where=between):
        return None

    suspect = mark(weights)

    def weight(a: Any, b: Any) -> str:
        return f"the weight from {str(cities[a])[:50]!r} to {str(cities[b])[:50]!r} is {suspect}"

    marked = (weights == suspect) & between
    first = divmod(marked.argmax(), len(weights))
    if (weights < 0).any(where=between):
        return f"{weight(*first)}, and no other negative weight occurs" if suspect else None
    longest = weights.max(where=between, initial=0)
    if longest == 1 and len(weights) > 3 and (marked | (weights == 1)).all(where=between):
        return f"{weight(*first)}, and every weight is 0 or 1"
    for a in np.flatnonzero(marked.any(axis=1)):
        b = marked[a].argmax()
        apart = np.abs(weights[a] - weights[b].astype(float)) > SAME_PLACE * longest
        if apart.any(where=between[a] & between[b]):
            return f"{weight(a, b)}, though they are not at one place"
    return None
