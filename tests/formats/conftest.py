import pytest

from gpu_aco import load


@pytest.fixture
def load_text(tmp_path):
    """Loads a problem from text or bytes, by way of a file."""

    def through_file(content, name="problem.tsp"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return load(path)

    return through_file
