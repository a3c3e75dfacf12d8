from pathlib import Path

import pytest

TESTS = Path(__file__).resolve().parent
SLOW = "test_emulation.py", "test_span.py", "test_packaging.py", "test_nvrtc.py"  # they compile the kernels


def pytest_collection_modifyitems(items):
    """The slow files go first, so that no worker is left with one of them at the end."""
    items.sort(key=lambda item: item.path.name not in SLOW)


@pytest.fixture(scope="session")
def cases():
    """Small generated inputs, with their true matrices and optima in expected.json."""
    return TESTS / "cases"


@pytest.fixture(scope="session")
def shared():
    """Published instances, which are other people's data and so live beside the checkout."""
    folder = TESTS.parent.parent / "shared"
    if not (folder / "tsplib").is_dir():
        pytest.skip("needs the published instances in ../shared")
    return folder
