// A warp on the host: 32 lanes as fibers that take turns, in a shuffled order, between one primitive and the next.
#pragma once
#include <functional>

#include "team.cuh"

// Runs the body on every lane. The seed decides the order of their turns. One thread at a time may call it.
void run_team(u64 seed, const std::function<void()>& body);
