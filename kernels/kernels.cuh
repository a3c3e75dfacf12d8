// The list of all kernels, each with the type of the shared memory that one team needs.
//
// A kernel is `void name(state, scratch, team)`. `state` holds all its arguments (state.cuh), `scratch` is the team's
// shared memory, and `team` is the team's number in the launch. A team is a group of threads, called lanes, that work
// together: a warp on the GPU (team.cuh).
//
// preprocess/ finds the candidates and the lower bound, hybrid/ is the default algorithm, classic/ has the whole-tour
// ant algorithms, and common/ has what they share.
#pragma once
#include "classic/construct.cuh"
#include "classic/improve.cuh"
#include "classic/pheromone.cuh"
#include "hybrid/combine.cuh"
#include "hybrid/commit.cuh"
#include "hybrid/crossover.cuh"
#include "hybrid/iterated_search.cuh"
#include "hybrid/join_regions.cuh"
#include "hybrid/keep_best.cuh"
#include "hybrid/link_tours.cuh"
#include "hybrid/perturb.cuh"
#include "hybrid/region_ant.cuh"
#include "hybrid/region_search.cuh"
#include "hybrid/relist.cuh"
#include "preprocess/alpha_nearness.cuh"
#include "preprocess/auction.cuh"
#include "preprocess/candidates.cuh"
#include "preprocess/cheapest_edges.cuh"
#include "preprocess/kd_order.cuh"
#include "preprocess/relative_neighbours.cuh"

#define KERNELS(KERNEL)                          \
    KERNEL(bound_groups, NoScratch)              \
    KERNEL(choose_pivots, NoScratch)             \
    KERNEL(partition_groups, NoScratch)          \
    KERNEL(gather_groups, NoScratch)             \
    KERNEL(order_groups, NoScratch)              \
    KERNEL(bound_leaves, NoScratch)              \
    KERNEL(bound_tree, NoScratch)                \
    KERNEL(find_candidates, CandidateScratch)    \
    KERNEL(find_hub_candidates, NoScratch)       \
    KERNEL(measure_candidates, NoScratch)        \
    KERNEL(bid, NoScratch)                       \
    KERNEL(measure_edges, NoScratch)             \
    KERNEL(plant_tree, NoScratch)                \
    KERNEL(offer_edges, NoScratch)               \
    KERNEL(label_leaves, NoScratch)              \
    KERNEL(label_tree, NoScratch)                \
    KERNEL(limit_components, NoScratch)          \
    KERNEL(find_cheapest_edges, CheapestScratch) \
    KERNEL(hook_components, NoScratch)           \
    KERNEL(merge_components, NoScratch)          \
    KERNEL(find_relative_neighbours, NoScratch)  \
    KERNEL(scan_rows, NoScratch)                 \
    KERNEL(choose_alpha_nearest, NoScratch)      \
    KERNEL(construct, ConstructScratch)          \
    KERNEL(improve, ImproveScratch)              \
    KERNEL(measure, NoScratch)                   \
    KERNEL(lay_trails, NoScratch)                \
    KERNEL(wear_trails, NoScratch)               \
    KERNEL(adopt, NoScratch)                     \
    KERNEL(reinforce, NoScratch)                 \
    KERNEL(deposit, NoScratch)                   \
    KERNEL(evaporate, NoScratch)                 \
    KERNEL(reinforce_ranked, NoScratch)          \
    KERNEL(link_tour, NoScratch)                 \
    KERNEL(build_region, NoScratch)              \
    KERNEL(improve_region, SearchScratch)        \
    KERNEL(link_region, NoScratch)               \
    KERNEL(join_regions, NoScratch)              \
    KERNEL(count_edges, NoScratch)               \
    KERNEL(mend, PerturbScratch)                 \
    KERNEL(crossover, CrossoverScratch)          \
    KERNEL(perturb, PerturbScratch)              \
    KERNEL(tabulate, NoScratch)                  \
    KERNEL(ascend, AscentScratch)                \
    KERNEL(iterate_search, IteratedScratch)      \
    KERNEL(relink_tours, NoScratch)              \
    KERNEL(keep_best, NoScratch)                 \
    KERNEL(find_conflicts, NoScratch)            \
    KERNEL(combine, CombineScratch)              \
    KERNEL(commit, NoScratch)                    \
    KERNEL(walk_sublists, NoScratch)             \
    KERNEL(rank_sublists, NoScratch)             \
    KERNEL(write_positions, NoScratch)           \
    KERNEL(write_order, NoScratch)
