// Sets up a small problem from its table of all distances, without the host. One team takes a problem.
// A relaxation gives each city a penalty, which is added to its edges. That ranks tours as before, but good tours use
// more of each city's cheapest edges. If the relaxation or a short branch and bound finds a tour, that tour is a
// shortest one, to the precision of the coarse table, and the problem needs no search.
// Reads the points or the matrix. Writes that tour, or else the matrix, the candidates and the bound.
#pragma once
#include "preprocess/hungarian.cuh"
#include "preprocess/one_trees.cuh"

// The budgets of branch and bound. A symmetric problem may take this many steps of Prim's algorithm, or n² per 1-tree,
// which solves 99.8% of uniform problems at 20 cities and 90% at 30. At 50, too few were solved to repay any budget.
constexpr int MOST_TREE_STEPS = 1000000, MOST_BRANCHING_CITIES = 40;
// Random asymmetric matrices of 100 cities need a tenth of this. It adds 5 to 20% to a problem that it does not solve.
constexpr int MOST_SCANS_PER_ROW = 1000;

// A kernel, a team for each problem of points.
DEVICE void tabulate(const State& state, NoScratch&, int) {
    const Graph& graph = state.graph;
    i64* lengths = const_cast<i64*>(graph.matrix);
    for (int a = 1; a < graph.cities; a++)
        for (int b = lane(); b < a; b += LANES)
            lengths[a * graph.cities + b] = lengths[b * graph.cities + a] = distance(graph, a, b);
}

template <class Relaxation> DEVICE void relax(Relaxation relaxation, int budget, const Batch& batch) {
    int* order = batch.tree_tour;
    relaxation.solve_root();
    if (!relaxation.table.saturated) {
        if (relaxation.is_tour())
            relaxation.write_tour(order);
        else if (budget)
            branch_and_bound(relaxation, budget, order);
    }
    sync();
    if (!order[1]) relaxation.apply(batch);
}

// A kernel, a team for each problem.
DEVICE void ascend(const State& state, AscentScratch& scratch, int) {
    CoarseTable table(state, scratch);
    table.rescale(state.batch.whole);
    if (state.graph.metric == ASYMMETRIC)
        relax(Hungarian{table}, MOST_SCANS_PER_ROW * table.rows, state.batch);
    else
        relax(OneTrees{table}, table.rows <= MOST_BRANCHING_CITIES ? MOST_TREE_STEPS / (table.rows * table.rows) : 0,
              state.batch);
}
