// Followers, a team an ant. Each takes a stretch of cities in its own tour and follows the trail of another
// elite tour: drop an own edge, take one of the other's, and so on until the walk closes. Lanes walk a cycle
// each; the team then rejoins the subtours of those that look worth it.
//
// Late in a run most cycles that pay are locked: alone they split the tour, and no cheap exchange mends it. The
// follower then also takes the leader's cycle that leads out of the smallest subtour, and tries again.
// Reads the elite; writes the ant's outbox.
#pragma once
#include "difference.cuh"
#include "random.cuh"
#include "rejoin.cuh"

constexpr int LONGEST_CYCLE = MOST_CUTS - 32;  // own edges; the rest is room for rejoining
constexpr int LANE_CYCLE = MOST_CUTS / LANES;  // own edges that a lane can note down and weigh by itself
constexpr int MOST_CYCLES = 16;                // in one edit
constexpr int FOLLOW_BATCH = 128;              // cities whose differing edges are listed at a time

struct FollowScratch {
    Edit edit;
    u16 ends[MOST_CYCLES];                 // the cuts up to the end of each cycle in the edit
    u8 starts[2 * FOLLOW_BATCH + 1];       // own edges: 2 × the lesser city's offset + which link
    int passed[LANES == 1 ? STRETCH : 1];  // see Follower::owned_cycle
};

struct Follower {
    const State& state;
    FollowScratch& scratch;
    ArrayTour tour;
    i64 length;
    Difference difference;
    int begin, end;  // the stretch
    Outbox outbox;

    // Lists the own edges that the leader lacks, for a batch of cities; returns their number.
    DEVICE int list_starts(int batch) {
        int starts = 0;
        sync();
        for (int base = 0; base < lesser(FOLLOW_BATCH, end - batch); base += LANES) {
            int offset = base + lane(), city = lesser(batch + offset, end - 1);
            u64 own = difference.own[city], other = difference.other[city];
            if (!ballot(own != other)) continue;
            auto listed = [&](int neighbour) {
                return (batch + offset < end) & (neighbour > city) & !Links(other).has(neighbour);
            };
            bool low = listed(Links(own).low), high = listed(Links(own).high);
            u32 lows = ballot(low), highs = ballot(high), earlier = (1u << lane()) - 1;
            int slot = starts + count_bits(lows & earlier) + count_bits(highs & earlier);
            if (LANES == 1 || low) scratch.starts[slot] = u8(2 * offset);  // alone, a lane may write ahead
            if (LANES == 1 || high) scratch.starts[slot + low] = u8(2 * offset + 1);
            starts += count_bits(lows) + count_bits(highs);
        }
        sync();
        return starts;
    }

    // One lane walks from (a, b) and notes the cities in its column of the edit. Returns the cycle's own edges
    // if it belongs to (a, b) and is not too long, else 0. A lane that walks alone skips edges that an earlier
    // walk passed, since their cycles belong to others.
    DEVICE int owned_cycle(int a, int b) {
        if (LANES == 1 && scratch.passed[a - begin] == b) return 0;
        return difference.walk<true>(a, b, LONGEST_CYCLE, [&](int j, int from, int to) {
            int* column = scratch.edit.city + lane();
            if (j < LANE_CYCLE) column[2 * j * LANES] = from, column[(2 * j + 1) * LANES] = to;
            if (LANES == 1 && lesser(from, to) < end) scratch.passed[lesser(from, to) - begin] = greater(from, to);
        });
    }

    // Adds up every `step`-th edge from `first` of a cycle whose cities lie `stride` apart.
    DEVICE Change weigh(const int* cities, int stride, int edges, int first, int step) const {
        Change change;
        for (int i = first; i < 2 * edges; i += step)
            change.add(state, cities[i * stride], cities[i + 1 < 2 * edges ? (i + 1) * stride : 0], i % 2 * 2 - 1);
        return change;
    }

    // The team adds the cycle through own edge (a, b) to the edit, after its first `cuts`. Returns the cycle's
    // own edges, or 0 if there is no room for them.
    DEVICE int append_cycle(int a, int b, int cuts) {
        int* cities = scratch.edit.city + 2 * cuts;
        sync();
        int edges = difference.walk<false>(a, b, LONGEST_CYCLE - cuts, [&](int j, int from, int to) {
            if (lane() == 0) cities[2 * j] = from, cities[2 * j + 1] = to;
        });
        sync();
        return edges;
    }

