"""The fast parser for unsigned integers must agree with Python's own, or leave the text to another."""

import random
from dataclasses import replace

import numpy as np
import pytest

from gpu_aco import InputError, Problem, formats
from gpu_aco.formats import integers
from gpu_aco.formats.given import as_problem
from gpu_aco.formats.tsplib import numbers
from gpu_aco.problem import blocks

ODD_NUMBERS = ["1.5", "2.", ".5", "1e3", "1E-2", "-7", "+7", "inf", str(2**53 + 1), str(2**64 + 5), "9" * 40]
STRAY_WORDS = ["x", "12a", "1_000", "0x1F", "1/2", "1:2", "--1", "1-2", "1\x002", "½"]


def digits(rng, most):
    return "".join(rng.choices("0123456789", k=rng.randint(1, most)))


def tsplib(weights, cities, layout="FULL_MATRIX", kind="ATSP"):
    head = f"TYPE: {kind}\nDIMENSION: {cities}\nEDGE_WEIGHT_TYPE: EXPLICIT\nEDGE_WEIGHT_FORMAT: {layout}\n"
    return f"{head}EDGE_WEIGHT_SECTION\n{weights}"


def parsed(text, **options):
    return formats.parse(text.encode(), "matrix", **options).problem


@pytest.mark.parametrize("most", [1, 7, 8, 9, 16, 17, 25])
def test_the_parser_agrees_with_int(most):
    rng = random.Random(most)
    for _ in range(200):
        words = [digits(rng, most) for _ in range(rng.randint(0, 6))]
        text = "".join(" " * rng.choice([0, 0, 1, 20]) + word + rng.choice(" \n") for word in words)
        found = integers.parse(text[: rng.choice([-1, None])].encode(), b" \n")
        if max(map(len, words), default=0) > integers.MOST_DIGITS:
            assert found is None
        else:
            assert found.tolist() == list(map(int, words))


def test_no_other_byte_is_taken():
    taken = [byte for byte in range(256) if integers.parse(bytes([49, byte, 50]), b" \n") is not None]
    assert bytes(taken) == b"\n 0123456789"


@pytest.mark.parametrize("seed", range(6))
def test_matrix_files_agree_with_float(seed, monkeypatch):
    rng = random.Random(seed)
    monkeypatch.setattr(numbers, "INTEGER_BYTES", rng.choice([1, 7, 50]))
    for _ in range(40):
        cities, most = rng.randint(4, 6), rng.choice([2, 8, 15, 16, 19])
        words = [digits(rng, most) for _ in range(cities**2)]
        if rng.random() < 0.5:
            words[rng.randrange(len(words))] = rng.choice(ODD_NUMBERS)
        truth = np.reshape(list(map(float, words)), (cities, cities))
        np.fill_diagonal(truth, 0)
        whole = (truth % 1 == 0).all() and np.ptp(truth) < 2**53 if np.isfinite(truth).all() else False
        spaced = "".join(word + rng.choice([" ", " ", "\t", "\n", "\r\n", " " * 18]) for word in words)
        rows = "\n".join(map(",".join, np.reshape(words, truth.shape).tolist()))
        for problem in (
            parsed(tsplib(spaced + rng.choice(["", "\nEOF"]), cities)),
            parsed(rows, matrix=True, header=False, zeros="free"),
        ):
            assert problem.matrix.tolist() == truth.tolist()
            assert problem.matrix.dtype == (np.int64 if whole else np.float64)


@pytest.mark.parametrize("word", STRAY_WORDS)
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_stray_word_is_refused_with_its_line(word, line_end, monkeypatch):
    monkeypatch.setattr(numbers, "INTEGER_BYTES", 4)
    with pytest.raises(InputError, match=r"line 8: '.*' is not a number"):
        parsed(tsplib(f"0 1 2\n3 0 4\n5 {word} 0\nEOF\n", 3).replace("\n", line_end))


