"""Parses unsigned integers with whole-array operations, four times as fast as `numpy.loadtxt`.

It accepts nothing but digits and separators. Callers give any other text to a general parser, which also
words the refusals. Eight digits are read as one 64-bit word and combined by three multiplications, as in
Lemire, "Number parsing at a gigabyte per second" (2021).
"""

import numpy as np
from numpy.typing import NDArray

from gpu_aco.problem.metrics import Ints

WORD = 8  # digits
MOST_DIGITS = 2 * WORD

# By n, the mask that keeps the last n bytes of a little-endian word.
_LAST_BYTES = np.array([2**64 - 2 ** (64 - 8 * count) for count in range(WORD + 1)], np.uint64)


def parse(text: bytes | memoryview, separators: bytes) -> Ints | None:
    """None unless the text holds only `separators` and numbers of at most MOST_DIGITS digits.

    It is fastest on pieces that fit the processor's cache.
    """
    letters = np.frombuffer(b"".join([separators[:1] * MOST_DIGITS, text, separators[:1]]), np.uint8)
    digits = letters - ord("0")
    is_digit = digits < 10
    others = len(letters) - np.count_nonzero(is_digit)
    for mark in separators:
        others -= np.count_nonzero(letters == mark) if others else 0
    if others:
        return None
    digits *= is_digit.view(np.uint8)  # the separators in front of a number become leading zeros
    # Where each number ends in `text`, and how far that is from the end of the one before.
    ends = np.flatnonzero(is_digit[MOST_DIGITS - 1 : -1] > is_digit[MOST_DIGITS:])
    widths = np.empty_like(ends)
    widths[:1] = ends[:1] + 1
    np.subtract(ends[1:], ends[:-1], out=widths[1:])
    # One word starts at every byte. NumPy gathers them faster as raw bytes than as unaligned integers.
    words = np.ndarray(len(digits) - WORD + 1, f"V{WORD}", digits, strides=1)
    numbers = _value(words[WORD:][ends].view("<u8"), widths)
    if (widest := widths.max(initial=0)) > WORD + 1:  # a width includes at least one separator
        if widest > MOST_DIGITS + 1 and _has_longer_run(is_digit):
            return None
        numbers += 10**WORD * _value(words[ends].view("<u8"), widths - WORD)
    return numbers


def _value(words: NDArray[np.uint64], widths: Ints) -> Ints:
    """The number in the last `widths` bytes of each word. Overwrites `words`."""
    words &= _LAST_BYTES.take(widths, mode="clip")
    for size, scale in (2, 10), (4, 100), (8, 10_000):  # joins digits to pairs, then to fours, then to eights
        lanes, half = words.view(f"<u{size}"), 4 * size
        lanes *= (scale << half) + 1
        lanes >>= half
    return words.view("<i8")


def _has_longer_run(is_digit: NDArray[np.bool_]) -> bool:
    """Whether more than MOST_DIGITS digits stand in a row."""
    for step in 1, 2, 4, 8, 1:  # runs of 2, 4, 8, 16 and 17
        is_digit = is_digit[step:] & is_digit[:-step]
    return bool(is_digit.any())
