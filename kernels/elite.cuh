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

DEVICE void count_usage(const State& state, int city, int other, int change) {
    int rank = candidate_rank(state.graph, city, other);
    if (rank >= 0) atomic_add(state.elite.usage + city * NEAR + rank, change);
}

// ΔC of one more (+1) or one fewer (-1) tour on an edge. An edge that is no candidate counts as unshared.
DEVICE int crowding_change(const State& state, int a, int b, int change) {
    int rank = candidate_rank(state.graph, a, b);
    if (rank < 0) rank = candidate_rank(state.graph, b, a), a = b;
    if (rank < 0) return 0;
    return change * state.elite.crowding[state.elite.usage[a * NEAR + rank] - (change < 0)];
}

// What an edit may still add to the length and be kept: it passes when this is positive. That is
// -(ΔL + T·max(ΔC, 0)), except that an edit of equal length passes when it raises C, which clears ties.
DEVICE i64 allowance(const State& state, i64 lengthening, i64 crowding, double scale) {
    if (lengthening == 0 && state.elite.x1 > 0) return crowding > 0;
    double t = state.elite.temperature * (state.elite.x0 > 0 ? scale : 1);
    return -lengthening - i64(t * double(crowding > 0 ? crowding : crowding * state.elite.x2));
}

DEVICE i64 lengthening_of(const Graph& graph, const Edit& edit, int cuts) {
    return edit.total(cuts, [&](int a, int b, int change) { return change * distance(graph, a, b); });
}

DEVICE void tally(const State& state, int tour, int which, int amount) {
    if (lane() == 0 && amount) atomic_add(state.elite.tallies + tour * TALLIES + which, u64(amount));
}

DEVICE double local_scale(const Graph& graph, int city) { return double(candidate_length(graph, city, 1) + candidate_length(graph, city, 4)); }

// One ant's proposals of this round.
struct Outbox {
    const State& state;
    i64 index;
    int words = 0, outgrown = 0;

    DEVICE Outbox(const State& state, int tour, int ant)
        : state(state), index(i64(tour) * (state.elite.followers + state.elite.scouts) + ant) {}

    DEVICE int* records() const { return state.elite.edits + index * EDIT_WORDS; }

    // Keeps the edit if it passes the rule.
    DEVICE void offer(const Edit& edit, int cuts, i64 lengthening) {
        i64 crowding = edit.total(cuts, [&](int a, int b, int change) { return crowding_change(state, a, b, change); });
        if (allowance(state, lengthening, crowding, local_scale(state.graph, edit.city[2])) <= 0) return;
        if (words + Edit::words(cuts) > EDIT_WORDS) return void(outgrown++);
        edit.store(cuts, records() + words);
        words += Edit::words(cuts);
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
