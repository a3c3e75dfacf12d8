"""The tours of a stack: one .npy with a row an instance, filled in as they finish. An open row holds -1."""

import io
from pathlib import Path

import numpy as np

from gpu_aco.batch.in_place import writing
from gpu_aco.batch.messages import ROW_TYPE

_WIDTH = np.dtype(ROW_TYPE).itemsize


def is_whole(path: Path, shape: tuple[int, int]) -> bool:
    return path.exists() and path.stat().st_size == len(_header(shape)) + shape[0] * shape[1] * _WIDTH


def write(path: Path, shape: tuple[int, int], first: int, rows: bytes) -> None:
    """Writes through a file, not a mapping, so that a full disk is an error and not a signal."""
    header, (count, cities) = _header(shape), shape
    whole = is_whole(path, shape)
    with writing(path, "r+b" if whole else "wb") as file:
        if not whole:
            file.write(header)
            file.writelines([np.full(cities, -1, ROW_TYPE).tobytes()] * count)
        file.seek(len(header) + first * cities * _WIDTH)
        file.write(rows)


def _header(shape: tuple[int, int]) -> bytes:
    header = io.BytesIO()
    np.lib.format.write_array_header_1_0(header, {"descr": ROW_TYPE, "fortran_order": False, "shape": shape})
    return header.getvalue()
