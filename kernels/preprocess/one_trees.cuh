// The relaxation of a small symmetric problem: subgradient ascent on 1-trees (Held and Karp). It finds a penalty π for
// each city, such that the cheapest 1-tree under d(a, b) + π(a) + π(b) is nearly a tour. One that is a tour is optimal.
// Reads the coarse table, and writes its work rows. One team takes a problem, and each lane has its own cities.
#pragma once
#include "preprocess/branch_and_bound.cuh"

// Steps start at this share of the typical spread, and end at a twentieth of that. First steps from 0.12 to 0.25 did
// alike, and 100 steps gave no shorter tours than 40.
constexpr int ASCENT_STEPS = 48;
constexpr float FIRST_STEP = 0.18f, STEP_DECAY = 0.94f;
// The same after each branching. From 5 to 16 steps, and first steps up to 0.2, did alike.
constexpr int BRANCH_STEPS = 10;
constexpr float FIRST_BRANCH_STEP = 0.05f, BRANCH_STEP_DECAY = 0.85f;

struct OneTrees {
    static constexpr float FIRST_MARGIN = 0.2f;  // 0.05 did alike, and 0.6 took a third longer
    // A required edge has the length REQUIRED. With penalties, and with LIFT added, every length is from 0 to 2^22.
    static constexpr int MOST_PI = DEAREST / 8, REQUIRED = -DEAREST / 4, LIFT = DEAREST / 2;
    static constexpr int FEW = 4;  // cities per lane
    CoarseTable& table;
    int cities = table.rows, stride = table.stride;
    int *pi = table.work_row(0), *last_excess = table.work_row(1), *degree = table.work_row(2);
    int* parent = table.work_row(5);  // city 1 is the root. City 0 has its cheapest edge here, and city 1 the other
    i64 bound = 0;
    i64 carried = 0;  // by which the required edges are longer than the table says
    int effort = 0;   // in 1-trees

    // Finds a minimum spanning tree of all cities but 0, by Prim's algorithm, and returns the sum of its costs. If
    // a lane has FEW cities, it keeps their state in registers, and may read past the end of a row.
    template <bool HELD> DEVICE u32 grow_tree() const {
        // By city: the cheapest edge into the tree, as its cost and then its far end; the city's own number, or all
        // ones once it is in the tree; and its penalty.
        int held[3][FEW];
        u32* __restrict__ link = reinterpret_cast<u32*>(HELD ? held[0] : table.work_row(3) + lane());
        u32* __restrict__ tag = reinterpret_cast<u32*>(HELD ? held[1] : table.work_row(4) + lane());
        const int* penalty = HELD ? held[2] : pi + lane();
        const int apart = HELD ? 1 : LANES, count = HELD ? FEW : (stride - lane() + LANES - 1) / LANES;
        for (int i = 0, city = lane(); i < count; i++, city += LANES) {
            link[i * apart] = ~0u, tag[i * apart] = city && city < cities ? city : ~0u;
            if (HELD) held[2][i] = city < cities ? pi[city] : 0;
        }
        u32 total = 0;
        for (int joined = 1, left = cities - 2; left; left--) {
            const int* row = table.coarse + joined * stride + lane();
            const u32 base = u32(pi[joined] + LIFT) * TABLE_CITIES + joined;
            u32 least = ~0u;
            for (int i = 0; i < count; i++) {
                u32 own = tag[i * apart] | -u32(tag[i * apart] == u32(joined)), in_tree = u32(int(own) >> 31);
                u32 edge = (u32(row[i * LANES]) + penalty[i * apart]) * TABLE_CITIES + base;
                u32 cheapest = lesser(link[i * apart], edge | in_tree);
                link[i * apart] = cheapest, tag[i * apart] = own;
                least = lesser(least, (cheapest & ~TABLE_CITY_BITS) | own);
            }
            least = team_min(least), joined = least & TABLE_CITY_BITS, total += least / TABLE_CITIES;
        }
        for (int i = 0, city = lane(); i < count; i++, city += LANES) {
            if (city < 2 || city >= cities) continue;
            int* at_parent = degree + (parent[city] = link[i * apart] & TABLE_CITY_BITS);
            LANES == 1 ? void(++*at_parent) : atomic_add(at_parent, 1);
        }
        return total;
    }

    // Finds the cheapest 1-tree: that tree and the two cheapest edges of city 0. Returns the lower bound that it gives.
    DEVICE i64 span() {
        int penalties = 0;
        sync();
        for (int city = lane(); city < cities; city += LANES)
            degree[city] = 1 - (city == 1) + (city == 0), penalties += pi[city];
        sync();
        u32 total = LANES > 1 && cities <= FEW * LANES ? grow_tree<true>() : grow_tree<false>();
        u32 first = ~0u, second = ~0u;
        for (int city = 1 + lane(); city < cities; city += LANES) {
            u32 edge = u32(table.coarse[city] + pi[city] + pi[0] + LIFT) * TABLE_CITIES + city;
            second = lesser(second, greater(first, edge)), first = lesser(first, edge);
        }
        u32 cheapest = team_min(first), next = team_min(first == cheapest ? second : first);
        sync();
        if (lane() == 0) degree[parent[0] = cheapest & TABLE_CITY_BITS]++, degree[parent[1] = next & TABLE_CITY_BITS]++;
        sync();
        effort++, total += cheapest / TABLE_CITIES + next / TABLE_CITIES;
        return carried + total - i64(cities) * LIFT - 2 * i64(team_sum(penalties));
    }

