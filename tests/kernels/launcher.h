// Entry points like those of kernels/host.cpp, for emulated lanes. As on a GPU, teams run in no particular order
// and find their shared memory full of garbage.
#pragma once
#include <algorithm>
#include <memory>
#include <numeric>
#include <random>
#include <vector>

#include "lanes.h"
#include "state.cuh"

template <class Scratch> void launch(void (*kernel)(const State&, Scratch&, int), const State& state, int teams) {
    std::vector<int> order(teams);
    std::iota(order.begin(), order.end(), state.first_team);
    std::shuffle(order.begin(), order.end(), std::minstd_rand(u32(state.seed + state.round)));
    auto scratch = std::make_unique<Scratch>();  // on the heap, between red zones
    for (int team : order) {
        u64 seed = (state.seed + (state.round << 32) + team + 1) * 0x9e3779b97f4a7c15ULL;
        std::generate_n(reinterpret_cast<u8*>(scratch.get()), sizeof(Scratch), std::minstd_rand(u32(seed >> 32)));
        run_team(seed, [&] { kernel(state, *scratch, team); });
    }
}

#define ENTRY(name, Scratch)                                                                               \
    extern "C" void launch_##name(const State* states, int problems, int teams, int* taken) {              \
        if (__atomic_fetch_add(taken, 1, __ATOMIC_RELAXED)) return; /* the first thread runs every team */ \
        for (int i = 0; i < problems; i++) launch<Scratch>(name, states[i], teams);                        \
    }
