// A small problem's table of all distances, and a coarse copy of it that holds only their leading bits. The relaxations
// (one_trees.cuh and hungarian.cuh) work on the copy, so that a length and a city's number fit one 32-bit word.
// Reads and writes the matrix, the candidates and `Batch::coarse`. One team takes a problem.
#pragma once
#include "preprocess/candidates.cuh"

constexpr int SPREAD_BITS = 20;  // the table is scaled so that `typical_spread` has this many
// In the copy, the typical spread keeps as many bits as leave room for the longest edge, within these limits.
constexpr int FEWEST_COARSE_BITS = 10, MOST_COARSE_BITS = 15;
constexpr int DEAREST_BITS = 21, DEAREST = (1 << DEAREST_BITS) - 1;  // the longest coarse length
constexpr u32 TABLE_CITY_BITS = TABLE_CITIES - 1;

// Rows of work space follow the coarse table's own. distance_tables.py allocates as many.
constexpr int WORK_ROWS = 6;
constexpr int MOST_LEVELS = 24, SAVED_ROWS = 2;  // of branch and bound, and the rows that each level saves

constexpr int MOST_CHANGES = 128;  // to the coarse table, that are yet to be undone

struct AscentScratch {
    int changed_entry[MOST_CHANGES], former_length[MOST_CHANGES];
    // By level of branch and bound: the edge that it forbids, and how things stood before.
    int from[MOST_LEVELS], to[MOST_LEVELS], changes[MOST_LEVELS];
    i64 saved_length[MOST_LEVELS];
};

// How much longer a city's last candidate edge is than its first, as a geometric mean over the cities. It is the scale
// of the choices that a search makes, whatever constant the lengths share and however far apart the clusters are.
DEVICE i64 typical_spread(const Graph& graph) {
    i64 logarithms = 0;
    int counted = 0;
    for (int city = lane(); city < graph.cities; city += LANES)
        if (i64 spread = candidate_length(graph, city, NEAR - 1) - candidate_length(graph, city, 0); spread > 0)
            logarithms += same_bits<u32>(float(spread)), counted++;  // a float's bits are nearly its logarithm
    logarithms = team_sum(logarithms), counted = team_sum(counted);
    return counted ? i64(same_bits<float>(u32(logarithms / counted))) : 1;
}

DEVICE int bits_of(i64 number) { return int(same_bits<u32>(float(number)) >> 23) - 126; }

struct CoarseTable {
    const Graph& graph;
    AscentScratch& scratch;
    int rows, stride;  // a coarse row is a whole number of vectors
    i64* lengths;
    int* coarse;
    int coarser = 0;         // the bits that a coarse length drops
    int spread = 0;          // the typical spread of the coarse lengths
    bool saturated = false;  // whether some were cut down to DEAREST
    int changes = 0;

    DEVICE CoarseTable(const State& state, AscentScratch& scratch)
        : graph(state.graph),
          scratch(scratch),
          rows(graph.cities >> (graph.metric == ASYMMETRIC)),
          stride((rows + 7) / 8 * 8),
          lengths(const_cast<i64*>(graph.matrix)),
          coarse(state.batch.coarse) {}

    DEVICE int* work_row(int index) const { return coarse + (rows + index) * stride; }

    // Lists each city's cheapest edges. Those for which `comes_first(city, other)` holds are always among them.
    template <class Test> DEVICE void list_candidates(Test comes_first) const {
        sync();
        const int sides = graph.metric == ASYMMETRIC;  // 1 if each row is two cities, an arrival and a departure
        for (int city = lane(); city < graph.cities; city += LANES) {
            // An arrival's edges are a column, and lead to departures. In a symmetric table the lanes read columns too,
            // since their loads then fall in one cache line.
            const int own = city >> sides, arrives = ~city & sides;
            const bool by_column = sides ? arrives : LANES > 1;
            const i64* first = lengths + (by_column ? own : own * rows);
            Shortlist list;
            ROLLED
            for (int i = 0; i < rows; i++) {
                int other = (i << sides) + arrives;
                i64 length = first[by_column ? i * rows : i];
                Key key = key_of(comes_first(city, other) ? 0 : double(greater(length, 0LL) + 1), other);
                if (key < list.last() && i != own) list.offer(key);
            }
            store_candidates(graph, city, list);
        }
        sync();
    }

