import io

import numpy as np
import pytest

from gpu_aco import formats


@pytest.fixture
def write(tmp_path):
    """Puts text, bytes or an array in a file, and gives its path."""

    def to_file(content, name):
        if isinstance(content, np.ndarray):
            np.save(file := io.BytesIO(), content)
            content = file.getvalue()
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return to_file


@pytest.fixture
def load_text(write):
    return lambda content, name="problem.tsp", **options: formats.load(write(content, name), **options)


@pytest.fixture
def read_table(write):
    return lambda content, **options: formats.read(write(content, "stops.csv"), **options)
