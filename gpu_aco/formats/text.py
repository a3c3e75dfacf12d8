"""A path, or `-` for standard input, to bytes and to text, within the limits on size and memory."""

import codecs
import gzip
import io
import os
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import PurePath

from gpu_aco.errors import InputError
from gpu_aco.formats.choices import Choice, OpenReading
from gpu_aco.memory import require_host

type Source = str | os.PathLike[str]

STDIN = "-"
NPY_MAGIC = b"\x93NUMPY"
ZIP_MAGIC = b"PK\3\4"
MOST_LISTED = 8  # in a message of one line
BYTE_ORDER_MARKS = {
    codecs.BOM_UTF8: "utf_8_sig",
    codecs.BOM_UTF32_LE: "utf_32",
    codecs.BOM_UTF32_BE: "utf_32",
}
BYTE_ORDER_MARKS |= {codecs.BOM_UTF16_LE: "utf_16", codecs.BOM_UTF16_BE: "utf_16"}
CODE_PAGES = {"cp1252": "Western European", "cp1250": "Central European", "cp1251": "Cyrillic"}
MAX_BYTES = 2 << 30  # about 50 million points, or a full matrix of 18,000 cities
MAX_EXPANSION = 100  # instances shrink 2 to 5 times under gzip, and a file of one repeated byte 1,000 times
FREE_EXPANSION_BYTES = 32 << 20  # on top of that, so that small files may expand by any factor
# The peak while reading, fitted to files of ten million points.
TEXT_COPIES = 5
LINE_BYTES = 120
CELL_BYTES = (
    40  # of a matrix: the cells as read, the weights, the square, the problem's copy, its whole numbers
)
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


def listed(items: Iterable[str]) -> str:
    first = list(islice(items, MOST_LISTED + 1))
    return ", ".join(first[:MOST_LISTED]) + ", ..." * (len(first) > MOST_LISTED)


def stem(name: str) -> str:
    """What a problem is called after its file."""
    return "stdin" if name == STDIN else printable(PurePath(PurePath(name).name.removesuffix(".gz")).stem)


def suffix(path: Source) -> str:
    return PurePath(path).suffix.lower()


@contextmanager
def faults_of(source: Source) -> Iterator[None]:
    """Puts the file's name in front of what is wrong with it."""
    label = "standard input" if source == STDIN else printable(os.fspath(source))
    try:
        yield
    except OpenReading as error:
        error.cause = f"{label}: {error.cause}"
        raise
    except InputError as error:
        raise InputError(f"{label}: {error}") from None
    except MemoryError:
        raise InputError(f"{label}: too large for this machine's memory") from None


def read_text(source: Source, encoding: str | None = None) -> str:
    return decode(read_bytes(source), encoding)[0]


def read_bytes(source: Source) -> bytes:
    with open(0 if source == STDIN else source, "rb", closefd=source != STDIN) as file:
        _check_size(size := os.fstat(file.fileno()).st_size)
        return unpacked(file.read() if size else _join(_chunks(file)))  # a pipe has no size


def unpacked(data: bytes) -> bytes:
    _check_size(len(data))
    return _join(_unpacked_chunks(io.BytesIO(data))) if data.startswith(b"\x1f\x8b") else data


def unzipped(data: bytes) -> dict[str, bytes]:
    """The members of a zip archive, such as a workbook or an .npz file, under the limits for gzip."""
    import zipfile

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            _check_size(size := sum(member.file_size for member in archive.infolist()))
            if size > FREE_EXPANSION_BYTES + MAX_EXPANSION * len(data):
                raise InputError(f"the zip data expands over {MAX_EXPANSION} times; save it uncompressed")
            return {member.filename: archive.read(member) for member in archive.infolist()}
    except InputError:
        raise
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError) as error:
        raise InputError(f"the workbook or zip archive is damaged ({printable(str(error))})") from None


def decode(data: bytes, encoding: str | None = None, errors: str = "strict") -> tuple[str, str]:
    """The text, with every kind of line end turned into a newline, and the encoding that writes it back."""
    if data.startswith((ZIP_MAGIC, b"\xd0\xcf\x11\xe0")):
        raise InputError("this is a workbook or a zip archive; save the sheet as CSV, or unpack the file")
    require_text(len(data), data.count(b"\n") or data.count(b"\r"))
    marked = (name for mark, name in BYTE_ORDER_MARKS.items() if data.startswith(mark))
    encoding = next(marked, encoding or "utf_8")
    try:
        return io.TextIOWrapper(io.BytesIO(data), encoding, errors).read(), encoding
    except LookupError:
        raise InputError(f"{quoted(encoding)} is not the name of a text encoding, such as cp1252") from None
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise OpenReading(
            f"line {line} is not text in the encoding {encoding.replace('_', '-').upper()}",
            [Choice(f"{script} text", {"encoding": name}) for name, script in CODE_PAGES.items()],
            Choice("another", {"encoding": "NAME"}),
        ) from None


def require_text(letters: int, lines: int) -> None:
    require_host(TEXT_COPIES * letters + LINE_BYTES * lines)


def require_matrix(cells: int) -> None:
    require_host(CELL_BYTES * cells, "a matrix grows with the square of the cities, and coordinates do not")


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
