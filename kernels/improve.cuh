// Kernels that finish whole tours, a team a tour.
#pragma once
#include "daemon.cuh"

struct ImproveScratch {
    int queue[256];
};

// Runs the daemon from each of the cities [begin, end) whose edges are not the best tour's, and from every city
// that a move touches. Reads and writes the tour's order and position.
DEVICE void improve(const State& state, ImproveScratch& scratch, int ant) {
    const Graph& graph = state.graph;
    ArrayTour tour(state, ant);
    if (state.begin == 0) tour.index_positions();
    Queue queue(scratch.queue);

    for (int city = state.begin; city < state.end; city++) {
        int skipped = first_of(state.end - city, [&](int i) {
            Place place = tour.place(city + i);
            const int* best = state.trails.best_links + 2 * (city + i);
            return lesser(place.previous, place.next) != best[0] || greater(place.previous, place.next) != best[1];
        });
        if (skipped < 0) break;
        city += skipped;
        for (queue.push(city); queue.size;) {
            int t1 = queue.pop();
            Place first = tour.place(t1);
            for (int side = 0; side < 2; side++) {
                int t2 = side ? first.previous : first.next;
                Move move = find_move(graph, tour, t1, t2, distance(graph, t1, t2), NEAR, state.exchanges, NothingBarred{});
                if (!move.improves) continue;
                make_move(tour, t1, t2, move);
                const int touched[] = {t1, t2, move.t3, move.t4, move.t5, move.t6};
                UNROLLED for (int end : touched) queue.push(end);
                break;
            }
        }
    }
}

// Reads the tour's order; writes its length.
DEVICE void measure(const State& state, NoScratch&, int ant) {
    ArrayTour tour(state, ant);
    i64 length = 0;
    auto edge = [&](int at) { return distance(state.graph, tour.order[at], tour.order[at ? at - 1 : tour.cities - 1]); };
    stream(tour.cities, edge, [&](int, i64 edge_length) { length += edge_length; });
    length = team_sum(length);
    if (lane() == 0) state.tours.length[ant] = length;
}
