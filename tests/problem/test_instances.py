"""The bundled samples and the table of best known lengths."""

import shutil

import pytest
from click.testing import CliRunner

from gpu_aco import Problem, load, resources
from gpu_aco.problem import best_known
from instances import generate, tabulate_best_known


def test_the_samples_are_what_the_generator_writes():
    folder = resources.folder("instances")
    assert {path.name: path.read_text() for path in folder.glob("*.tsp")} == generate.samples()
    board = load(folder / "board12000.tsp")
    assert (len(set(map(tuple, board.points.tolist()))), board.best_known) == (12000, None)


@pytest.fixture
def small_table(cases, tmp_path, monkeypatch):
    for name in "euc_2d.tsp", "matrix_upper_row.tsp", "atsp.atsp", "fixed_edges.tsp":
        shutil.copy(cases / name, tmp_path)
    (tmp_path / "index.csv").write_text(
        "file,best_length\neuc_2d.tsp,1473\nmatrix_upper_row.tsp,1411\natsp.atsp,751\n"
        "fixed_edges.tsp,1945\nunsolved.tsp,\n"
    )
    run = CliRunner().invoke(
        tabulate_best_known.main, [str(tmp_path), "-o", str(tmp_path / "best_known.csv")]
    )
    assert run.exit_code == 0
    monkeypatch.setattr(resources, "folder", lambda name: tmp_path)
    monkeypatch.setattr(best_known, "_table", best_known._table.__wrapped__)


def test_points_match_by_content(small_table, cases):
    original = load(cases / "euc_2d.tsp")
    assert Problem.from_points(original.points[::-1], "EUC_2D", name="renamed").best_known == 1473
    assert Problem.from_points(original.points, "CEIL_2D", name=original.name).best_known is None
    moved = original.points.copy()
    moved[3, 0] += 0.01
    assert Problem.from_points(moved, "EUC_2D", name=original.name).best_known is None


def test_matrices_match_by_content(small_table, cases):
    assert Problem.from_matrix(load(cases / "matrix_upper_row.tsp").matrix.tolist()).best_known == 1411
    assert load(cases / "matrix_lower_row.tsp").best_known is None
    assert load(cases / "atsp.atsp").best_known == 751


def test_constraints_make_another_problem(small_table, cases):
    fixed = load(cases / "fixed_edges.tsp")
    assert (fixed.best_known, fixed.constrained(open=True).best_known) == (1945, None)
    assert Problem.from_points(fixed.points, "EUC_2D").best_known is None
