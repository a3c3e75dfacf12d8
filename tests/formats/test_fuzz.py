"""Damaged files give a usable result or a one-line InputError: no other exception, and no warning."""

import random

import numpy as np
import pytest

from gpu_aco import InputError, load
from gpu_aco.formats import load_tour

pytestmark = pytest.mark.filterwarnings("error")

SPLICES = [
    *(bytes([byte]) for byte in b"\0\n\r\t\x0b\x1b\x1c\x85\xff ,;:#.-+e_[0"),
    *b"nan inf 1e999 1e-320 -1 99999999999999999999 EOF COMMENT DIMENSION TOUR_SECTION GEO".split(),
    *(letter.encode() for letter in "\u2028\u0663\ufeff\u017f\xb2"),
]


def damaged(data, rng):
    for _ in range(rng.randint(1, 3)):
        at, start = rng.randint(0, len(data)), rng.randint(0, len(data))
        splice = rng.choice([b"", rng.choice(SPLICES), rng.choice(SPLICES), data[start : start + 30]])
        data = data[:at] + splice + data[at + rng.choice([0, 0, 1, 2, 20]) :]
    return data


def survivors(read, samples, path, rounds):
    rng, results = random.Random(1), []
    for _ in range(rounds):
        path.write_bytes(damaged(rng.choice(samples), rng))
        try:
            results.append(read(path))
        except InputError as error:
            assert str(error).isprintable()
    assert rounds / 50 < len(results) < rounds
    return results


def test_problems(cases, tmp_path):
    samples = [path.read_bytes() for path in sorted(cases.glob("*.tsp*"))]
    for problem in survivors(load, samples, tmp_path / "fuzz.tsp", 3000):
        assert 0 <= problem.tour_length(np.arange(problem.cities)) < 2**62
        assert problem.name.isprintable()


def test_tours(cases, tmp_path):
    problem = load(cases / "n3.tsp")
    samples = [b"NAME : t\nTYPE : TOUR\nDIMENSION : 3\nTOUR_SECTION\n2\n1\n3\n-1\nEOF\n", b"3, 1, 2\n"]
    for tour in survivors(lambda path: load_tour(path, problem), samples, tmp_path / "fuzz.tour", 1000):
        assert sorted(tour) == [0, 1, 2]
