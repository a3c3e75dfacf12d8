// What the hybrid ants share: the elite tours' links, the pheromone f on their edges, the rule that accepts an
// edit, and each ant's outbox. Only `enlist` and `commit` write links and pheromone, so both stand still
// while ants propose.
#pragma once
#include "edit.cuh"

struct Links {
    int low, high;

    DEVICE explicit Links(u64 packed) : low(int(u32(packed))), high(int(packed >> 32)) {}
    DEVICE static u64 pack(int a, int b) { return u64(greater(a, b)) << 32 | u32(lesser(a, b)); }
    DEVICE bool has(int city) const { return (low == city) | (high == city); }
};

DEVICE u64* links_of(const State& state, int tour) { return state.elite.links + i64(tour) * state.graph.cities; }

// Where the pheromone f of an edge is counted: in the row of `a` if it is a candidate there, otherwise in a hashed
// table after the rows. Few edges are no candidates, so few share a count.
DEVICE int* usage_of(const State& state, int a, int b) {
    int rank = candidate_rank(state.graph, a, b), cities = state.graph.cities;
    u32 hash = (u32(a) * 0x9e3779b1u ^ u32(b)) * 0x85ebca6bu;
    return state.elite.usage +
           (rank >= 0 ? a * NEAR + rank : cities * NEAR + int(scaled_below(hash, SPARE_COUNTS * cities)));
}

DEVICE void count_usage(const State& state, int city, int other, int change) {
    if (!is_fixed(state.graph, city, other)) atomic_add(usage_of(state, city, other), change);
}

// Fixed edges go uncounted: they are seldom candidates, and would crowd the hashed table.
DEVICE int tours_on(const State& state, int a, int b) {
    return is_fixed(state.graph, a, b) ? state.tours.count : *usage_of(state, a, b);
}

// What an edit changes: the length L, and the crowding C = Σ length · f · (ln(f/P) - constant) over all edges.
// Under L + T·C an edge that few tours have is cheap, in proportion to its length, and one that all have costs
// just its length. So the colony holds on to its alternatives, at every scale, until T falls.
struct Change {
    i64 length = 0, crowding = 0;

    // Counts one more (+1) or one fewer (-1) tour on an edge.
    DEVICE void add(const State& state, int a, int b, int sign) {
        i64 edge = distance(state.graph, a, b);
        length += sign * edge;
        if (state.elite.temperature == 0) return;
        int others = lesser(*usage_of(state, a, b) - (sign < 0), state.tours.count);
        crowding += sign * state.elite.crowding[others] * lesser(edge, 1LL << 36);  // the sum stays within 64 bits
    }

    DEVICE Change of_team() const { return {team_sum(length), team_sum(crowding)}; }

    // What may still be added to the length if the edit is to be kept: positive when ΔL + T·ΔC < 0.
    // Ties are no alternatives worth keeping: on grids they made the tours differ everywhere, at a cost in time.
    DEVICE i64 allowance(const State& state) const {
        if (!length) return 0;
        return i64(round_up(-state.elite.temperature * double(crowding))) - length;
    }
};

DEVICE void tally(const State& state, int tour, int which, int amount) {
    if (lane() == 0 && amount) atomic_add(state.elite.tallies + tour * TALLIES + which, u64(amount));
}

// The tour that the ants of tour `home` work on.
DEVICE int tour_for(const State& state, int home) { return state.elite.rally < 0 ? home : state.elite.rally; }

// One ant's proposals of this round.
struct Outbox {
    const State& state;
    i64 index;
    int words = 0, outgrown = 0;

    DEVICE Outbox(const State& state, int home, int ant)
        : state(state), index(i64(home) * (state.elite.followers + state.elite.scouts) + ant) {}

    DEVICE int* records() const { return state.elite.edits + index * EDIT_WORDS; }

    // Keeps the edit if it passes the rule; returns whether it did.
    template <int ROOM> DEVICE bool offer(const EditOf<ROOM>& edit, int cuts) {
        Change change;
        edit.each_edge(cuts, [&](int a, int b, int sign) { change.add(state, a, b, sign); });
        if (change.of_team().allowance(state) <= 0) return false;
        if (words + Edit::words(cuts) > EDIT_WORDS) return outgrown++, false;
        edit.store(cuts, records() + words);
        words += Edit::words(cuts);
        return true;
    }

    DEVICE void close(int tour) {
        if (lane() == 0) state.elite.edit_words[index] = words;
        tally(state, tour, OUTGROWN, outgrown);
    }
};

// A team a tour. Reads its order; writes its position and links, and adds its edges to the pheromone.
DEVICE void enlist(const State& state, NoScratch&, int index) {
    ArrayTour tour(state, index);
    tour.index_positions();  // no daemon may have run
    for (int city = lane(); city < tour.cities; city += LANES) {
        Place place = tour.place(city);
        links_of(state, index)[city] = Links::pack(place.previous, place.next);
        count_usage(state, city, place.previous, 1);
        count_usage(state, city, place.next, 1);
    }
}
