"""The choice rule, fed by the kernels' own random numbers."""

import numpy as np
import pytest
from scipy.stats import chisquare

ATTRACTIONS = {
    "equal": [1] * 32,
    "falling": [1 / rank for rank in range(1, 17)],
    "some closed": [0, 3, 0, 1, 0, 0, 8, 0.5, 0],
    "top weight fills its tickets": [1.9999999] * 32,
    "faint": [1e-28, 3e-28, 0, 2e-28],
    "strong": [1e36, 3e35, 0, 1.3e36],
}


def choices(probes, attractions, count, exploit=False):
    chosen = np.zeros(count, np.int32)
    probes("choices", len(attractions), np.array(attractions, np.float32), exploit, count, chosen)
    return chosen


@pytest.mark.parametrize("name", ATTRACTIONS)
def test_options_are_drawn_in_proportion_to_attraction(one_lane, warp, name):
    attractions = np.array(ATTRACTIONS[name], float)
    chosen = choices(one_lane, attractions, 200_000)
    counts, expected = np.bincount(chosen, minlength=len(attractions)), attractions / attractions.sum()
    assert not counts[expected == 0].any()
    assert chisquare(counts[expected > 0], len(chosen) * expected[expected > 0]).pvalue > 1e-3
    np.testing.assert_array_equal(choices(warp, attractions, 2000), chosen[:2000])


@pytest.mark.parametrize("name", ATTRACTIONS)
def test_exploiting_takes_the_first_of_the_most_attractive(team, name):
    assert set(choices(team, ATTRACTIONS[name], 20, exploit=True)) == {np.argmax(ATTRACTIONS[name])}


@pytest.mark.parametrize("exploit", [False, True])
def test_there_is_no_choice_among_closed_options(team, exploit):
    assert set(choices(team, [0] * 14, 20, exploit)) == {-1}
