// Iterated local search on a small problem. It kicks a copy of the tour with a few double bridges, repairs it by 3-opt
// moves from its new edges, and goes on from the result unless that is much longer.
// Reads the graph and the pheromone. Writes the shortest tour that it met over the order, position and length;
// `relink_tours` (link_tours.cuh) then updates the links and the pheromone.
// Each team takes one tour, and its lanes share the search for each move.
#pragma once
#include "common/daemon.cuh"
#include "common/random.cuh"
#include "hybrid/population.cuh"
#include "preprocess/distance_table.cuh"

constexpr int NEW_EDGES = 128;  // the most new edges that can wait for a search; more are dropped
// The candidates per city that a repair tries. A warp weighs them four at a time, and from 6 to 10 gave equal lengths.
constexpr int REPAIR_BREADTH = 8;

struct IteratedScratch {
    u16 moved[3 * (LONGEST_SEGMENT + 1)];
    u16 waiting[NEW_EDGES][2];
};

struct IteratedSearch {
    const State& state;
    const Graph& graph;
    IteratedScratch& scratch;
    ArrayTour trial, kept;
    Random random;
    i64 spread, doubt_per_tour;
    u32 searched = 0, listed = 0;

    DEVICE IteratedSearch(const State& state, const Graph& graph, IteratedScratch& scratch, int tour)
        : state(state),
          graph(graph),
          scratch(scratch),
          trial(state, tour),
          kept(trial),
          random(state, PERTURBING, tour),
          spread(typical_spread(graph)),
          doubt_per_tour(state.population.alpha > 0 ? spread / state.tours.count : 0) {
        int cities = graph.cities, *arrays = state.batch.trials + i64(tour) * TRIAL_ARRAYS * cities;
        trial.order = arrays, trial.position = arrays + cities;
        kept.order = arrays + 2 * cities, kept.position = arrays + 3 * cities;
    }

    DEVICE static void copy(ArrayTour from, ArrayTour to) {
        sync();
        for (int i = lane(); i < from.cities; i += LANES)
            to.order[i] = from.order[i], to.position[i] = from.position[i];
        sync();
    }

    DEVICE static bool has_edge(const ArrayTour& tour, int a, int b) {
        int apart = greater(tour.position[a], tour.position[b]) - lesser(tour.position[a], tour.position[b]);
        return (apart == 1) | (apart == tour.cities - 1);
    }

    // The kept tour is a local optimum, so its edges need no search.
    DEVICE void list_if_new(int a, int b) {
        if (listed - searched == NEW_EDGES) return;
        if (lane() == 0)
            scratch.waiting[listed % NEW_EDGES][0] = u16(a), scratch.waiting[listed % NEW_EDGES][1] = u16(b);
        listed += !has_edge(kept, a, b);
    }

    // For a position below three times the number of cities.
    DEVICE int city_at(int at) const { return trial.order[trial.wrap(at < trial.cities ? at : at - trial.cities)]; }

    // Draws a few of the `choices` cuts from `first` on, and returns the one whose edge is longest and has least
    // pheromone. If a drawn edge is fixed, the next edge stands in for it.
    DEVICE int doubtful_cut(int first, int choices) {
        i64 most = -ENDLESS;
        int chosen = 0, chosen_draw = 0;
        for (int draw = lane(); draw < CUT_DRAWS; draw += LANES) {
            int cut = first + scaled_below(random.at(random.drawn + draw), choices);
            cut += is_fixed(graph, city_at(cut - 1), city_at(cut));
            int a = city_at(cut - 1), b = city_at(cut);
            i64 doubt = distance(graph, a, b) - *usage_of(state, a, b) * doubt_per_tour;
            chosen = doubt > most ? cut : chosen, chosen_draw = draw, most = greater(most, doubt);
        }
        random.drawn += CUT_DRAWS;
        return broadcast(chosen, cheapest_lane(-most, chosen_draw));
    }