    // Subtracts from each row, or from each column, its least length. That shortens all tours alike, and leaves more
    // digits for the differences that matter. It suits only an asymmetric table.
    DEVICE void reduce(bool columns) const {
        for (int line = lane(); line < rows; line += LANES) {
            i64 *first = lengths + (columns ? line : line * rows), least = ENDLESS;
            const int step = columns ? rows : 1;
            for (int i = 0; i < rows; i++) least = lesser(least, i == line ? ENDLESS : first[i * step]);
            for (int i = 0; i < rows; i++) first[i * step] -= i == line ? 0 : least;
        }
        sync();
    }

    // Scales the table by a power of two, which loses no digit of whole-number distances, and makes the coarse copy.
    DEVICE void rescale(bool whole) {
        if (graph.metric == ASYMMETRIC) reduce(false), reduce(true);
        list_candidates([](int, int) { return false; });
        i64 typical = typical_spread(graph), longest = 1;
        for (int i = lane(); i < rows * rows; i += LANES) longest = greater(longest, lengths[i]);
        int bits = bits_of(typical), range = int(team_max(bits_of(longest))) - bits;
        int up = whole ? lesser(greater(SPREAD_BITS - bits, 0), SPARE_BITS) : 0;
        int down = whole ? 0 : greater(bits - SPREAD_BITS, 0);
        int kept = lesser(greater(DEAREST_BITS - range, FEWEST_COARSE_BITS), MOST_COARSE_BITS);
        coarser = greater(bits + up - down - kept, 0), saturated = kept + range > DEAREST_BITS;
        spread = int(typical << up >> down >> coarser);
        sync();
        for (int a = 0; a < rows; a++)
            for (int b = lane(); b < rows; b += LANES) {
                i64 length = lengths[a * rows + b] << up >> down;
                lengths[a * rows + b] = length, coarse[a * stride + b] = int(lesser<i64>(length >> coarser, DEAREST));
            }
        sync();
    }

    // Adds `of_row[a] + of_column[b] + constant`, in coarse units, to the length from each a to each b. That changes
    // all tours by the same amount.
    DEVICE void penalise(const int* of_row, const int* of_column, int constant) const {
        sync();
        for (int a = 0; a < rows; a++)
            for (int b = lane(); b < rows; b += LANES)
                lengths[a * rows + b] += (of_row[a] + of_column[b] + constant) * i64(a != b) * (1LL << coarser);
    }

    // Changes a coarse length until `undo_to` takes it back.
    DEVICE void change(int a, int b, int length) {
        sync();
        if (lane() == 0) {
            int entry = scratch.changed_entry[changes] = a * stride + b;
            scratch.former_length[changes] = coarse[entry], coarse[entry] = length;
        }
        changes++;
        sync();
    }

    DEVICE void undo_to(int earlier) {
        sync();
        for (; changes > earlier; changes--)
            if (lane() == 0) coarse[scratch.changed_entry[changes - 1]] = scratch.former_length[changes - 1];
        sync();
    }

    // Copies the first SAVED_ROWS work rows to a level's place, or back from there.
    DEVICE void copy_saved_rows(int level, bool back) const {
        int *now = work_row(0), *saved = work_row(WORK_ROWS + level * SAVED_ROWS);
        int *from = back ? saved : now, *to = back ? now : saved;
        sync();
        for (int i = lane(); i < SAVED_ROWS * stride; i += LANES) to[i] = from[i];
        sync();
    }
};
