"""Subtotal rows are refused, and places that only have such a name are not."""

import numpy as np
import pytest

from gpu_aco import InputError, formats

NORTH, SOUTH = "Ash,10.5,20\nElm,30,41.5\nOak,2,7\n", "Fir,5,6\nYew,70,8\nBay,9,90\nBox,44,3\n"


def stops(rows):
    return formats.parse(f"name,x (m),y (m)\n{rows}".encode(), "stops.csv").problem.cities


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        (f"{NORTH}North Total,42.5,68.5\n{SOUTH}", "line 5: '42.5' .* total of rows above"),
        (f"{NORTH}Total,42.5,68.5\n{SOUTH}Total,128,107\n", "line 5: .* total of rows above"),
        (f"Depot,1,1\n{NORTH}Nord Ergebnis,42.5,68.5\n{SOUTH}", "line 6: .* total of rows above"),
        (f"{NORTH},42.5,68.5\n{SOUTH}", "line 5: .* total of rows above"),
        (f"{SOUTH}North Total,42.5,68.5\n{NORTH}", "line 6: .* total of rows below"),
        (f"{NORTH}North Average,14.2,22.8\n{SOUTH}", "line 5: .* average of rows above"),
        (f"{NORTH}North Total,14.16666667,22.83333333\n{SOUTH}", "line 5: .* average of rows above"),
        (f"{NORTH}Sub-total,3,3\n{SOUTH}", "line 5: 'Sub-total' .* marks a subtotal"),
    ],
)
def test_a_subtotal_is_refused(rows, cause):
    with pytest.raises(InputError, match=f"{cause}.*; remove the subtotal rows"):
        stops(rows)


@pytest.mark.parametrize(
    "row", ["Total,14,23", "Total Wine,2,7", "Ivy,42.5,68.5", ",8,8", "Summer house,42.5,68.5"]
)
def test_a_place_is_no_subtotal(row):
    assert stops(f"{NORTH}{row}\n{SOUTH}") == 8


def test_petrol_stations_in_one_town():
    rng = np.random.default_rng(0)
    brands, places = rng.choice(["Total", "Shell", "Esso"], 3000), (48.8, 2.3) + rng.random((3000, 2)) / 10
    rows = "".join(f"{brand},{lat:.5f},{lon:.5f}\n" for brand, (lat, lon) in zip(brands, places, strict=True))
    assert formats.parse(f"name,lat,lon\n{rows}".encode(), "stations.csv").problem.cities == 3000


def test_a_note_may_speak_of_a_subtotal():
    rows = f"{NORTH}{SOUTH}".replace("\n", ",order subtotal paid\n")
    assert formats.parse(f"name,x (m),y (m),note\n{rows}".encode(), "stops.csv").problem.cities == 7
