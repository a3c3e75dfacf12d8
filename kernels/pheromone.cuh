// Kernels that keep the trails of the whole-tour algorithms. Lanes work alone, on a city or a step each.
#pragma once
#include "array_tour.cuh"

constexpr float LEAST_PHEROMONE = 1e-18f;  // evaporation stops here, short of denormals

DEVICE float updated(float pheromone, Update update) {
    return greater(update.keep * pheromone + update.add, LEAST_PHEROMONE);
}

DEVICE int trail_slot(const Trails& trails, int city, int other) {
    for (u32 slot = 0, row = u32(city) * trails.width; slot < u32(trails.width); slot++)
        if (trails.city[row + slot] == other) return slot;
    return -1;
}

// η^β. A zero length counts as half a unit.
DEVICE float visibility_of(const State& state, int city, int other) {
    double nearest = double(candidate_length(state.graph, city, 0)), length = double(distance(state.graph, city, other));
    double ratio = greater(nearest, 0.5) / greater(length, 0.5);
    return state.trails.beta == 2 ? float(greater(ratio * ratio, 1e-18)) : power(ratio, state.trails.beta);
}

// A team a block of cities. Sets every slot's visibility, and its pheromone to `update.add`.
DEVICE void lay_trails(const State& state, NoScratch&, int block) {
    const Trails& trails = state.trails;
    each_in_block(state.graph, block, [&](int city) {
        for (u32 slot = u32(city) * trails.width; slot < u32(city + 1) * trails.width; slot++) {
            trails.visibility[slot] = visibility_of(state, city, trails.city[slot]);
            trails.pheromone[slot] = state.update.add;
        }
    });
}

// The ACS local update, a team an ant: applies `update` once for each crossing made in steps [begin, end).
// Every crossing applies the same function, so the order in which ants get to an edge does not matter.
DEVICE void wear_trails(const State& state, NoScratch&, int ant) {
    const Trails& trails = state.trails;
    ArrayTour tour(state, ant);
    auto wear = [&](int city, int other) {
        int slot = trail_slot(trails, city, other);
        if (slot < 0) return;
        u32* word = reinterpret_cast<u32*>(trails.pheromone + u32(city) * trails.width + slot);
        for (u32 seen = atomic_read(word);;) {
            u32 worn = same_bits<u32>(updated(same_bits<float>(seen), state.update));
            u32 found = worn == seen ? seen : compare_and_swap(word, seen, worn);
            if (found == seen) return;
            seen = found;
        }
    };
    int last = state.end == tour.cities ? state.end : state.end - 1;  // the last chunk has the closing edge
    for (int step = greater(state.begin, 1) + lane(); step <= last; step += LANES) {
        int from = tour.order[step - 1], to = tour.order[tour.wrap(step)];
        wear(from, to);
        wear(to, from);
    }
}

// A team a block of positions. Makes tour `source` the best tour, and gives its edges that are not candidates
// the spare slots. An edge new to a spare slot starts with pheromone `update.add`.
DEVICE void adopt(const State& state, NoScratch&, int block) {
    const Trails& trails = state.trails;
    ArrayTour tour(state, state.source);
    each_in_block(state.graph, block, [&](int at) {
        int city = tour.order[at];
        Place place = tour.place_at(at);
        int* links = trails.best_links + 2 * city;
        int low = lesser(place.previous, place.next), high = greater(place.previous, place.next);
        if (links[0] == low && links[1] == high) return;
        links[0] = low, links[1] = high;

        u32 spare = u32(city + 1) * trails.width - 2;
        for (u32 slot = spare; slot < spare + 2; slot++)
            if (trails.city[slot] != low && trails.city[slot] != high) trails.city[slot] = city;
        for (int side = 0; side < 2; side++) {
            if (trail_slot(trails, city, links[side]) >= 0) continue;
            u32 slot = spare + (trails.city[spare] != city);
            trails.city[slot] = links[side];
            trails.visibility[slot] = visibility_of(state, city, links[side]);
            trails.pheromone[slot] = state.update.add;
        }
    });
}

// The global update, a team a block of cities. The best tour's edges get `update`. At each city the
// `runners_up` other edges with most pheromone get `runner_up_update`; the nearer wins a tie.
DEVICE void reinforce(const State& state, NoScratch&, int block) {
    const Trails& trails = state.trails;
    each_in_block(state.graph, block, [&](int city) {
        const int* others = trails.city + u32(city) * trails.width;
        float* pheromone = trails.pheromone + u32(city) * trails.width;
        u32 on_best = 0, eligible = 0;
        for (int slot = 0; slot < trails.width; slot++) {
            on_best |= u32(others[slot] == trails.best_links[2 * city] || others[slot] == trails.best_links[2 * city + 1]) << slot;
            eligible |= u32(others[slot] != city) << slot;
        }
        u32 runners_up = state.runners_up ? eligible & ~on_best : 0;
        while (count_bits(runners_up) > state.runners_up) {
            int weakest = lowest_bit(runners_up);
            for (u32 rest = runners_up; rest; rest &= rest - 1)
                if (pheromone[lowest_bit(rest)] <= pheromone[weakest]) weakest = lowest_bit(rest);
            runners_up &= ~(1u << weakest);
        }
        for (u32 rest = on_best | runners_up; rest; rest &= rest - 1) {
            int slot = lowest_bit(rest);
            pheromone[slot] = updated(pheromone[slot], on_best >> slot & 1 ? state.update : state.runner_up_update);
        }
    });
}
