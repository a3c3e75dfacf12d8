// Scouts, a team an ant. Each kicks its private view of an elite tour with a double bridge, chosen by pheromone
// and distance, and has the daemon repair it in chains of 3-opt moves.
// Reads the elite; writes the ant's outbox.
#pragma once
#include "choice.cuh"
#include "daemon.cuh"
#include "elite.cuh"
#include "random.cuh"
#include "view.cuh"

constexpr int KICK_WALK = 50;      // most candidate steps between the two halves of a double bridge
constexpr int KICK_TRIES = 12;
constexpr int CHAIN_MOVES = 4;
constexpr int CHAIN_BREADTH = 5;   // candidates after a chain's first move
constexpr int SCOUT_CITIES = 200;  // taken from the queue at most: the slowest ant sets a round's time

struct ScoutScratch {
    ViewStore view;
    union {
        ViewStore saved;  // to roll back a chain
        Edit edit;        // once the repair is over
    };
    int queue[64];
    int chain[4 * CHAIN_MOVES];  // t3 to t6 of each move
};

// The edges that a chain of moves has added: (t2, t3) and (t4, t5), where t2 is the t6 of the move before.
struct Chain {
    static constexpr bool GOES_ON = true;
    const int* cities;
    int t2, size;

    DEVICE bool operator()(int a, int b) const {
        bool added = false;
        for (int i = 0; i < size; i += 2) {
            int from = i ? cities[i - 1] : t2, to = cities[i];
            added |= ((a == from) & (b == to)) | ((a == to) & (b == from));
        }
        return added;
    }
};

struct Scout {
    const State& state;
    const Graph& graph;
    ScoutScratch& scratch;
    View view;
    Queue<64> queue;
    Random random;

    // The far end of a new edge from the city, by pheromone × 1/distance among those that `fit`; or -1.
    template <class Fit> DEVICE int choose_edge(int city, Fit fit) {
        int rank = choose(NEAR, false, random.next(), [&](int rank) {
            if (!fit(candidate(graph, city, rank))) return 0.0f;
            float pheromone = float(state.elite.usage[city * NEAR + rank]) + float(state.elite.share);
            return pheromone / (float(candidate_length(graph, city, rank)) + 1);
        });
        return rank < 0 ? -1 : candidate(graph, city, rank);
    }

    // Joins a to c and b to d. Each new edge alone would split the tour; they mend each other when their ends
    // interleave. Returns the lengthening, or ENDLESS if no such pair turned up.
    DEVICE i64 kick(int a) {
        const ArrayTour& tour = view.base;
        int way = random.below(2);  // whether an edge's first city loses its next edge or its previous one
        Place place = tour.place(a);
        int c = choose_edge(a, [&](int city) { return city != place.next && city != place.previous; });
        if (c < 0) return ENDLESS;
        int one = tour.wrap(place.at + way), two = tour.wrap(tour.position[c] + 1 - way);
        int low = lesser(one, two), high = greater(one, two), three = 0, d = -1;
        auto side = [&](int cut) { return cut == low || cut == high ? 0 : cut > low && cut < high ? 1 : -1; };
        for (int tries = 0; tries < KICK_TRIES && d < 0; tries++) {
            int b = a;
            for (int steps = 1 + random.below(KICK_WALK >> tries / 2); steps; steps--)
                b = candidate(graph, b, random.below(NEAR));
            way = random.below(2);
            three = tour.wrap(tour.position[b] + way);
            d = choose_edge(b, [&](int city) { return side(three) * side(tour.wrap(tour.position[city] + 1 - way)) < 0; });
        }
        if (d < 0) return ENDLESS;
        int four = tour.wrap(tour.position[d] + 1 - way);

        // In tour order from `low`, the cuts are low, inner, high, outer.
        int inner = side(three) > 0 ? three : four, outer = three + four - inner;
        auto left = [&](int cut) { return tour.order[tour.wrap(cut - 1)]; };
        int l1 = left(low), l2 = left(inner), l3 = left(high), l4 = left(outer);
        int r1 = tour.order[low], r2 = tour.order[inner], r3 = tour.order[high], r4 = tour.order[outer];
        for (int i = 0; i < 3; i++)
            make_move(view, i == 1 ? r2 : l1, i == 0 ? r1 : i == 1 ? l2 : l3,
                      {TWO_OPT, i == 0 ? r3 : i == 1 ? r4 : r1, i == 0 ? l3 : i == 1 ? l4 : r3, 0, 0, 0, false});
        const int touched[] = {l1, r1, l2, r2, l3, r3, l4, r4};
        UNROLLED for (int city : touched) queue.push(city);
        auto length = [&](int from, int to) { return distance(graph, from, to); };
        return length(l1, r3) + length(l4, r2) + length(l3, r1) + length(l2, r4)
             - length(l1, r1) - length(l2, r2) - length(l3, r3) - length(l4, r4);
    }

