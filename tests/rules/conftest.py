import itertools

import numpy as np
import pytest

from gpu_aco.rules.cases import Cases
from gpu_aco.rules.columns import Column


@pytest.fixture
def cases_of():
    """From rows of values, and a class for each."""

    def make(rows, classes):
        columns = [
            Column(f"x{at}", list(map(str, cells))) for at, cells in enumerate(zip(*rows, strict=True))
        ]
        names, labels = np.unique(list(map(str, classes)), return_inverse=True)
        return Cases.of(columns, "class", names.tolist(), labels)

    return make


@pytest.fixture
def loans():
    """A header and rows. A loan is refused to tenants who earn under 40, and to everyone in arrears."""
    people = itertools.product(
        range(10, 100, 10), ["own", "rent", "family"], ["yes", "no", "never", "paid"], "ab"
    )
    return [["income", "home", "arrears", "branch", "loan"]] + [
        [str(income), home, arrears, branch, "refused" if refused else "granted"]
        for income, home, arrears, branch in people
        for refused in [arrears == "yes" or (home == "rent" and income < 40)]
    ]
