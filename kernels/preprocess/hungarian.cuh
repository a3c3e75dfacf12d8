// The relaxation of a small asymmetric problem: the cheapest assignment of a successor to each city, by the Hungarian
// method with shortest augmenting paths. A row is a city to leave, and a column is a city to enter. An assignment that
// is one cycle is an optimal tour. Forbidding an edge costs one more path (Bellmore and Malone; Carpaneto and Toth).
// Reads the coarse table, and writes its work rows. One team takes a problem, and each lane has its own columns.
#pragma once
#include "preprocess/branch_and_bound.cuh"

struct Hungarian {
    static constexpr float FIRST_MARGIN = 0.05f;
    static constexpr int FORBIDDEN = 1 << 28, FARTHEST = 2 * DEAREST + 1;
    static constexpr int FREE = -1, REQUIRED = TABLE_CITIES;  // no owner; and a flag beside the owner's number
    CoarseTable& table;
    int rows = table.rows, stride = table.stride;
    // By column: its dual variable, negated, and the row that owns it. Each row owns its cheapest, prices included.
    int *prices = table.work_row(0), *owner = table.work_row(1);
    int* marks = table.work_row(2);  // the cities whose cycle has been walked
    // In Dijkstra's algorithm: the shortest path so far, as its length and then the column before; and the column's own
    // number, or all ones once that path is final.
    u32 *paths = reinterpret_cast<u32*>(table.work_row(3)), *tags = reinterpret_cast<u32*>(table.work_row(4));
    i64 bound = 0;
    i64 carried = 0;  // the sum of the dual variables, which is the assignment's length once no column is free
    int effort = 0;   // in scans of a row
    int waiting = -1, waiting_dual = 0;  // a row that has lost its column

    DEVICE int priced(int row, int column) const { return table.coarse[row * stride + column] + prices[column]; }

    // Gives the row a column, by the shortest path of exchanges that ends at a free one. Returns its length, or `most`
    // if there is none shorter. `dual` is at most the row's cheapest priced length.
    DEVICE int augment(int row, int dual, int most) {
        u32* __restrict__ path = paths, * __restrict__ tag = tags;
        int* __restrict__ price = prices;
        sync();
        for (int column = lane(); column < stride; column += LANES)
            path[column] = ~0u, tag[column] = column < rows && owner[column] < REQUIRED ? column : ~0u;
        int reached = TABLE_CITY_BITS, distance = 0;  // no column has this number, so it marks the start
        for (int from = row, base = -dual;; effort++) {
            const int* lengths = table.coarse + from * stride;
            u32 least = ~0u;
            for (int column = lane(); column < stride; column += LANES) {
                u32 own = tag[column] | -u32(column == reached);
                u32 way = u32(lesser(lengths[column] + price[column] + base, FARTHEST)) * TABLE_CITIES + reached;
                u32 shortest = lesser(path[column], way | -u32(own == ~0u));
                path[column] = shortest, tag[column] = own, least = lesser(least, (shortest & ~TABLE_CITY_BITS) | own);
            }
            least = team_min(least), reached = least & TABLE_CITY_BITS, distance = least / TABLE_CITIES;
            if (distance >= most) return most;
            if ((from = owner[reached]) == FREE) break;
            base = distance - table.coarse[from * stride + reached] - price[reached];
        }
        sync();
        for (int column = lane(); column < rows; column += LANES)
            if (tag[column] == ~0u && owner[column] < REQUIRED)
                price[column] += distance - int(path[column] / TABLE_CITIES);
        sync();
        for (int before; lane() == 0 && reached != TABLE_CITY_BITS; reached = before) {
            before = path[reached] & TABLE_CITY_BITS;
            owner[reached] = before == TABLE_CITY_BITS ? row : owner[before];
        }
        sync();
        return distance;
    }

    DEVICE void solve_root() {
        for (int row = lane(); row < rows; row += LANES)
            table.coarse[row * stride + row] = FORBIDDEN, owner[row] = FREE;
        for (int row = 0; row < rows; row++) carried += augment(row, 0, FARTHEST);
        bound = carried, effort = 0;
    }

    DEVICE void solve(i64 limit) {
        if (waiting >= 0) carried += augment(waiting, waiting_dual, int(lesser<i64>(limit - carried, FARTHEST)));
        bound = carried, waiting = -1, effort += 2;
    }

    DEVICE void forbid(TableEdge edge) {
        waiting = edge.from, waiting_dual = priced(edge.from, edge.to);
        table.change(edge.from, edge.to, FORBIDDEN);
        if (lane() == 0) owner[edge.to] = FREE;
    }

    DEVICE void require(TableEdge edge) {
        if (lane() == 0) owner[edge.to] |= REQUIRED;
        sync();
    }

    DEVICE int predecessor(int city) const { return owner[city] & TABLE_CITY_BITS; }

    DEVICE bool is_tour() const {
        int cities = 1;
        for (int city = predecessor(0); city; city = predecessor(city)) cities++;
        return cities == rows;
    }

    // Each city is an arrival and then a departure.
    DEVICE void write_tour(int* order) const {
        for (int at = rows - 1, city = 0; lane() == 0 && at >= 0; at--)
            city = at ? predecessor(city) : 0, order[2 * at] = 2 * city, order[2 * at + 1] = 2 * city + 1;
    }

    // An edge that is not required yet, from the cycle with the fewest such edges.
    DEVICE TableEdge branching_edge() const {
        int fewest = rows, chosen = -1;
        for (int city = lane(); city < rows; city += LANES) marks[city] = 0;
        sync();
        for (int first = 0; lane() == 0 && first < rows; first++) {
            if (marks[first]) continue;
            int count = 0, to = -1;
            for (int city = first; !marks[city]; city = predecessor(city)) {
                marks[city] = 1;
                if (owner[city] < REQUIRED) count++, to = city;
            }
            if (count < fewest) fewest = count, chosen = to;
        }
        chosen = broadcast(chosen, 0);
        return chosen < 0 ? TableEdge{} : TableEdge{predecessor(chosen), chosen};
    }

    // Turns the table into reduced lengths, which are zero on the assignment, and adds a constant. Without one, the
    // population's edge entropy would give the best edges no weight.
    DEVICE void apply(const Batch&) const {
        int* of_row = marks;
        sync();
        for (int column = lane(); column < rows; column += LANES)
            of_row[owner[column]] = -priced(owner[column], column);
        table.penalise(of_row, prices, table.spread / 4);
        table.list_candidates([](int, int) { return false; });
    }
};
