"""Sets of cases as bits in 64-bit words.

The words are the first axis of an array, so that NumPy's inner loops run over many sets.
"""

import numpy as np
from numpy.typing import NDArray

type Bits = NDArray[np.uint64]  # (words, ...)
type Flags = NDArray[np.bool_]
type Indices = NDArray[np.intp]
type Floats = NDArray[np.float64]

BLOCK_WORDS = 1 << 16  # half a megabyte of intersections at a time stays in the cache
_MOST_WORDS = 1023  # a 16-bit sum can count the bits of this many


def pack(flags: Flags) -> Bits:
    """Turns flags of the shape (sets, cases) into bits of the shape (words, sets)."""
    sets, cases = flags.shape
    octets = np.zeros((sets, -(-cases // 64) * 8), np.uint8)
    octets[:, : -(-cases // 8)] = np.packbits(flags, axis=1)
    return np.ascontiguousarray(octets.view(np.uint64).T)


def overlaps(few: Bits, many: Bits) -> Floats:
    """The size of every intersection: (words, i) and (words, j) give (i, j)."""
    sizes = np.zeros((few.shape[1], many.shape[1]))
    step = min(max(BLOCK_WORDS // sizes.size, 1), _MOST_WORDS)
    for start in range(0, len(few), step):
        both = few[start : start + step, :, None] & many[start : start + step, None, :]
        sizes += np.add.reduce(np.bitwise_count(both), axis=0, dtype=np.uint16)
    return sizes
