// Candidates for a matrix by α-nearness (Helsgaun, 2000): α is how much heavier a spanning tree gets if it must hold
// the edge. That is the edge's weight less the heaviest on the tree's path between its ends, which in the dendrogram's
// order is the greatest linkage between them. A negative α shows that the tree is not the cheapest over all edges. With
// no linkages and no penalties, α is just the length.
// Reads the graph, π, the dendrogram and `relatives`; writes `alpha_keys`, `alpha_nearest` and `least_alpha`.
// Each lane takes one row of the matrix, or one city.
#pragma once
#include "preprocess/candidates.cuh"
#include "preprocess/spanning_tree.cuh"

// An edge's key is its α, made positive, then the steps to its far end in the dendrogram's order, and then their
// direction. So of equals the nearest in that order wins, and the cities do not all choose the same few.
struct AlphaKeys {
    const Tree& tree;
    int shift;  // a city's number, shifted right by this, is its row
    int rows, step_bits;

    DEVICE explicit AlphaKeys(const State& state)
        : tree(state.tree),
          shift(state.graph.metric == ASYMMETRIC),
          rows(state.graph.cities >> shift),
          step_bits(highest_bit(rows - 1) + 2) {}

    DEVICE Key key(i64 alpha, int steps, int back) const {
        return Key(alpha + 8 * tree.ceiling) << step_bits | (2 * steps + back);
    }
    DEVICE i64 alpha(Key key) const { return i64(key >> step_bits) - 8 * tree.ceiling; }
    DEVICE int place(int city) const { return tree.dendrogram[rows + (city >> shift)]; }
    DEVICE int far_end(int city, Key key) const {
        int steps = int(key & ((1 << step_bits) - 1)) / 2;
        return tree.dendrogram[place(city) + (key % 2 ? -steps : steps)] << shift | (~city & shift);
    }

    // A city's list holds the complements of its least keys, and 0 where it has no more.
    DEVICE u64& slot(int city, int rank) const { return tree.alpha_keys[i64(rank) * (rows << shift) + city]; }

    // Any lane may offer a key to any city. Each slot keeps the better of two keys and passes the other on, so the list
    // ends the same in whatever order they come.
    DEVICE void offer(int city, Key key) const {
        u64 passed = ~key;
        if (passed <= atomic_read(&slot(city, NEAR - 1))) return;
        ROLLED
        for (int rank = 0; rank < NEAR; rank++) passed = lesser(passed, atomic_max(&slot(city, rank), passed));
    }
};

// An arrival's edges are a column, which would be slow to read. So its list is made by the rows, too.
template <bool DIRECTED> DEVICE void scan_row(const State& state, const AlphaKeys keys, int row) {
    const Tree& tree = state.tree;
    int city = row << DIRECTED | DIRECTED, at = keys.place(city);
    int partner = state.graph.partner ? state.graph.partner[city] : -1;
    const i64* lengths = state.graph.matrix + i64(row) * keys.rows;
    i64 pi = tree.pi[city];
    prefetch(lengths, keys.rows);
    Shortlist nearest(~Key(0));
    for (int back = 0; back < 2; back++) {
        i64 heaviest = -ENDLESS;
        for (int steps = 1; steps <= (back ? at : keys.rows - 1 - at); steps++) {
            int there = back ? at - steps : at + steps, column = tree.dendrogram[there], other = column << DIRECTED;
            heaviest = greater(heaviest, tree.linkage[there + back]);
            Key key = keys.key(cost_of(tree, lengths[column]) + pi + tree.pi[other] - heaviest, steps, back);
            if (key < nearest.last() && other != partner) nearest.offer(key);
            if (DIRECTED) keys.offer(other, key ^ 1);
        }
    }
    UNROLLED
    for (int rank = 0; rank < NEAR; rank++) keys.slot(city, rank) = ~nearest.keys[rank];
}

// A kernel, a team for each LEAF rows. They lie far apart, or a sorted matrix would offer each column ever better keys.
DEVICE void scan_rows(const State& state, NoScratch&, int team) {
    AlphaKeys keys(state);
    int teams = (keys.rows + LEAF - 1) / LEAF;
    for (int row = team + lane() * teams; row < keys.rows; row += LANES * teams)
        keys.shift ? scan_row<true>(state, keys, row) : scan_row<false>(state, keys, row);
}

// A kernel, a team for each block of cities. The α-nearest come first, then the relative neighbours if there are any,
// and then the next by α.
DEVICE void choose_alpha_nearest(const State& state, NoScratch&, int block) {
    const Tree& tree = state.tree;
    AlphaKeys keys(state);
    each_in_block(state.graph, block, [&](int city) {
        auto by_alpha = [&](int rank) {
            return keys.slot(city, rank) ? keys.far_end(city, ~keys.slot(city, rank)) : -1;
        };
        i64 least = keys.alpha(~keys.slot(city, by_alpha(0) == tree.special));
        tree.least_alpha[city] = city == tree.special ? 0 : lesser(least, 0LL);
        FirstCities selection;
        ROLLED
        for (int i = 0; i < NEAR + RELATIVES; i++) {
            int relative = i - ALWAYS_ALPHA_NEAREST;
            int other = relative < 0            ? by_alpha(i)
                        : relative >= RELATIVES ? by_alpha(i - RELATIVES)
                        : tree.relatives        ? tree.relatives[i64(city) * RELATIVES + relative]
                                                : -1;
            if (!is_fixed(state.graph, city, other)) selection.add(other);
        }
        ROLLED
        for (int rank = 0; rank < NEAR; rank++)
            tree.alpha_nearest[i64(city) * NEAR + rank] =
                int(selection.list.at(lesser(rank, selection.count - 1)) & CITY_BITS);
    });
}
