"""Every row of cases.csv, against the matrices and optima in expected.json."""

import csv
import json
import re
from pathlib import Path

import numpy as np
import pytest

from gpu_aco import InputError, load

CASES = Path(__file__).parent.parent / "cases"
ROWS = list(csv.DictReader((CASES / "cases.csv").read_text().splitlines()))
TRUTH = json.loads((CASES / "expected.json").read_text())
SOLVABLE = [row["file"] for row in ROWS if row["expect"] == "solve"]
FRACTIONAL = {"unit_square.tsp", "matrix_fractional.tsp"}


def assert_true_distances(problem, truth):
    index = {node: city for city, node in enumerate(problem.ids.tolist())}
    assert sorted(index) == sorted(truth["node_ids"])
    cities = np.array([index[node] for node in truth["node_ids"]])
    np.testing.assert_allclose(problem.distance(cities[:, None], cities), truth["matrix"], rtol=0, atol=1e-8)
    return index


@pytest.mark.parametrize("name", SOLVABLE)
def test_distances_and_optimum(name):
    problem, truth = load(CASES / name), TRUTH[name]
    index = assert_true_distances(problem, truth)
    length = problem.tour_length([index[node] for node in truth["an_optimal_tour"]])
    assert length == pytest.approx(truth["optimal_length"], rel=0, abs=1e-8)
    expected = (float, "exact", False) if name in FRACTIONAL else (int, "tsplib", True)
    assert (type(length), problem.distances, problem.integral) == expected
    assert problem.symmetric != truth["directed"]
    assert sorted(map(sorted, problem.ids[problem.fixed].tolist())) == sorted(
        map(sorted, truth["fixed_edges"])
    )


@pytest.mark.parametrize(
    "row", [row for row in ROWS if row["expect"] == "refuse"], ids=lambda row: row["file"]
)
def test_refusals_name_the_file_and_the_cause(row):
    path = CASES / row["file"]
    with pytest.raises(InputError) as error:
        load(path)
    label, cause = str(error.value).split(": ", 1)
    assert label == str(path)
    assert re.search(row["message_must_mention"], cause)
    assert cause.isprintable()
