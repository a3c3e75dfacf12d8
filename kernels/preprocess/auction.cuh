// The assignment problem of a matrix, by auction (Bertsekas, 1979). A row with no column takes the one of least cost +
// price, and raises that price until its second choice would be better by ε. A row remembers its favourite in each
// bucket of columns. Prices only rise, so what it saw of the others stays a lower bound, and few bids read any bucket.
// Reads the matrix; writes `Auction`. One team makes up to `state.end` bids, and its lanes share a bucket's columns.
#pragma once
#include "common/distance.cuh"

// The two least values offered, and the lowest column that has the least.
struct TwoLeast {
    i64 least = ENDLESS, second = ENDLESS;
    int column = 0;

    DEVICE void offer(i64 value, int at) {
        second = lesser(second, greater(value, least));
        if (value < least) least = value, column = at;
    }

    DEVICE TwoLeast of_team() const {
        int winner = cheapest_lane(least, column);
        i64 rest = lane() == winner ? second : lesser(least, second);
        return {broadcast(least, winner), broadcast(rest, cheapest_lane(rest, 0)), broadcast(column, winner)};
    }
};

DEVICE void bid(const State& state, NoScratch&, int) {
    const Auction& auction = state.auction;
    int rows = state.graph.cities / (state.graph.metric == ASYMMETRIC ? 2 : 1), width = (rows + BUCKETS - 1) / BUCKETS;
    for (int bids = 0; bids < state.end && auction.bidders[0]; bids++) {
        int waiting = auction.bidders[0], row = auction.bidders[waiting];
        const i64* costs = state.graph.matrix + i64(row) * rows;
        int* favourite = auction.favourite + i64(row) * BUCKETS;
        i64 *cost = auction.its_cost + i64(row) * BUCKETS, *low = auction.others_low + i64(row) * BUCKETS;
        TwoLeast best;
        for (bool stale = true; stale;) {
            TwoLeast known;
            for (int bucket = lane(); bucket < BUCKETS; bucket += LANES) {
                if (favourite[bucket] >= 0)
                    known.offer(cost[bucket] + auction.price[favourite[bucket]], favourite[bucket]);
                known.second = lesser(known.second, low[bucket]);
            }
            best = known.of_team(), stale = best.second < best.least;
            i64 least = best.least;
            for (int bucket = 0; stale && bucket < BUCKETS; bucket++) {
                if (broadcast(lane() == bucket % LANES ? low[bucket] : 0, bucket % LANES) >= least) continue;
                TwoLeast found;
                for (int column = bucket * width + lane(); column < lesser((bucket + 1) * width, rows); column += LANES)
                    if (column != row) found.offer(costs[column] * auction.multiplier + auction.price[column], column);
                found = found.of_team(), least = lesser(least, found.least);
                if (lane() == bucket % LANES) {
                    favourite[bucket] = found.least < ENDLESS ? found.column : -1;
                    cost[bucket] = costs[found.column] * auction.multiplier, low[bucket] = found.second;
                }
            }
        }
        sync();
        if (lane() == 0) {
            int outbid = auction.owner[best.column];
            auction.owner[best.column] = row,
            auction.price[best.column] += best.second - best.least + auction.increment;
            auction.bidders[waiting] = outbid, auction.bidders[0] = waiting - (outbid < 0);
        }
        sync();
    }
}