@pytest.mark.parametrize("count", [8, 10])
def test_a_wrong_count_is_refused(count):
    with pytest.raises(InputError, match=f"has {count} weights, but FULL_MATRIX with DIMENSION 3 needs 9"):
        parsed(tsplib("123 " * count, 3))


def test_an_empty_cell_shifts_no_number():
    assert parsed("0,,2\n3,0,4\n5,6,0\n", matrix=True).matrix[0].tolist() == [0, np.inf, 2]
    with pytest.raises(InputError, match="'3 4' in column 1 is not a number"):
        parsed("0,,2\n3 4,0,4\n5,6,0\n", matrix=True)


@pytest.mark.parametrize("layout", ["FULL_MATRIX", "UPPER_ROW", "LOWER_DIAG_ROW"])
def test_a_matrix_of_many_blocks_and_the_section_after_it(layout):
    cities = 2 * blocks.TILE_SIDE + 3
    upper = np.triu(np.random.default_rng(0).integers(10**6, size=(cities, cities)), 1)
    matrix, lower = upper + upper.T, np.tri(cities, dtype=bool)
    given = matrix[{"FULL_MATRIX": lower | True, "UPPER_ROW": ~lower, "LOWER_DIAG_ROW": lower}[layout]]
    text = tsplib("\n".join(map(str, given.tolist())), cities, layout, "TSP")
    problem = parsed(text + "\n FIXED_EDGES_SECTION\n1 2\n-1\n")
    assert (problem.matrix == matrix).all()
    assert problem.fixed.tolist() == [[0, 1]]
    with pytest.raises(InputError, match=f"line {len(given) + 6}: 'DEMAND_SECTION' is not part"):
        parsed(text + "\nDEMAND_SECTION\n")


def test_one_asymmetric_pair_is_found_in_any_tile():
    cities = 2 * blocks.TILE_SIDE + 3
    for a, b in (0, 1), (cities - 1, 0), (130, cities - 2), (cities - 1, cities - 2):
        matrix = np.ones((cities, cities), int)
        matrix[a, b] = 2
        assert not Problem.from_matrix(matrix).symmetric
        with pytest.raises(InputError, match=f"node {min(a, b) + 1} to node {max(a, b) + 1} is"):
            Problem.from_matrix(matrix, symmetric=True)


@pytest.mark.parametrize("kind", [np.uint8, np.int32, np.int64, np.uint64, np.float32, np.float64])
def test_an_array_of_any_type_is_copied_and_read_alike(kind):
    given = (np.arange(25).reshape(5, 5) + 100).astype(kind)
    before, problem = given.copy(), as_problem(given)
    assert problem.matrix.dtype == np.int64
    assert problem.matrix.tolist() == (before * (1 - np.eye(5))).tolist()
    assert given.flags.writeable
    assert (given == before).all()


@pytest.mark.parametrize(
    ("kind", "huge"), [(np.int64, 2**53 + 1), (np.int64, -(2**63)), (np.uint64, 2**64 - 1)]
)
def test_huge_integers_count_as_floats(kind, huge):
    problem = Problem.from_matrix(np.array([[0, huge], [1, 0]], kind))
    assert (problem.distances, problem.matrix[0, 1]) == ("exact", float(huge))


def test_the_extremes_belong_to_the_matrix():
    problem = Problem.from_matrix([[9e9, -2, 5.6], [3, 0, np.inf], [1, 4, 0]])
    extremes = problem.extremes
    assert (extremes.least, extremes.greatest, extremes.greatest_finite) == (-2, np.inf, 5.6)
    assert problem.constrained(start=1).extremes is extremes
    assert problem.measured("tsplib").extremes.greatest_finite == 6
    assert problem.matrix[0, 2] == 5.6
    assert replace(problem, matrix=2 * problem.matrix).extremes.least == -4
    with pytest.raises(ValueError, match="read-only"):
        problem.matrix[0, 1] = 7
