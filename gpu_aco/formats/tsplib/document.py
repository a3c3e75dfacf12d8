"""Splits TSPLIB text into header fields and data sections, without reading the data."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain, pairwise

import numpy as np

from gpu_aco.errors import InputError
from gpu_aco.formats.choices import OpenReading
from gpu_aco.formats.text import decode, quoted
from gpu_aco.formats.tsplib.numbers import Section
from gpu_aco.problem.checks import MAX_CITIES

HEADER_LETTERS = 1 << 20  # within which a TSPLIB file shows a keyword, however long its comments
SKIP_BYTES = 1 << 16  # of data are tested for a letter at a time

_TELLTALE = re.compile(
    r"""\n[^\S\n]*+(?:
        DIMENSION [^\S\n]*+ [:=]? [^\S\n]*+ \d
      | TYPE [^\S\n]*+ [:=]
      | (?:EDGE_WEIGHT_TYPE|(?:NODE_COORD|EDGE_WEIGHT|TOUR)_SECTION)\b
    )""",
    re.IGNORECASE | re.VERBOSE,
)

# Fields that decide what the problem is: they may not contradict themselves.
_DECISIVE = ("TYPE", "DIMENSION", "EDGE_WEIGHT_TYPE", "EDGE_WEIGHT_FORMAT")

# Starts at a literal newline and gives up at a digit, so that a million rows of data are skipped quickly.
_WORDED_LINE = re.compile(rb"\n[\0-\t\v- ]*+[A-Za-z\x80-\xff].*")
_KEYWORD = re.compile(
    rf"""[^\S\n]*+(?=[a-z])(?:
        (?P<end>EOF)\b
      | (?P<section>\w+_SECTION|FIXED_EDGES)\b [^\S\n]*+ :?
      | (?!COMMENT) (?P<key>(?:NAME|{"|".join(_DECISIVE)})\b|\w++(?=[^\S\n]*+[:=]))
        [^\S\n]*+ [:=]? (?P<value>.*)
    )""",
    re.IGNORECASE | re.VERBOSE,
)


@dataclass(frozen=True)
class Document:
    """Keywords are in upper case."""

    fields: dict[str, str] = field(default_factory=dict)
    sections: dict[str, Section] = field(default_factory=dict)

    def word(self, key: str) -> str:
        """A field's first word in upper case, since remarks may follow it; empty if there is none."""
        return _first_word(self.fields.get(key, ""))

    def section(self, name: str) -> Section:
        if name not in self.sections:
            raise InputError(f"there is no {name}")
        return self.sections[name]

    def dimension(self) -> int:
        if "DIMENSION" not in self.fields:
            raise InputError("there is no DIMENSION line; add one with the number of cities")
        value = self.fields["DIMENSION"]
        number = re.match(r"\+?([0-9]{1,18})(\.0{1,2})?\b(?![.,]?\s*\d|\.)", value.strip("\"'"))
        if not number or not 1 <= int(number[1]) <= MAX_CITIES:
            raise InputError(
                f"DIMENSION is {quoted(value)}; it must be a whole number from 1 to {MAX_CITIES}"
            )
        return int(number[1])


def is_tsplib(text: str) -> bool:
    return bool(_TELLTALE.search("\n" + text[:HEADER_LETTERS]))


def decoded(data: bytes, encoding: str | None = None) -> tuple[str, str]:
    """As `decode`, but a TSPLIB file's name and comments may be in any code page, since its data is ASCII."""
    try:
        return decode(data, encoding)
    except OpenReading:
        text, encoding = decode(data, "latin_1")
        if is_tsplib(text):
            return text, encoding
        raise


def is_plain(data: bytes) -> bool:
    """Whether `split_bytes` can take a file as it is, without decoding."""
    return data.isascii() and not (b"\r" in data and re.search(rb"\r(?!\n)", data))


def split(text: str) -> Document:
    """Everything after EOF, and any header line that is not a field, is passed over."""
    if not text or text.isspace():
        raise InputError("the file is empty")
    return split_bytes(text.lstrip("\ufeff").encode(errors="replace"))  # editors leave extra byte-order marks


def split_bytes(data: bytes) -> Document:
    """`split` for UTF-8 whose lines end in LF or CR LF. The sections are views of `data`."""
    data = data.rstrip(b"\0\x1a")  # editors leave padding, and Ctrl-Z
    document = Document()
    line, position = 1, 0
    for (start, keyword), (following, _) in pairwise(chain(_keywords(data), [(len(data) + 1, None)])):
        if keyword is None or keyword["end"]:
            break
        line += data.count(b"\n", position, start)
        position = start
        if keyword["key"]:
            value = keyword["value"].strip().strip(",;")  # a spreadsheet pads lines with its separator
            _add_field(document, keyword["key"].upper(), value, line)
        else:
            name = keyword["section"].upper().removesuffix("_SECTION") + "_SECTION"
            if name in document.sections:
                raise InputError(f"line {line}: {quoted(name)} appears twice")
            content = memoryview(data)[start + len(keyword[0].encode()) : following - 1]
            document.sections[name] = Section(content, line)
    return document


def _keywords(data: bytes) -> Iterator[tuple[int, re.Match[str]]]:
    """Where each line with a keyword starts, and the match in its text."""
    start, end = 0, data.index(b"\n") if b"\n" in data else len(data)
    while True:
        if keyword := _KEYWORD.match(data[start:end].decode()):
            yield start, keyword
            end = _skip_numbers(data, end) if keyword["section"] else end
        if not (line := _WORDED_LINE.search(data, end)):
            return
        start, end = line.start() + 1, line.end()


def _skip_numbers(data: bytes, start: int) -> int:
    """The end of a line up to which there is no letter. NumPy finds it ten times as fast as a regex."""
    letters, end = np.frombuffer(data, np.uint8), start
    while end < len(data) and letters[end : end + SKIP_BYTES].max() < ord("A"):
        end += SKIP_BYTES
    return max(start, data.rfind(b"\n", start, end))


def _add_field(document: Document, key: str, value: str, line: int) -> None:
    earlier = document.fields.setdefault(key, value)
    if key in _DECISIVE and _first_word(earlier) != _first_word(value):
        raise InputError(f"line {line}: {key} is given twice, as {quoted(earlier)} and as {quoted(value)}")


def _first_word(value: str) -> str:
    word = re.search(r"[\w.-]*\w", value[:200])
    return word[0].upper() if word else ""
