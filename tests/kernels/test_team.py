"""The primitives of team.cuh, and the loops built from them."""

import numpy as np
import pytest


def test_the_builds_have_1_and_32_lanes(one_lane, warp):
    assert (one_lane.lanes, warp.lanes) == (1, 32)


def test_primitives(team):
    values = np.random.default_rng(1).integers(2**26, size=team.lanes)
    results = np.zeros((team.lanes, 6), np.int64)
    team("primitives", values.astype(np.uint32), results)
    ballot = sum(int(value) % 2 << lane for lane, value in enumerate(values))
    alike = [ballot, -(values[team.lanes // 2] << 20), values.sum() << 20, values.min(), values.max()]
    assert results.tolist() == [[*alike, prefix] for prefix in np.cumsum(values)]


def test_cheapest_lane_orders_by_cost_then_rank_then_lane(team):
    rng = np.random.default_rng(2)
    pool = [-(2**62), -(2**32), -1, 0, 1, 2**31, 2**32 - 1, 2**32, 2**32 + 1, 2**62]
    found = np.zeros(team.lanes, np.int32)
    for _ in range(300):
        costs = rng.choice(rng.choice(pool, 3), team.lanes)
        ranks = rng.integers(12, size=team.lanes, dtype=np.uint32)
        team("cheapest_lane", costs, ranks, found)
        assert set(found) == {np.lexsort((ranks, costs))[0]}


@pytest.mark.parametrize("count", [0, 1, 31, 32, 33, 200])
@pytest.mark.parametrize("share", [0, 0.03, 1])
def test_first_of_and_each_of(team, count, share):
    passes = np.r_[np.random.default_rng(count).random(count) < share, np.ones(32, bool)]
    found = np.full(len(passes), -2, np.int32)
    team("searches", count, passes, found)
    expected = np.flatnonzero(passes[:count]).tolist()
    assert found[found != -2].tolist() == [expected[0] if expected else -1, *expected]


@pytest.mark.parametrize("count", [0, 1, 33, 255, 256, 257, 600])
def test_stream_writes_each_index_once(team, count):
    values, totals = np.arange(1, 1001, dtype=np.int32), np.zeros(1000, np.int32)
    team("stream", count, values, totals)
    assert totals.tolist() == [*values[:count], *[0] * (1000 - count)]
