"""Reading many small TSPLIB files at once must give what reading each one gives."""

import numpy as np
import pytest

from gpu_aco import InputError, formats
from gpu_aco.formats.tsplib.alike import parse_alike


def text(number, scale=1000, digits=0, metric="EUC_2D"):
    points = np.random.default_rng(number).random((9, 3 if "3D" in metric else 2)) * scale
    rows = "".join(
        f"{city} {' '.join(f'{x:.{digits}f}' for x in row)}\n" for city, row in enumerate(points, 1)
    )
    header = (
        f"NAME : p{number}\nCOMMENT : seed {number}\nTYPE : TSP\nDIMENSION : 9\nEDGE_WEIGHT_TYPE : {metric}\n"
    )
    return f"{header}NODE_COORD_SECTION\n{rows}EOF\n"


def checked(texts, **reading):
    """The places of the files that were read together."""
    files = [(f"{place}.tsp", each.encode()) for place, each in enumerate(texts)]
    problems = parse_alike(files, reading)
    for place, problem in problems.items():
        alone = formats.parse(files[place][1], files[place][0], **reading).problem
        np.testing.assert_equal(vars(problem), vars(alone))
    return sorted(problems)


@pytest.mark.parametrize("reading", [{}, {"distances": "exact"}, {"start": "3", "end": "5"}])
@pytest.mark.parametrize("metric", ["EUC_2D", "MAN_3D", "ATT", "EXACT_2D"])
def test_plain_files_are_read_together(metric, reading):
    texts = [
        text(number, scale, digits, metric)
        for number in range(4)
        for scale, digits in ((1e3, 0), (1e3, 3), (0.3, 6))
    ]
    assert checked(texts, **reading) == list(range(12))
    assert checked([each.replace("\n", "\r\n").removesuffix("EOF\r\n") for each in texts], **reading) == list(
        range(12)
    )


def test_rounding_is_decided_as_for_one_file():
    assert 0 < len(checked([text(number, number / 4, 3) for number in range(1, 60)])) < 59


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("\n2 ", "\n12 "),
        ("\n2 ", "\n1 "),
        ("\n2 ", "\n2 1e300"),
        ("\n2 ", "\n2 1 "),
        ("\n2 ", "\n2 --"),
        ("\n2 ", "\n\n2 "),
        ("\n2 ", "\n2\r"),
        ("\nEOF", "EOF"),
        ("EOF", "FIXED_EDGES_SECTION\n1 2\n-1\nEOF"),
        ("NAME : p", "NAME : a b;"),
        ("DIMENSION : 9", "DIMENSION : 8"),
        ("COMMENT", "SALESMEN"),
    ],
)
def test_an_odd_file_is_left_to_the_ordinary_reader(old, new):
    texts = [text(number) for number in range(6)]
    texts[3] = texts[3].replace(old, new)
    assert 3 not in checked(texts)


def test_places_on_the_globe_keep_their_checks():
    texts = [text(number, 80 if number != 4 else 800, metric="GEO") for number in range(6)]
    with pytest.raises(InputError, match="latitude"):
        formats.parse(texts[4].encode(), "4.tsp")
    assert 4 not in checked(texts)