    // Cuts out three segments in a row and puts them back in the opposite order. Returns the lengthening.
    DEVICE i64 double_bridge() {
        int cuts[4], before[4], after[4], cities = trial.cities;
        int longest = greater(lesser(LONGEST_SEGMENT, (cities - 1) / 3 - (graph.partner != nullptr)), 1);
        UNROLLED
        for (int i = 0; i < 4; i++) cuts[i] = i ? doubtful_cut(cuts[i - 1] + 1, longest) : doubtful_cut(0, cities);
        if (cuts[3] - cuts[0] >= cities) return 0;
        UNROLLED
        for (int i = 0; i < 4; i++) before[i] = city_at(cuts[i] - 1), after[i] = city_at(cuts[i]);
        i64 lengthening = 0;
        UNROLLED
        for (int i = 0; i < 4; i++) {
            lengthening += distance(graph, before[i], after[i ^ 2]) - distance(graph, before[i], after[i]);
            list_if_new(before[i], after[i ^ 2]);
        }
        for (int at = cuts[0] + lane(); at < cuts[3]; at += LANES)
            scratch.moved[at - cuts[0]] = u16(trial.order[trial.wrap(at)]);
        sync();
        UNROLLED
        for (int i = 0; i < 3; i++)
            for (int at = cuts[i] + lane(); at < cuts[i + 1]; at += LANES) {
                int city = scratch.moved[at - cuts[0]], to = trial.wrap(at - cuts[i + 1] + cuts[3] - cuts[i] + cuts[0]);
                trial.order[to] = city, trial.position[city] = to;
            }
        sync();
        return lengthening;
    }

    // Local search from the new edges. Returns how much longer the tour still is than before the kick. It stops if that
    // is zero, since the kick has then most likely been undone.
    DEVICE i64 repair(i64 lengthening) {
        for (; lengthening && searched != listed; searched++) {
            sync();
            int a = scratch.waiting[searched % NEW_EDGES][0], b = scratch.waiting[searched % NEW_EDGES][1];
            if (!has_edge(trial, a, b)) continue;
            ROLLED
            for (int side = 0; side < 2; side++) {
                int t1 = side ? b : a, t2 = side ? a : b;
                Move move = find_move(graph, trial, t1, t2, distance(graph, a, b), REPAIR_BREADTH, state.exchanges,
                                      NothingBarred{});
                if (!move.improves) continue;
                make_move(trial, t1, t2, move);
                lengthening -= move.gain;
                list_if_new(t2, move.t3), list_if_new(move.t6, t1);
                if (move.shape != TWO_OPT) list_if_new(move.t4, move.t5);
                break;
            }
        }
        searched = listed;
        sync();
        return lengthening;
    }

    // Leaves the shortest tour in `best`, and returns its gain.
    DEVICE i64 run(const ArrayTour& best) {
        copy(best, kept), copy(best, trial);
        u32 tolerance = u32(lesser(TOLERANCE * float(spread), 2e9f));
        i64 excess = 0, least = 0;  // over the first tour's length
        for (int kick = 0; kick < state.batch.kicks; kick++) {
            i64 lengthening = 0;
            for (int bridges = 1 + random.below(state.batch.bridges); bridges; bridges--)
                lengthening += double_bridge();
            lengthening = repair(lengthening);
            bool keeps = lengthening <= scaled_below(random.next(), tolerance);
            keeps ? copy(trial, kept) : copy(kept, trial);
            excess += keeps ? lengthening : 0;
            if (excess < least) copy(kept, best), least = excess;
        }
        return -least;
    }
};

DEVICE void iterate_search(const State& state, IteratedScratch& scratch, int index) {
    const Graph& graph = state.graph;
    ArrayTour tour(state, index);
    // With the other fields known, the compiler drops the tests for them from every look-up of a length.
    Graph plain = {};
    plain.cities = graph.cities, plain.metric = MATRIX, plain.hub = -1;
    plain.matrix = graph.matrix, plain.near = graph.near, plain.near_length = graph.near_length;
    i64 gain = state.batch.coarse && graph.metric == MATRIX ? IteratedSearch(state, plain, scratch, index).run(tour)
                                                            : IteratedSearch(state, graph, scratch, index).run(tour);
    if (lane() == 0 && gain) state.tours.length[index] -= gain, state.commits.edited[index] = state.round;
}
