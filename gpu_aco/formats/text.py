"""A path, or `-` for standard input, to text."""

import gzip
import io
import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager

from charset_normalizer import from_bytes

from gpu_aco.errors import InputError

Source = str | os.PathLike[str]

STDIN = "-"
MAX_BYTES = 2 << 30  # about 50 million points, or a full matrix of 18,000 cities
MAX_EXPANSION = 100  # instances shrink 2 to 5 times under gzip, and a file of one repeated byte 1,000 times
FREE_EXPANSION_BYTES = 32 << 20  # on top of that, so that small files may expand by any factor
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
    with open(0 if source == STDIN else source, "rb", closefd=source != STDIN) as file:
        data = _join(_chunks(file))
    if data.startswith(b"\x1f\x8b"):
        data = _join(_unpacked_chunks(io.BytesIO(data)))
    # Columns of numbers look like noise to the library, so its plausibility threshold is lifted.
    match = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=100).best()
    if match is None:
        raise InputError("not a TSPLIB file: it is not text in UTF-8, UTF-16 or Windows-1252")
    return io.IncrementalNewlineDecoder(None, translate=True).decode(str(match), final=True)


def _chunks(file: io.BufferedIOBase) -> Iterator[bytes]:
    return iter(lambda: file.read(_CHUNK_BYTES), b"")


def _unpacked_chunks(packed: io.BytesIO) -> Iterator[bytes]:
    try:
        with gzip.GzipFile(fileobj=packed) as file:
            for chunk in _chunks(file):
                if file.tell() > FREE_EXPANSION_BYTES + MAX_EXPANSION * packed.tell():
                    raise InputError(
                        f"the gzip data expands over {MAX_EXPANSION} times; if that is right, unpack it first"
                    )
                yield chunk
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise InputError(f"the gzip data is truncated or damaged ({error})") from None


def _join(chunks: Iterator[bytes]) -> bytes:
    data = io.BytesIO()
    for chunk in chunks:
        data.write(chunk)
        if data.tell() > MAX_BYTES:
            raise InputError(f"the file is larger than {MAX_BYTES >> 30} GiB")
    return data.getvalue()