    // Offers the cycles in the edit if their subtours can be rejoined within the budget.
    DEVICE bool rejoin(Subtours subtours, int smallest, i64 budget) {
        for (; smallest >= 0; smallest = subtours.label()) {
            if (subtours.cuts + 2 > MOST_CUTS) return outbox.outgrown++, false;
            i64 cost = subtours.join(smallest, budget);
            if (cost >= budget) return false;
            budget -= cost;
        }
        return outbox.offer(scratch.edit, subtours.cuts);
    }

    // Closes each cycle in the edit on itself, undoing any rejoining.
    DEVICE void close_cycles(int cycles) {
        sync();
        for (int cycle = 0, first = 0; cycle < cycles; first = scratch.ends[cycle++])
            for (int j = first + lane(); j < scratch.ends[cycle]; j += LANES)
                scratch.edit.join(2 * j + 1, 2 * (j + 1 < scratch.ends[cycle] ? j + 1 : first));
    }

    // The team takes over the cycle from (a, b). A lane alone has it in the edit already, and weighed.
    DEVICE void propose(int a, int b, int cuts, Change change) {
        Edit& edit = scratch.edit;
        if (LANES > 1) {
            append_cycle(a, b, 0);
            if (cuts > LANE_CYCLE) change = weigh(edit.city, 1, cuts, lane(), LANES).of_team();
            if (change.allowance(state) <= 0) return;
        }
        for (int cycles = 1;; cycles++) {
            if (lane() == 0) scratch.ends[cycles - 1] = u16(cuts);
            close_cycles(cycles);
            Subtours subtours = {state.graph, tour, edit, cuts, length};
            int smallest = subtours.label();
            Subtours::Exit exit = {-1, -1};
            if (smallest >= 0 && cycles <= lesser(state.elite.extra_cycles, MOST_CYCLES - 1))
                exit = subtours.find_exit(smallest, difference.own, difference.other, difference.salt * cycles);
            if (change.allowance(state) > 0 && rejoin(subtours, smallest, change.allowance(state))) return;
            if (exit.from < 0) return;
            int edges =
                append_cycle(exit.to, difference.turn(difference.other, difference.own, exit.from, exit.to), cuts);
            if (!edges) return void(outbox.outgrown++);
            Change more = weigh(edit.city + 2 * cuts, 1, edges, lane(), LANES).of_team();
            change = {change.length + more.length, change.crowding + more.crowding};
            cuts += edges;
        }
    }

    // Returns the number of cycles weighed.
    DEVICE int run() {
        int followed = 0;
        if (LANES == 1)
            for (int i = 0; i < end - begin; i++) scratch.passed[i] = -1;
        for (int batch = begin; batch < end; batch += FOLLOW_BATCH)
            for (int base = 0, starts = list_starts(batch); base < starts; base += LANES) {
                int a = 0, b = 0, edges = 0;
                sync();
                if (base + lane() < starts) {
                    int start = scratch.starts[base + lane()];
                    a = batch + start / 2;
                    b = start % 2 ? Links(difference.own[a]).high : Links(difference.own[a]).low;
                    edges = owned_cycle(a, b);
                }
                followed += edges > 0;
                Change change = edges > LANE_CYCLE ? Change{} : weigh(scratch.edit.city + lane(), LANES, edges, 0, 1);
                bool promising = edges > LANE_CYCLE || change.allowance(state) > 0;
                for (u32 worth = ballot(promising); worth; worth &= worth - 1) {
                    auto walked = [&](auto value) { return broadcast(value, lowest_bit(worth)); };
                    propose(walked(a), walked(b), walked(edges), {walked(change.length), walked(change.crowding)});
                }
            }
        return team_sum(followed);
    }
};

DEVICE void follow(const State& state, FollowScratch& scratch, int team) {
    const Elite& elite = state.elite;
    int home = team / elite.followers, index = tour_for(state, home);
    int ant = team % elite.followers, cities = state.graph.cities;
    Random random(state, FOLLOWING, team);
    int leader = (index + 1 + random.below(state.tours.count - 1)) % state.tours.count;
    int stretches = (cities + STRETCH - 1) / STRETCH;
    int begin = int((state.round * elite.followers + ant) % stretches) * STRETCH;
    int end = lesser(begin + STRETCH, cities);
    Difference difference = {links_of(state, index), links_of(state, leader), random.next()};
    Follower follower = {state, scratch, ArrayTour(state, index), state.tours.length[index], difference,
                         begin, end,     Outbox(state, home, ant)};
    tally(state, index, FOLLOWED, follower.run());
    follower.outbox.close(index);
}
