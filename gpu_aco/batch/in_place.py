"""Writes to a file that grows or is filled in, and so cannot be replaced whole each time."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO


@contextmanager
def writing(path: Path, mode: str) -> Iterator[IO[bytes]]:
    """What was written is on disk when the block ends. An error names the file."""
    try:
        with path.open(mode) as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
    except OSError as error:
        raise OSError(error.errno, f"cannot be written: {error.strerror}", str(path)) from None
