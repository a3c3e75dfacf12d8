import math

import numpy as np
import pytest


def power(probes, bases, exponent):
    results = np.zeros(len(bases), np.float32)
    probes("power", len(bases), np.array(bases, float), np.full(len(bases), float(exponent)), results)
    return results


@pytest.mark.parametrize("exponent", [0, 0.01, 0.5, 1, 1.7, 2, 5, 20])
def test_power_is_as_good_as_a_float(one_lane, exponent):
    bases = np.r_[np.exp2(np.linspace(-59, 59, 2001) / max(1, exponent)), 1, np.nextafter([1, 2], 0)]
    expected = [math.pow(base, exponent) for base in bases]
    np.testing.assert_allclose(power(one_lane, bases, exponent), expected, rtol=2.0**-23)


def test_power_saturates_short_of_denormals_and_infinity(one_lane):
    assert power(one_lane, [1e-300, 1e-18, 1e18, 1e300], 20).tolist() == [2.0**-60] * 2 + [2.0**60] * 2


def test_arc_sine(one_lane):
    sines = np.r_[
        np.linspace(0, 1, 2001), np.logspace(-12, -1), 1 - np.logspace(-15, -1), np.nextafter(0.5, 1)
    ]
    results = np.zeros_like(sines)
    one_lane("arc_sine", len(sines), sines, results)
    np.testing.assert_allclose(results, [math.asin(sine) for sine in sines], rtol=1e-14)
