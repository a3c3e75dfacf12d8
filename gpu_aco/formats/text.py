"""A path, or `-` for standard input, to bytes and to text."""

import gzip
import io
import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import PurePath

from charset_normalizer import from_bytes

from gpu_aco.errors import InputError
from gpu_aco.memory import require_host

Source = str | os.PathLike[str]

STDIN = "-"
ENCODINGS = ["utf_8", "utf_16", "cp1252"]  # the first that fits is right: nearly anything fits the last
MAX_BYTES = 2 << 30  # about 50 million points, or a full matrix of 18,000 cities
MAX_EXPANSION = 100  # instances shrink 2 to 5 times under gzip, and a file of one repeated byte 1,000 times
FREE_EXPANSION_BYTES = 32 << 20  # on top of that, so that small files may expand by any factor
# The peak while reading, fitted to files of ten million points.
TEXT_COPIES = 5
LINE_BYTES = 120
_CHUNK_BYTES = 1 << 20


def printable(text: str) -> str:
    """One line with no control characters, safe for a terminal and for a TSPLIB header."""
    if not text.isprintable():
        text = "".join(letter if letter.isprintable() else " " for letter in text)
    return text.strip()


def quoted(text: str) -> str:
    """A piece of a file, for a message."""
    text = printable(text[:200])
    return f"'{text}'" if len(text) <= 50 else f"'{text[:50]}...'"


def suffix(path: Source) -> str:
    return PurePath(path).suffix.lower()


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
    return decode(read_bytes(source))[0]


def read_bytes(source: Source) -> bytes:
    with open(0 if source == STDIN else source, "rb", closefd=source != STDIN) as file:
        _check_size(os.fstat(file.fileno()).st_size)
        return unpacked(_join(_chunks(file)))


def unpacked(data: bytes) -> bytes:
    _check_size(len(data))
    return _join(_unpacked_chunks(io.BytesIO(data))) if data.startswith(b"\x1f\x8b") else data


def decode(data: bytes) -> tuple[str, str]:
    """The text, with every kind of line end turned into a newline, and the encoding that writes it back."""
    if data.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0")):
        raise InputError("this is a workbook or a zip archive; save the sheet as CSV, or unpack the file")
    require_host(TEXT_COPIES * len(data) + LINE_BYTES * (data.count(b"\n") or data.count(b"\r")))
    # Columns of numbers look like noise to the library, so neither its threshold nor its ranking is used.
    matches = from_bytes(data, cp_isolation=ENCODINGS, threshold=100, preemptive_behaviour=False)
    match = min(matches, key=lambda match: ENCODINGS.index(match.encoding), default=None)
    if match is None:
        raise InputError("the file is not text in UTF-8, UTF-16 or Windows-1252; save it as UTF-8")
    encoding = "utf_8_sig" if match.bom and match.encoding == "utf_8" else match.encoding
    return io.IncrementalNewlineDecoder(None, translate=True).decode(str(match), final=True), encoding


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
        _check_size(data.tell())
    return data.getvalue()


def _check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise InputError(f"the file is larger than {MAX_BYTES >> 30} GiB")
    require_host(size)
