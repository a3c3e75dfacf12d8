from pathlib import Path

import pytest

TESTS = Path(__file__).resolve().parent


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
