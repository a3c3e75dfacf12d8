"""A path, or `-` for standard input, to text."""

import gzip
import io
import os
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from charset_normalizer import from_bytes

from gpu_aco.errors import InputError

Source = str | os.PathLike[str]

STDIN = "-"
MAX_BYTES = 2 << 30  # about 50 million points, or a full matrix of 18,000 cities
MAX_EXPANSION = 100  # instances shrink 2 to 5 times under gzip, and a file of one repeated byte 1,000 times
FREE_EXPANSION_BYTES = 64 << 20  # small files may expand by any factor
_CHUNK_BYTES = 1 << 20


def printable(text: str) -> str:
    """One line with no control characters, safe for a terminal and for a TSPLIB header."""
    return "".join(letter if letter.isprintable() else " " for letter in text).strip()


def quoted(text: str) -> str:
    """A piece of a file, for a message."""
    text = printable(text[:200])
    return f"'{text}'" if len(text) <= 50 else f"'{text[:50]}...'"


@contextmanager
def faults_of(source: Source) -> Iterator[None]:
    """Puts the file's name in front of what is wrong with it."""
    label = "standard input" if source == STDIN else printable(os.fspath(source))
    try:
        yield
    except InputError as error:
        raise InputError(f"{label}: {error}") from None
    except MemoryError:
        raise InputError(f"{label}: too large for this machine's memory") from None


def read_text(source: Source) -> str:
    """The text, with every kind of line end turned into a newline."""
    with (
        Path(source).open("rb") if source != STDIN else open(sys.stdin.fileno(), "rb", closefd=False) as file
    ):
        data = _read(file, MAX_BYTES, f"the file is larger than {MAX_BYTES >> 30} GiB")
    if data.startswith(b"\x1f\x8b"):
        data = _unpack(data)
    # Columns of numbers look like noise to the library, so its plausibility threshold is lifted.
    match = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=100).best()
    if match is None:
        raise InputError("not a TSPLIB file: it is not text in UTF-8, UTF-16 or Windows-1252")
    return io.IncrementalNewlineDecoder(None, translate=True).decode(str(match), final=True)


def _unpack(data: bytes) -> bytes:
    limit = min(MAX_BYTES, max(FREE_EXPANSION_BYTES, MAX_EXPANSION * len(data)))
    fault = f"the gzip data expands to more than {limit >> 20} MiB; if that is right, unpack it first"
    try:
        return _read(gzip.GzipFile(fileobj=io.BytesIO(data)), limit, fault)
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise InputError(f"the gzip data is truncated or damaged ({error})") from None


def _read(file: io.BufferedIOBase, limit: int, fault: str) -> bytes:
    data = io.BytesIO()
    while chunk := file.read(_CHUNK_BYTES):
        data.write(chunk)
        if data.tell() > limit:
            raise InputError(fault)
    return data.getvalue()