    // Makes moves from edge (t1, t2) until one closes with a gain, which it returns. Otherwise rolls back.
    DEVICE i64 chain_from(int t1, int t2) {
        Chain chain = {scratch.chain, t2, 0};
        Segments<ViewSegment, VIEW_SEGMENTS> saved = {scratch.saved};
        i64 gain = distance(graph, t1, t2);
        int most = int(state.elite.x7);
        for (int moves = 1; view.has_room(3); moves++) {
            Move move = find_move(graph, view, t1, t2, gain, moves == 1 ? NEAR : CHAIN_BREADTH, 3, chain);
            if (!move.improves) {
                if (move.shape == NO_MOVE || moves == most) break;
                if (moves == 1) saved.copy_from(view);
            }
            make_move(view, t1, t2, move);
            sync();
            int* cities = scratch.chain + chain.size;
            if (lane() == 0) cities[0] = move.t3, cities[1] = move.t4, cities[2] = move.t5, cities[3] = move.t6;
            chain.size += 4;
            sync();
            if (move.improves) {
                for (int i = -2; i < chain.size; i++) queue.push(i == -2 ? t1 : i == -1 ? chain.t2 : scratch.chain[i]);
                return move.gain;
            }
            t2 = move.t6, gain = move.gain;
        }
        if (chain.size) view.copy_from(saved);
        return 0;
    }

    // Returns what is left of the lengthening. Back at zero the scout has most likely undone its kick.
    DEVICE i64 repair(i64 lengthening) {
        for (int taken = 0; taken < SCOUT_CITIES && queue.size && view.has_room(3); taken++) {
            int t1 = queue.pop();
            Place first = view.place(t1);
            i64 gain = 0;
            for (int side = 0; side < 2 && !gain; side++) gain = chain_from(t1, side ? first.previous : first.next);
            lengthening -= gain;
            if (gain && !lengthening) break;
        }
        return lengthening;
    }
};

DEVICE void scout(const State& state, ScoutScratch& scratch, int team) {
    const Elite& elite = state.elite;
    int index = team / elite.scouts;
    Scout ant = {state, state.graph, scratch, View(scratch.view, ArrayTour(state, index)), Queue(scratch.queue),
                 Random(state, SCOUTING, team)};
    Outbox outbox(state, index, elite.followers + team % elite.scouts);
    int scouted = 0;
    for (int kick = 0; kick < elite.kicks; kick++) {
        ant.view.clear();
        ant.queue.size = 0;
        i64 lengthening = ant.kick(ant.random.below(state.graph.cities));
        if (lengthening == ENDLESS) continue;
        scouted++;
        lengthening = ant.repair(lengthening);
        outbox.outgrown += !ant.view.has_room(3);
        if (lengthening < 0) outbox.offer(scratch.edit, ant.view.to_edit(scratch.edit), lengthening);
    }
    outbox.close(index);
    tally(state, index, SCOUTED, scouted);
}
