// One tour as its `order` and `position` arrays, changed in place by the team that owns it.
#pragma once
#include "distance.cuh"

// Where a city stands in a tour.
struct Place {
    int at, previous, next;
};

struct ArrayTour {
    int cities;
    int* order;
    int* position;

    DEVICE ArrayTour(const State& state, int tour)
        : cities(state.graph.cities),
          order(state.tours.order + i64(tour) * cities),
          position(state.tours.position + i64(tour) * cities) {}

    DEVICE int wrap(int at) const { return at < 0 ? at + cities : at >= cities ? at - cities : at; }
    DEVICE Place place_at(int at) const {
        return {at, order[at ? at - 1 : cities - 1], order[at + 1 < cities ? at + 1 : 0]};
    }
    DEVICE Place place(int city) const { return place_at(position[city]); }

    // An edge is cut just before the later of its two positions; the edge that closes the array, at its end.
    DEVICE int cut(int a_at, int b_at) const {
        int later = greater(a_at, b_at);
        return later - lesser(a_at, b_at) == 1 ? later : cities;
    }

    // Replaces edges (a, b) and (c, d), which run the same way round, by (a, c) and (b, d).
    DEVICE void flip(int a, int b, int c, int d) {
        int one = cut(position[a], position[b]), two = cut(position[c], position[d]);
        int first = lesser(one, two), span = greater(one, two) - first;
        if (2 * span > cities) first += span, span = cities - span;  // the other side is shorter
        sync();
        struct Pair {
            int low, high;
        };
        int last = first + span - 1;
        auto read = [&](int i) { return Pair{order[wrap(first + i)], order[wrap(last - i)]}; };
        stream(span / 2, read, [&](int i, Pair pair) {
            order[position[pair.high] = wrap(first + i)] = pair.high;
            order[position[pair.low] = wrap(last - i)] = pair.low;
        });
        sync();
    }

    DEVICE void index_positions() {
        stream(cities, [&](int at) { return order[at]; }, [&](int at, int city) { position[city] = at; });
        sync();
    }
};
