// Kernels that keep the trails of the whole-tour algorithms. Lanes work alone, on a city or a step each.
#pragma once
#include "array_tour.cuh"

// Pheromone is stored as a multiple of τ0. It stops short of denormals, which GPUs flush, and of infinity.
constexpr float LEAST_PHEROMONE = 1e-18f, MOST_PHEROMONE = 1e18f;

template <class Real> DEVICE float bounded(Real pheromone) {
    return float(lesser<Real>(greater<Real>(pheromone, LEAST_PHEROMONE), MOST_PHEROMONE));
}

DEVICE float updated(float pheromone, Update update) { return bounded(update.keep * pheromone + update.add); }

DEVICE bool on_best_tour(const Trails& trails, int city, int other) {
    return (other == trails.best_links[2 * city]) | (other == trails.best_links[2 * city + 1]);
}

DEVICE int trail_slot(const Trails& trails, int city, int other) {
    for (u32 slot = 0, row = u32(city) * trails.width; slot < u32(trails.width); slot++)
        if (trails.city[row + slot] == other) return slot;
    return -1;
}

// Visits the trails, at either end, of the edges that the ant crossed in steps [begin, end). The step that ends
// the tour also crosses the closing edge.
template <class Visit> DEVICE void each_crossed(const State& state, int ant, int begin, int end, Visit visit) {
    const Trails& trails = state.trails;
    ArrayTour tour(state, ant);
    auto cross = [&](int city, int other) {
        int slot = trail_slot(trails, city, other);
        if (slot >= 0) visit(u32(city) * trails.width + slot);
    };
    int last = end == tour.cities ? end : end - 1;
    for (int step = greater(begin, 1) + lane(); step <= last; step += LANES) {
        int from = tour.order[step - 1], to = tour.order[tour.wrap(step)];
        cross(from, to);
        cross(to, from);
    }
}

// η^β, relative to the nearest candidate that is any distance away. A zero length counts as half a unit.
DEVICE float visibility_of(const State& state, int city, int other) {
    i64 nearest = 0;
    for (int rank = 0; rank < NEAR && !nearest; rank++) nearest = candidate_length(state.graph, city, rank);
    double ratio = greater(double(nearest), 0.5) / greater(double(distance(state.graph, city, other)), 0.5);
    return state.trails.beta == 2 ? bounded(ratio * ratio) : power(ratio, state.trails.beta);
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
    each_crossed(state, ant, state.begin, state.end, [&](u32 slot) {
        u32* word = reinterpret_cast<u32*>(state.trails.pheromone + slot);
        for (u32 seen = atomic_read(word);;) {
            u32 worn = same_bits<u32>(updated(same_bits<float>(seen), state.update));
            u32 found = worn == seen ? seen : compare_and_swap(word, seen, worn);
            if (found == seen) return;
            seen = found;
        }
    });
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
            trails.pheromone[slot] = bounded(state.update.add);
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
            on_best |= u32(on_best_tour(trails, city, others[slot])) << slot;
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

// A team an ant. Adds the ant's drops to each edge of its tour; one of the next two kernels takes them up.
DEVICE void deposit(const State& state, NoScratch&, int ant) {
    const Deposits& deposits = state.deposits;
    if (u64 drops = deposits.drops_an_edge[ant])
        each_crossed(state, ant, 0, state.graph.cities, [&](u32 slot) { atomic_add(deposits.drops + slot, drops); });
}

// Sets each of a block's trails to `rule(pheromone, drops, on the best tour)`, and clears its drops.
// Lanes take slots and not cities, so that a warp reads adjacent words.
template <class Rule> DEVICE void take_up_drops(const State& state, int block, Rule rule) {
    const Trails& trails = state.trails;
    u32 width = trails.width, end = lesser((block + 1) * BLOCK, state.graph.cities) * width;
    for (u32 slot = block * BLOCK * width + lane(); slot < end; slot += LANES) {
        bool on_best = on_best_tour(trails, slot / width, trails.city[slot]);
        trails.pheromone[slot] = rule(trails.pheromone[slot], state.deposits.drops[slot], on_best);
        state.deposits.drops[slot] = 0;
    }
}

// Ant System's update, a team a block of cities. Every edge keeps `update.keep` of its pheromone and gains its
// drops, the best tour's edges gain `update.add`, and all are clamped.
DEVICE void evaporate(const State& state, NoScratch&, int block) {
    const Deposits& deposits = state.deposits;
    take_up_drops(state, block, [&](double pheromone, u64 drops, bool on_best) {
        double sum =
            state.update.keep * pheromone + double(i64(drops)) * deposits.drop + (on_best ? state.update.add : 0);
        return bounded(lesser(greater(sum, deposits.least), deposits.most));
    });
}

// As `reinforce`, but the runners-up are the edges that have drops.
DEVICE void reinforce_ranked(const State& state, NoScratch&, int block) {
    take_up_drops(state, block, [&](float pheromone, u64 drops, bool on_best) {
        return on_best ? updated(pheromone, state.update)
               : drops ? updated(pheromone, state.runner_up_update)
                       : pheromone;
    });
}
