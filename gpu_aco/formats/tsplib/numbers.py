"""Reads the numbers of a data section with NumPy. Only a faulty section is walked line by line."""

import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gpu_aco.errors import InputError
from gpu_aco.formats import integers
from gpu_aco.formats.text import quoted, require_text
from gpu_aco.problem.checks import MAX_VALUE
from gpu_aco.problem.metrics import Floats, Ints

END = -1  # of a list of nodes
PIECE_LETTERS = 1_000_000  # bounds the parser's memory, which is many times that of its text
INTEGER_BYTES = 1 << 17  # are parsed at a time: few enough for the temporary arrays to stay in the cache

_PIECE = rf"(?s).{{1,{PIECE_LETTERS}}}\S*"  # never cuts a number in two
_DIGITS = re.compile(rb"\d*+")
_REMARK = r"(?im)(?:#|^[^\S\n]*+COMMENT).*"
_NUMBER = r"(?ai)[+-]?(?:(?:\d++\.?\d*+|\.\d++)(?:e[+-]?\d++)?|inf|infinity|nan)"


@dataclass(frozen=True)
class Section:
    content: str | memoryview  # a view is of UTF-8
    first_line: int  # the line of the file on which the content starts

    @cached_property
    def _plain(self) -> str:
        """The text with only numbers and white space left, line for line."""
        if not isinstance(text := self.content, str):
            text = str(text, "utf_8").replace("\r", "")
            require_text(len(text), text.count("\n"))
        if any(mark in text for mark in "#Cc"):
            text = re.sub(_REMARK, "", text)
        if "," in text:
            # A comma between digits separates only where nothing else does: otherwise it may be decimal.
            otherwise_separated = re.search(r"\d(?:[^\S\n]|;)++[-+.\d]", text)
            text = re.sub(r",(?!\S)" if otherwise_separated else ",", " ", text)
        return text.replace(";", " ").replace("\N{MINUS SIGN}", "-")

    def flat(self) -> Floats:
        """All the numbers, wherever the lines break."""
        pieces = (piece[0].replace("\n", " ") for piece in re.finditer(_PIECE, self._plain))
        try:
            parts = [np.loadtxt([piece], ndmin=1, comments=None) for piece in pieces if piece.strip()]
        except ValueError:
            raise self._fault() from None
        return np.concatenate([np.empty(0), *parts])

    def integers(self, count: int) -> Ints | None:
        """A faster `flat` for a view of exactly `count` unsigned integers. None for any other content."""
        if isinstance(content := self.content, str) or len(content) < 2 * count - 1:
            return None
        numbers, start, filled = np.empty(count, np.int64), 0, 0
        # Freeing a large block stops glibc from returning each piece's arrays to the system: see mallopt(3).
        np.empty(16 * INTEGER_BYTES, np.uint8)
        while start < len(content):
            rest_of_number = _DIGITS.match(content, start + INTEGER_BYTES)
            assert rest_of_number
            part = integers.parse(content[start : rest_of_number.end()], b" \n\r\t")
            if part is None or filled + len(part) > count:
                return None
            numbers[filled : filled + len(part)] = part
            start, filled = rest_of_number.end(), filled + len(part)
        return numbers if filled == count else None

    def table(self, columns: int, needs: str) -> Floats:
        """One row per line. `needs` says what a row should hold."""
        pieces = (piece for piece in _whole_lines(self._plain) if not piece.isspace())
        try:
            parts = [np.loadtxt(piece.split("\n"), ndmin=2, comments=None) for piece in pieces]
            return np.concatenate([np.empty((0, columns)), *parts])
        except ValueError:
            raise self._fault(columns, needs) from None

    def _lines(self) -> Iterator[tuple[int, list[str]]]:
        for line, text in enumerate(io.StringIO(self._plain), self.first_line):
            if words := text.split():
                yield line, words

    def _fault(self, columns: int | None = None, needs: str = "") -> InputError:
        number = re.compile(_NUMBER)
        for line, words in self._lines():
            for word in words:
                if not number.fullmatch(word):
                    hint = "; write a decimal point, and no thousands separator" if "," in word else ""
                    return InputError(f"line {line}: {quoted(word)} is not a number{hint}")
            if columns not in (None, len(words)):
                return InputError(f"line {line}: {needs}, but the row is {quoted(' '.join(words))}")
        return InputError(f"the section that starts on line {self.first_line} holds more than numbers")


def _whole_lines(text: str) -> Iterator[str]:
    start = 0
    while start < len(text):
        end = text.find("\n", start + PIECE_LETTERS) + 1 or len(text)
        yield text[start:end]
        start = end


def are_ids(numbers: Floats) -> bool:
    return not _inexact(numbers).size and bool((numbers >= 0).all())


def node_ids(numbers: Floats) -> Ints:
    if (faulty := _inexact(numbers)).size:
        raise InputError(f"{faulty[0]} is not a node id: ids are whole numbers below 2^53")
    return numbers.astype(np.int64)


def _inexact(numbers: Floats) -> Floats:
    return np.extract(~(np.abs(numbers) < MAX_VALUE) | (numbers != np.rint(numbers)), numbers)


def ended_ids(section: Section, what: str) -> Ints:
    """The ids of a list that may end with -1."""
    numbers = node_ids(section.flat())
    ids: Ints = numbers[numbers != END]
    if (numbers[: len(ids)] == END).any():
        raise InputError(f"more nodes follow the {END} that ends {what}")
    return ids
