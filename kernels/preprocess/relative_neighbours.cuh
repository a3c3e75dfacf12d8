// What sectors are to points, for a matrix: neighbours that lead out of clusters. A city takes its nearest, then its
// nearest that is no nearer to one already taken, and so on. That is the relative neighbourhood graph's rule, applied
// greedily. In an asymmetric problem only the departures have them.
// Reads the matrix; writes `relatives`. Each team takes LEAF rows, and each lane one row.
#pragma once
#include "preprocess/candidates.cuh"

DEVICE void find_relative_neighbours(const State& state, NoScratch&, int team) {
    const Graph& graph = state.graph;
    int shift = graph.metric == ASYMMETRIC, rows = graph.cities >> shift, hub = graph.hub >> shift;
    for (int own = team * LEAF + lane(); own < lesser((team + 1) * LEAF, rows); own += LANES) {
        int *taken = state.tree.relatives + i64(own << shift | shift) * RELATIVES, count = 0;
        const i64* lengths = graph.matrix + i64(own) * rows;
        auto from_taken = [&](int i) { return i < count ? graph.matrix + i64(taken[i]) * rows : lengths; };
        auto hidden = [&](int other) {
            bool found = other == own || other == hub;
            ROLLED
            for (int i = 0; i < count && !found; i++)
                found = other == taken[i] || from_taken(i)[other] < lengths[other];
            return found;
        };
        // A scan lists the nearest that are not hidden, and the first of those may then hide the others.
        for (bool more = true; more && count < RELATIVES;) {
            const i64 *first = from_taken(0), *second = from_taken(1), *third = from_taken(2);
            Shortlist list;
            i64 below = ENDLESS;
            for (int other = 0; other < rows; other++) {
                // One test, which few pass, is far cheaper than a test for each city taken.
                i64 length = lengths[other], around = lesser(lesser(first[other], second[other]), third[other]);
                if (greater(length - below + 1, length - around) > 0 || hidden(other)) continue;
                list.offer(key_of(double(length), other));
                if (list.last() != NOBODY) below = lengths[list.last() & CITY_BITS];
            }
            ROLLED
            for (int rank = 0; rank < NEAR && count < RELATIVES && list.at(rank) != NOBODY; rank++)
                if (int other = int(list.at(rank) & CITY_BITS); !hidden(other)) taken[count++] = other;
            more = list.last() != NOBODY;
        }
        for (int i = 0; i < RELATIVES; i++) taken[i] = i < count ? taken[i] << shift : -1;
    }
}
