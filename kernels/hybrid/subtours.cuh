// Subtour merging, the last step of edge assembly crossover. The smallest subtour that an edit leaves is joined to
// another by the cheapest 2-exchange over candidate edges, until one tour is left.
// Reads the graph and the tour. Writes further cuts into the edit, in shared memory.
// The lanes of a team first divide the subtour's cities, to list the few candidate edges that are short enough and may
// lead to another subtour. They then divide those edges.
#pragma once
#include "common/edit.cuh"
#include "hybrid/population.cuh"

template <int ROOM> struct MergeScratch {
    static constexpr int ENOUGH = 32;  // listed edges that give every lane one to weigh
    int sizes[ROOM / 2];               // of the subtours, by label; the largest int for one that has been merged
    u32 edges[ENOUGH + LANES * MERGE_BREADTH];  // MERGE_BREADTH × the first city's position + the other's rank
};

template <int ROOM> struct Subtours {
    const State& state;
    const ArrayTour& tour;
    EditOf<ROOM>& edit;
    MergeScratch<ROOM>& scratch;
    int cuts;
    i64 tour_length;
    int searched = 0;            // the cities that `merge` has searched
    int labelled = 0, left = 0;  // the number of subtours at first, and now

    // An edge of the edited tour, seen from one of its cities.
    struct Edge {
        int other;
        int end;  // the edit's end at that city if the edit added the edge, otherwise -1
    };

    struct Exchange {
        i64 cost;
        u32 listed;
        int a, c;  // to be joined, as are the far ends of their edges
        Edge a_edge, c_edge;
    };

    DEVICE int* labels() const { return edit.unsorted; }  // by piece; `arrange` is done with that space
    DEVICE int head_at(int piece) const { return edit.head_at(tour.cities, cuts, piece); }
    DEVICE int size(int piece) const { return edit.size(tour.cities, cuts, piece); }

    // Labels each piece with its subtour. Beyond ROOM / 2 subtours, the edit would have no room to merge them.
    DEVICE void label() {
        edit.arrange(tour, cuts);
        relabel();
    }

    // The same, for an edit whose cuts have not changed since.
    DEVICE void relabel() {
        sync();
        labelled = 0;
        for (int piece = lane(); piece < cuts; piece += LANES) labels()[piece] = -1;
        sync();
        if (lane() == 0)
            for (int first = 0; first < cuts; first++) {
                if (labels()[first] >= 0) continue;
                int cities = 0, side = 2 * first;
                do {
                    labels()[side / 2] = labelled;
                    cities += size(side / 2);
                    side = edit.across(side ^ 1);
                } while (side != 2 * first);
                if (labelled < ROOM / 2) scratch.sizes[labelled] = cities;
                labelled++;
            }
        sync();
        left = labelled = broadcast(labelled, 0);
    }

    DEVICE int smallest() const {
        int best = 0;
        for (int i = lane(); i < lesser(labelled, ROOM / 2); i += LANES)
            best = scratch.sizes[i] < scratch.sizes[best] ? i : best;
        return broadcast(best, cheapest_lane(scratch.sizes[best], best));
    }

    DEVICE Edge edge_from(int piece, int at, int to_tail) const {
        if (at != tour.wrap(to_tail ? edit.cut[piece] - 1 : head_at(piece)))
            return {tour.order[tour.wrap(at + 2 * to_tail - 1)], -1};
        int end = edit.end_of[2 * piece + to_tail];
        return {edit.city[edit.mate[end]], end};
    }

    // The ranks of the city's candidates that lie outside its piece, and are no further than its longer edge plus the
    // budget. Its edges are found among the candidates, which spares measuring them.
    DEVICE u32 promising_ranks(int at, int head, int span, bool at_an_end, int budget) const {
        const Graph& graph = state.graph;
        const int *others = graph.near + i64(tour.order[at]) * NEAR,
                  *lengths = graph.near_length + (others - graph.near);
        u32 outside = 0, adjacent = 0, near = 0;
        int places[MERGE_BREADTH];
        for (int rank = 0; rank < MERGE_BREADTH; rank++) places[rank] = tour.position[others[rank]];
        VECTORISED
        for (int rank = 0; rank < MERGE_BREADTH; rank++) {
            int steps = places[rank] - head;
            outside |= u32(steps + (steps < 0 ? tour.cities : 0) >= span) << rank;
            adjacent |= u32(u32(places[rank] - at + 1) <= 2) << rank;
        }
        bool known = !at_an_end & (count_bits(adjacent) + (graph.metric == ASYMMETRIC) >= 2);
        int longer = lengths[highest_bit(adjacent | 1)];
        longer = known & (longer != -SATURATED) ? longer : SATURATED;
        VECTORISED
        for (int rank = 0; rank < MERGE_BREADTH; rank++)
            near |= u32(greater(lengths[rank], budget - SATURATED) - budget < longer) << rank;
        return outside & near;
    }

    // Lowers `best` to the cheapest exchange that adds a listed edge.
    DEVICE void weigh(u32 listed, int subtour, Exchange& best) const {
        const Graph& graph = state.graph;
        int at = listed / MERGE_BREADTH, rank = listed % MERGE_BREADTH, a = tour.order[at];
        int c = candidate(graph, a, rank), c_at = tour.position[c], c_piece = edit.piece_at(cuts, c_at);
        if (labels()[c_piece] == subtour) return;
        int piece = edit.piece_at(cuts, at);
        Edge a_edges[2] = {edge_from(piece, at, 0), edge_from(piece, at, 1)};
        i64 joining = candidate_length(graph, a, rank), opened[2];
        UNROLLED
        for (int i = 0; i < 2; i++)
            opened[i] = is_fixed(graph, a, a_edges[i].other) ? ENDLESS : joining - distance(graph, a, a_edges[i].other);
        UNROLLED
        for (int j = 0; j < 2; j++) {
            Edge c_edge = edge_from(c_piece, c_at, j);
            if (is_fixed(graph, c, c_edge.other)) continue;
            i64 dropped = distance(graph, c, c_edge.other);
            UNROLLED
            for (int i = 0; i < 2; i++) {
                i64 cost = opened[i] - dropped + distance(graph, a_edges[i].other, c_edge.other);
                if (cost < best.cost + (listed < best.listed)) best = {cost, listed, a, c, a_edges[i], c_edge};
            }
        }
    }

    struct Exit {
        int from, to;
    };

    // Returns an edge by which the tour `other` leaves the subtour. It must have one, since it visits every city.
    DEVICE Exit find_exit(int subtour, const u64* own, const u64* other, u32 draw) const {
        auto outside = [&](int city) { return labels()[edit.piece_at(cuts, tour.position[city])] != subtour; };
        for (int i = 0, first = scaled_below(draw, cuts); i < cuts; i++) {
            int piece = first + i < cuts ? first + i : first + i - cuts, head = head_at(piece), span = size(piece);
            if (labels()[piece] != subtour) continue;
            auto city_at = [&](int step) {
                return tour.order[tour.wrap(head + (step % 2 ? span - 1 - step / 2 : step / 2))];
            };
            int step = first_of(span, [&](int step) {
                int city = city_at(step);
                return own[city] != other[city] &&
                       (outside(Links(other[city]).low) || outside(Links(other[city]).high));
            });
            if (step < 0) continue;
            Links links(other[city_at(step)]);
            return {city_at(step), outside(links.low) ? links.low : links.high};
        }
        return {-1, -1};
    }

    // The edit's end at `city` on this edge, cutting the edge first if it is one of the tour's own.
    DEVICE int open(int city, Edge edge) {
        if (edge.end >= 0) return edge.end;
        int end = 2 * cuts++;
        if (lane() == 0) edit.city[end] = city, edit.city[end + 1] = edge.other, edit.join(end, end + 1);
        edit.insert_cut(tour, end / 2);
        return end;
    }

    // Merges the subtour with another for less than `budget`. Returns the cost, or `budget` if it cannot.
    DEVICE i64 merge(int subtour, i64 budget) {
        Exchange best = {budget, 0, 0, 0, {}, {}};
        int pieces = 0, listed = 0;
        for (int piece = lane(); piece < cuts; piece += LANES) pieces += labels()[piece] == subtour;
        int most = MOST_REACH / team_sum(pieces) + 1;
        auto weigh_listed = [&] {
            sync();
            for (int i = lane(); i < listed; i += LANES) weigh(scratch.edges[i], subtour, best);
            sync();
            listed = 0;
        };
        // The search widens from the cuts, for as long as there is enough to gain.
        for (int reached = 0, stage = FIRST_REACH;; stage *= 4) {
            i64 cheapest = broadcast(best.cost, cheapest_lane(best.cost, 0));
            double edges = double(cheapest) * tour.cities / double(tour_length + 1);
            double worth = greater(REACH_PER_EDGE * edges, cheapest < budget ? 0 : LEAST_REACH);
            int reach = int(lesser<double>(worth, lesser(most, stage)));
            if (reach <= reached) break;
            int slack = int(greater<i64>(lesser<i64>(cheapest, SATURATED), 0));
            each_of(
                cuts, [&](int piece) { return labels()[piece] == subtour && size(piece) > 2 * reached; },
                [&](int piece) {
                    int head = tour.wrap(head_at(piece)), span = size(piece), count = lesser(span, 2 * reach);
                    searched += count - 2 * reached + 32;  // a warp spends no less on a short piece
                    for (int base = 2 * reached; base < count; base += LANES) {
                        int i = base + lane(), at = tour.wrap(head + (i % 2 ? span - 1 - i / 2 : i / 2));
                        u32 ranks = i < count ? promising_ranks(at, head, span, i < 2, slack) : 0;
                        int end = listed + prefix_sum(count_bits(ranks));
                        for (int slot = end; ranks; ranks &= ranks - 1)
                            scratch.edges[--slot] = u32(at) * MERGE_BREADTH + lowest_bit(ranks);
                        listed = broadcast(end, LANES - 1);
                        if (listed >= MergeScratch<ROOM>::ENOUGH) weigh_listed();
                    }
                });
            weigh_listed();
            reached = reach;
        }
        if (!ballot(best.cost < budget)) return budget;

        int winner = cheapest_lane(best.cost, best.listed);
        auto won = [&](auto value) { return broadcast(value, winner); };
        sync();
        int a_end = open(won(best.a), {won(best.a_edge.other), won(best.a_edge.end)});
        int c_end = open(won(best.c), {won(best.c_edge.other), won(best.c_edge.end)});
        int other = labels()[edit.side_of[c_end] / 2];
        sync();
        for (int piece = lane(); piece < cuts; piece += LANES)
            if (labels()[piece] == subtour) labels()[piece] = other;
        if (lane() == 0) {
            edit.join(edit.mate[a_end], edit.mate[c_end]), edit.join(a_end, c_end);
            scratch.sizes[other] += scratch.sizes[subtour], scratch.sizes[subtour] = 0x7fffffff;
        }
        sync();
        left--;
        return won(best.cost);
    }

    // Returns whether all the subtours could be merged within the budget. Counts an edit that had no room for that.
    DEVICE bool merge_all(i64 budget, int& outgrown) {
        if (labelled > ROOM / 2) return outgrown++, false;
        while (left > 1) {
            if (cuts + 2 > ROOM) return outgrown++, false;
            i64 cost = merge(smallest(), budget);
            if (cost >= budget) return false;
            budget -= cost;
        }
        return true;
    }
};
