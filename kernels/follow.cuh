// Followers, a team an ant. Each takes a stretch of cities in its own tour and follows the trail of another
// elite tour: drop an own edge, take one of the other's, and so on until the walk closes. Lanes walk a cycle
// each; the team then rejoins the subtours of those that look worth it.
// Reads the elite; writes the ant's outbox.
#pragma once
#include "elite.cuh"
#include "random.cuh"
#include "rejoin.cuh"

constexpr int FOLLOW_BATCH = 128;  // cities whose differing edges are listed at a time

struct FollowScratch {
    Edit edit;
    u16 starts[2 * FOLLOW_BATCH + 1];
};

// The edges in which two tours differ, split into alternating cycles. Where a city has two edges of each tour a
// hash pairs them, so every walk returns to its start and needs no marks.
struct Difference {
    const u64 *own, *other;
    u32 salt;

    // Arriving at `city` from `from` by an edge that only `arriving` has, where the other tour leads.
    DEVICE int turn(const u64* arriving, const u64* leaving, int from, int city) const {
        Links in(arriving[city]), out(leaving[city]);
        bool paired_high = (from == in.high) ^ ((u32(city) * 0x9e3779b1u ^ salt) * 0x85ebca6bu >> 31);
        return in.has(out.low) | (paired_high & !in.has(out.high)) ? out.high : out.low;
    }

    DEVICE u32 rank(int a, int b) const { return (u32(a + b) * 0x9e3779b1u ^ u32(a ^ b) ^ salt) * 0x85ebca6bu; }

    // Walks the cycle that starts by dropping own edge (a, b), calling visit(j, a, b, next a) for each own edge.
    // Returns their number; 0 if the cycle belongs to an edge of lower rank, so that only one walk finds it;
    // more than `most` if it is too long.
    template <class Visit> DEVICE int walk(int a, int b, int most, Visit visit) const {
        int first = a, second = b;
        u32 first_rank = rank(a, b);
        for (int edges = 1; edges <= most; edges++) {
            int c = turn(own, other, a, b);
            visit(edges - 1, a, b, c);
            a = c, b = turn(other, own, b, c);
            if (a == first && b == second) return edges;
            if (rank(a, b) < first_rank) return 0;
        }
        return most + 1;
    }
};

DEVICE void follow(const State& state, FollowScratch& scratch, int team) {
    const Graph& graph = state.graph;
    const Elite& elite = state.elite;
    int index = team / elite.followers, ant = team % elite.followers;
    ArrayTour tour(state, index);
    Random random(state, FOLLOWING, team);
    int leader = (index + 1 + random.below(state.tours.count - 1)) % state.tours.count;
    Difference difference = {links_of(state, index), links_of(state, leader), random.next()};
    Outbox outbox(state, index, ant);
    Edit& edit = scratch.edit;
    int most = int(elite.x3);

    auto propose = [&](int a, int b, i64 lengthening, i64 budget) {
        sync();
        int cuts = difference.walk(a, b, MOST_CUTS, [&](int j, int from, int to, int) {
            if (lane() == 0) edit.city[2 * j] = from, edit.city[2 * j + 1] = to;
        });
        for (int j = lane(); j < cuts; j += LANES) edit.join(2 * j + 1, j + 1 < cuts ? 2 * j + 2 : 0);
        Subtours subtours = {graph, tour, edit, cuts, int(elite.x4), int(elite.x5)};
        for (int smallest; (smallest = subtours.label()) >= 0;) {
            if (subtours.cuts + 2 > MOST_CUTS) return void(outbox.outgrown++);
            i64 cost = subtours.join(smallest, budget);
            if (cost >= budget) return;
            budget -= cost, lengthening += cost;
        }
        outbox.offer(edit, subtours.cuts, lengthening);
    };

    int stretches = (graph.cities + elite.stretch - 1) / elite.stretch;
    int begin = int((state.round * elite.followers + ant) % stretches) * elite.stretch;
    int end = lesser(begin + elite.stretch, graph.cities), differing = 0, followed = 0, too_long = 0;
    for (int batch = begin; batch < end; batch += FOLLOW_BATCH) {
        // List each own edge that the leader lacks, from its lesser city.
        int starts = 0;
        sync();
        for (int base = 0; base < lesser(FOLLOW_BATCH, end - batch); base += LANES) {
            int offset = base + lane(), city = lesser(batch + offset, end - 1);
            u64 own = difference.own[city], other = difference.other[city];
            if (!ballot(own != other)) continue;
            auto listed = [&](int neighbour) { return (batch + offset < end) & (neighbour > city) & !Links(other).has(neighbour); };
            bool low = listed(Links(own).low), high = listed(Links(own).high);
            u32 lows = ballot(low), highs = ballot(high), earlier = (1u << lane()) - 1;
            int slot = starts + count_bits(lows & earlier) + count_bits(highs & earlier);
            if (LANES == 1 || low) scratch.starts[slot] = u16(2 * offset);  // alone, a lane may write ahead
            if (LANES == 1 || high) scratch.starts[slot + low] = u16(2 * offset + 1);
            starts += count_bits(lows) + count_bits(highs);
        }
        sync();
        differing += starts;

        for (int base = 0; base < starts; base += LANES) {
            int a = 0, b = 0;
            i64 lengthening = 0, budget = 0;
            if (base + lane() < starts) {
                int start = scratch.starts[base + lane()];
                a = batch + start / 2;
                b = start % 2 ? Links(difference.own[a]).high : Links(difference.own[a]).low;
                int edges = difference.walk(a, b, most, [](int, int, int, int) {});
                too_long += edges > most;
                if (edges && edges <= most) {
                    followed++;
                    difference.walk(a, b, edges, [&](int, int from, int to, int next) {
                        lengthening += distance(graph, to, next) - distance(graph, from, to);
                    });
                    double scale = local_scale(graph, a);
                    i64 slack = i64(elite.x6 * scale);
                    if (lengthening <= slack || elite.x2 > 0) {
                        i64 crowding = 0;
                        difference.walk(a, b, edges, [&](int, int from, int to, int next) {
                            crowding += crowding_change(state, to, next, 1) + crowding_change(state, from, to, -1);
                        });
                        budget = allowance(state, lengthening, crowding, scale) + slack;
                    }
                }
            }
            for (u32 worth = ballot(budget > 0); worth; worth &= worth - 1) {
                auto walked = [&](auto value) { return broadcast(value, lowest_bit(worth)); };
                propose(walked(a), walked(b), walked(lengthening), walked(budget));
            }
        }
    }
    outbox.outgrown += team_sum(too_long);
    outbox.close(index);
    tally(state, index, FOLLOWED, team_sum(followed));
    tally(state, index, DIFFERING, differing);
}
