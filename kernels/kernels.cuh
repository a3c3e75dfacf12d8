// Every kernel, with the shared memory that one team needs. A kernel is `void name(state, scratch, team)`.
#pragma once
#include "commit.cuh"
#include "construct.cuh"
#include "follow.cuh"
#include "improve.cuh"
#include "pheromone.cuh"
#include "scout.cuh"

#define KERNELS(KERNEL)                   \
    KERNEL(measure_candidates, NoScratch) \
    KERNEL(construct, ConstructScratch)   \
    KERNEL(improve, ImproveScratch)       \
    KERNEL(measure, NoScratch)            \
    KERNEL(lay_trails, NoScratch)         \
    KERNEL(wear_trails, NoScratch)        \
    KERNEL(adopt, NoScratch)              \
    KERNEL(reinforce, NoScratch)          \
    KERNEL(deposit, NoScratch)            \
    KERNEL(evaporate, NoScratch)          \
    KERNEL(reinforce_ranked, NoScratch)   \
    KERNEL(enlist, NoScratch)             \
    KERNEL(follow, FollowScratch)         \
    KERNEL(scout, ScoutScratch)           \
    KERNEL(commit, CommitScratch)
