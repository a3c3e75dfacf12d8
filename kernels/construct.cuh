// Whole-tour construction: a team an ant, a lane a candidate.
// Reads the trails; writes steps [begin, end) of the ant's order, and its visited set.
#pragma once
#include "choice.cuh"
#include "nearest.cuh"
#include "random.cuh"

// Up to 32,768 cities the visited set is worked on in shared memory.
struct ConstructScratch {
    u32 visited[1024];
};

DEVICE void walk_steps(const State& state, int ant, u32* visited) {
    const Graph& graph = state.graph;
    const Trails& trails = state.trails;
    int* order = state.tours.order + i64(ant) * graph.cities;
    Random random(state, CONSTRUCTING, ant);
    auto visit = [&](int step, int city) {
        sync();
        if (lane() == 0) {
            order[step] = city;
            visited[u32(city) / LEAF] |= 1u << (u32(city) % LEAF);
        }
        sync();
        return city;
    };

    int first = graph.hub >= 0 ? graph.hub : random.below(graph.cities);
    if (graph.metric == ASYMMETRIC) first -= first % 2;  // an arrival, so that the ant walks forwards
    int city = state.begin ? order[state.begin - 1] : visit(0, first);
    for (int step = greater(state.begin, 1); step < state.end; step++) {
        int partner = graph.partner ? graph.partner[city] : -1;
        if (partner >= 0 && !(visited[u32(partner) / LEAF] >> (u32(partner) % LEAF) & 1)) {
            city = visit(step, partner);
            continue;
        }
        u32 row = u32(city) * trails.width, draw = random.at(step);
        auto attraction = [&](int slot) {
            u32 other = trails.city[row + slot];
            float pheromone = trails.pheromone[row + slot];
            if (trails.alpha != 1) pheromone = power(pheromone, trails.alpha);
            u32 weight = same_bits<u32>(greater(pheromone * trails.visibility[row + slot], FAINTEST));
            return same_bits<float>(weight & ((visited[other / LEAF] >> (other % LEAF) & 1) - 1));
        };
        // The multiplication turns the draw's low bits, which did not decide on exploiting, into high ones.
        int slot = choose(trails.width, draw >> 8 < trails.exploit_below, draw * 0x2c1b3c6du, attraction);
        city = visit(step, slot >= 0 ? trails.city[row + slot] : NearestSearch(graph, visited, city).run());
    }
}

DEVICE void construct(const State& state, ConstructScratch& scratch, int ant) {
    int leaves = leaf_count(state.graph), in_last_leaf = state.graph.cities % LEAF;
    u32* kept = state.tours.visited + i64(ant) * leaves;
    if (state.begin == 0)  // the bits past the last city count as visited
        for (int i = lane(); i < leaves; i += LANES)
            kept[i] = i == leaves - 1 && in_last_leaf ? ~0u << in_last_leaf : 0;
    sync();
    if (leaves > int(sizeof scratch.visited / sizeof(u32))) return walk_steps(state, ant, kept);

    for (int i = lane(); i < leaves; i += LANES) scratch.visited[i] = kept[i];
    sync();
    walk_steps(state, ant, scratch.visited);
    for (int i = lane(); i < leaves; i += LANES) kept[i] = scratch.visited[i];
}