    // The tree has one edge per city: from `near_end(city)` to `parent[city]`.
    DEVICE static int near_end(int city) { return city == 1 ? 0 : city; }

    DEVICE bool has_edge(int a, int b) const { return ((parent[a] == b) & (a != 1)) | ((parent[b] == a) & (b != 1)); }

    DEVICE bool is_tour() const {
        return first_of(cities, [&](int city) { return degree[city] != 2; }) < 0;
    }

    // Walks the 1-tree from city 0. Each city holds the exclusive or of its two neighbours.
    DEVICE void write_tour(int* order) const {
        if (lane() != 0) return;
        int* neighbours = table.work_row(4);
        for (int city = 0; city < cities; city++) neighbours[city] = 0;
        for (int city = 0; city < cities; city++)
            neighbours[near_end(city)] ^= parent[city], neighbours[parent[city]] ^= near_end(city);
        order[1] = parent[1];
        for (int at = 2; at < cities; at++) order[at] = neighbours[order[at - 1]] ^ order[at - 2];
    }

    // Each step raises π where the tree has more than two edges, and lowers it at leaves. The step before keeps a share
    // of the direction (Volgenant and Jonker), which damps zigzags.
    DEVICE void ascend(int steps, float first_step, float decay, i64 limit) {
        bound = -ENDLESS;
        for (float size = first_step * float(table.spread);; size *= decay) {
            bound = greater(bound, span());
            if (!--steps || bound >= limit || is_tour()) return;
            for (int city = lane(); city < cities; city += LANES) {
                int excess = lesser(degree[city] - 2, 4);
                int moved = pi[city] + int(size * 0.1f * float(7 * excess + 3 * last_excess[city]));
                pi[city] = greater(lesser(moved, MOST_PI), -MOST_PI), last_excess[city] = excess;
            }
        }
    }

    DEVICE void solve_root() { ascend(ASCENT_STEPS, FIRST_STEP, STEP_DECAY, ENDLESS); }
    DEVICE void solve(i64 limit) { ascend(BRANCH_STEPS, FIRST_BRANCH_STEP, BRANCH_STEP_DECAY, limit); }

    DEVICE int length(int a, int b) const { return table.coarse[a * stride + b]; }
    DEVICE void set_length(TableEdge edge, int length) {
        table.change(edge.from, edge.to, length), table.change(edge.to, edge.from, length);
    }
    DEVICE void forbid(TableEdge edge) { set_length(edge, DEAREST); }
    DEVICE void require(TableEdge edge) {
        carried += length(edge.from, edge.to) - REQUIRED;
        set_length(edge, REQUIRED);
    }

    // The cheapest edge that is not required yet, at a city with more than two.
    DEVICE TableEdge branching_edge() const {
        int city = first_of(cities, [&](int each) { return degree[each] > 2; });
        u32 best = ~0u;
        for (int each = lane(); each < cities; each += LANES) {
            int a = near_end(each), b = parent[each], other = a + b - city;
            if ((a == city || b == city) && length(a, b) != REQUIRED)
                best = lesser(best, u32(length(a, b) + pi[other] + LIFT) * TABLE_CITIES + other);
        }
        best = team_min(best);
        return best == ~0u ? TableEdge{} : TableEdge{city, int(best & TABLE_CITY_BITS)};
    }

    // Adds the penalties to the table, with a constant that leaves no length negative. The tree's edges become
    // candidates, since they lead out of clusters. No tour exists yet, so `best_length` takes the lower bound
    // as it stands in that table, followed by the table's typical spread.
    DEVICE void apply(const Batch& batch) const {
        sync();
        u32 deficit = 0;
        int penalties = 0;
        for (int a = 1; a < cities; a++)
            for (int b = lane(); b < a; b += LANES) deficit = greater<int>(deficit, -(length(a, b) + pi[a] + pi[b]));
        for (int city = lane(); city < cities; city += LANES) penalties += pi[city];
        i64 constant = team_max(deficit), added = 2 * i64(team_sum(penalties)) + cities * constant;
        table.penalise(pi, pi, int(constant));
        table.list_candidates([&](int a, int b) { return has_edge(a, b); });
        i64 spread = typical_spread(table.graph);
        if (lane() == 0) batch.best_length[0] = (bound + added) * (1LL << table.coarser), batch.best_length[1] = spread;
    }
};
