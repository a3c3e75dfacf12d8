import numpy as np
import pytest
import tsplib95

from gpu_aco import InputError, load
from gpu_aco.formats import from_tsplib95

# The cases that tsplib95 measures correctly.
NAMES = ["euc_2d", "euc_3d", "ceil_2d", "man_2d", "man_3d", "max_2d", "att", "matrix_fractional"]
NAMES += ["matrix_full_matrix", "matrix_upper_row", "matrix_lower_diag_col"]


@pytest.mark.parametrize("name", NAMES)
def test_distances_agree_with_tsplib95(name, cases):
    theirs = tsplib95.load(cases / f"{name}.tsp")
    nodes = list(theirs.get_nodes())
    matrix = [[theirs.get_weight(a, b) for b in nodes] for a in nodes]
    cities = np.arange(len(nodes))
    for ours in from_tsplib95(theirs), load(cases / f"{name}.tsp"):
        assert ours.distance(cities[:, None], cities).tolist() == matrix
        assert ours.ids.tolist() == (cities + 1).tolist()


@pytest.mark.parametrize("name", ["atsp.atsp", "fixed_edges.tsp"])
def test_directions_and_fixed_edges_are_kept(name, cases):
    ours, read = from_tsplib95(tsplib95.load(cases / name)), load(cases / name)
    assert (ours.numbers.tolist(), ours.fixed.tolist()) == (read.numbers.tolist(), read.fixed.tolist())


def test_an_object_built_in_code():
    theirs = tsplib95.models.StandardProblem(
        name="built", edge_weight_type="EUC_2D", node_coords={1: (0, 0), 2: (3, 0), 3: (3, 4)}
    )
    ours = from_tsplib95(theirs)
    assert (ours.name, ours.tour_length([0, 1, 2])) == ("built", 12)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("bad_matrix_one_way.tsp", "ATSP"),
        ("bad_forced_degree3.tsp", "fixed edges"),
        ("bad_type_a.vrp", "CVRP"),
        ("bad_too_few_rows.tsp", "DIMENSION"),
    ],
)
def test_what_tsplib95_lets_through_is_refused(name, cause, cases):
    with pytest.raises(InputError, match=cause):
        from_tsplib95(tsplib95.load(cases / name))


def test_a_custom_distance_function_is_refused(cases):
    text = (cases / "n3.tsp").read_text().replace("EUC_2D", "SPECIAL")
    with pytest.raises(InputError, match="SPECIAL"):
        from_tsplib95(tsplib95.parse(text, special=lambda a, b: 1))


def test_other_objects_are_refused():
    with pytest.raises(InputError, match="not dict"):
        from_tsplib95({})
