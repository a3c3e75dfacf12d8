// Depth-first branch and bound on a coarse table. Where it ends within its budget, it finds a shortest tour several
// times sooner than a population would agree on one. Each branch takes an edge of the relaxation's solution, and first
// forbids it and then requires it.
// Reads and writes the coarse table, and leaves it as it was. Writes the tour. The whole team follows one branch.
//
// A relaxation has:
// - `table`, whose first SAVED_ROWS work rows, with `carried`, hold all that must be restored on backtracking
// - `effort`, the work that it has done, and `bound`, below which no tour of the branch lies
// - `FIRST_MARGIN`, as a share of the table's typical spread: see `branch_and_bound`
// - `forbid(edge)` and `require(edge)`, and `solve(limit)`, which may give up once the bound reaches the limit
// - `is_tour()` and `write_tour(order)`
// - `branching_edge()`, from a part of the solution that no tour has; none if all of that part is required
#pragma once
#include "preprocess/coarse_table.cuh"

struct TableEdge {
    int from = -1, to = -1;
};

// Searches for tours below the limit, which each one that is found lowers. Returns false if it had to give up.
template <class Relaxation> DEVICE bool search_below(Relaxation& relaxation, i64& limit, int budget, int* order) {
    CoarseTable& table = relaxation.table;
    AscentScratch& scratch = table.scratch;
    for (int level = 1;; relaxation.solve(limit)) {
        if (relaxation.effort > budget || level == MOST_LEVELS || table.changes + 2 > MOST_CHANGES) return false;
        if (relaxation.bound < limit && relaxation.is_tour()) relaxation.write_tour(order), limit = relaxation.bound;
        TableEdge edge = relaxation.bound < limit ? relaxation.branching_edge() : TableEdge{};
        if (edge.from >= 0) {
            table.copy_saved_rows(level, false);
            if (lane() == 0) {
                scratch.from[level] = edge.from, scratch.to[level] = edge.to;
                scratch.changes[level] = table.changes, scratch.saved_length[level] = relaxation.carried;
            }
            relaxation.forbid(edge), level++;
        } else {
            if (--level == 0) return true;
            table.copy_saved_rows(level, true);
            table.undo_to(scratch.changes[level]), relaxation.carried = scratch.saved_length[level];
            relaxation.require({scratch.from[level], scratch.to[level]});
        }
    }
}

// Writes a shortest tour, or leaves `order[1]` zero. The relaxation must be solved, and its bound and saved rows end as
// they were. With no tour to compare with, a search could lose itself in a poor branch. So it is first limited to tours
// just above the bound, and is repeated with twice the margin until it finds one.
template <class Relaxation> DEVICE void branch_and_bound(Relaxation& relaxation, int budget, int* order) {
    CoarseTable& table = relaxation.table;
    const i64 root = relaxation.bound, carried = relaxation.carried;
    table.copy_saved_rows(0, false);
    for (i64 margin = 1 + i64(Relaxation::FIRST_MARGIN * float(table.spread));; margin *= 2) {
        i64 limit = root + margin;
        relaxation.solve(limit);
        bool ended = margin < DEAREST && search_below(relaxation, limit, budget, order);
        table.undo_to(0), table.copy_saved_rows(0, true), relaxation.carried = carried, relaxation.bound = root;
        if (!ended && lane() == 0) order[1] = 0;
        if (!ended || limit < root + margin) return;
    }
}
