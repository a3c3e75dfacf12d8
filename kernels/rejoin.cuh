// Makes one tour of the subtours that an edit leaves: the smallest is joined to another by the cheapest
// 2-exchange over candidate edges, until one is left. Reads the tour; extends the edit. Lanes share the cities.
#pragma once
#include "elite.cuh"

// The cities searched on each side of a cut follow what the edit can gain: a cycle that saves a long edge leaves
// large subtours, whose best meeting may be far from it. A fixed 20, 100 or 1,000 gave longer tours on circuits.
constexpr double REACH_AN_EDGE = 100, LEAST_REACH = 60, MOST_REACH = 5000;  // for a budget of one mean edge
constexpr int REJOIN_BREADTH = 8;                                           // candidates of each city; 5 did no better

struct Subtours {
    const Graph& graph;
    const ArrayTour& tour;
    Edit& edit;
    int cuts;
    i64 tour_length;

    // An edge of the edited tour, seen from one of its cities.
    struct Edge {
        int other;
        int end;  // the edit's end at that city if the edit added the edge, otherwise -1
    };

    struct Exchange {
        i64 cost;
        int a, c;  // to be joined, as are the far ends of their edges
        Edge a_edge, c_edge;
    };

    DEVICE int* labels() const { return edit.unsorted; }  // by piece; `arrange` is done with that space
    DEVICE int head_at(int piece) const { return piece ? edit.cut[piece - 1] : edit.cut[cuts - 1] - tour.cities; }
    DEVICE int size(int piece) const { return edit.cut[piece] - head_at(piece); }

    // Labels each piece with its subtour. Returns the smallest subtour's label, or -1 if there is just one.
    DEVICE int label() {
        edit.arrange(tour, cuts, [&](int city) { return tour.position[city]; });
        for (int piece = lane(); piece < cuts; piece += LANES) labels()[piece] = -1;
        sync();
        int smallest = -1;
        if (lane() == 0)
            for (int first = 0, fewest = tour.cities; first < cuts; first++) {
                if (labels()[first] >= 0) continue;
                int cities = 0, side = 2 * first;
                do {
                    labels()[side / 2] = first;
                    cities += size(side / 2);
                    side = edit.across(side ^ 1);
                } while (side != 2 * first);
                if (cities < fewest) fewest = cities, smallest = first;
            }
        sync();
        return broadcast(smallest, 0);
    }

    DEVICE Edge edge_from(int piece, int at, int to_tail) const {
        if (at != tour.wrap(to_tail ? edit.cut[piece] - 1 : head_at(piece)))
            return {tour.order[tour.wrap(at + 2 * to_tail - 1)], -1};
        int end = edit.end_of[2 * piece + to_tail];
        return {edit.city[edit.mate[end]], end};
    }

    // Lowers `best` to the cheapest exchange that joins the city at this position to another subtour.
    DEVICE bool search_city(int piece, int at, i64 budget, Exchange& best) const {
        int a = tour.order[at], head = head_at(piece), span = size(piece);
        u32 elsewhere = 0;
        UNROLLED
        for (int rank = 0; rank < REJOIN_BREADTH; rank++)
            elsewhere |= u32(tour.wrap(tour.position[candidate(graph, a, rank)] - head) >= span) << rank;
        bool found = false, measured = false;
        Edge a_edges[2] = {};
        i64 a_lengths[2] = {};
        for (; elsewhere; elsewhere &= elsewhere - 1) {
            int rank = lowest_bit(elsewhere), c = candidate(graph, a, rank), c_at = tour.position[c];
            int c_piece = edit.piece_at(cuts, c_at);
            if (labels()[c_piece] == labels()[piece]) continue;
            if (!measured) {
                UNROLLED
                for (int i = 0; i < 2; i++) {
                    a_edges[i] = edge_from(piece, at, i);
                    a_lengths[i] = is_fixed(graph, a, a_edges[i].other) ? 0 : distance(graph, a, a_edges[i].other);
                }
                measured = true;
            }
            i64 joining = candidate_length(graph, a, rank);
            if (joining - greater(a_lengths[0], a_lengths[1]) >= budget) break;
            UNROLLED
            for (int j = 0; j < 2; j++) {
                Edge c_edge = edge_from(c_piece, c_at, j);
                if (is_fixed(graph, c, c_edge.other)) continue;
                i64 opened = joining - distance(graph, c, c_edge.other);
                UNROLLED
                for (int i = 0; i < 2; i++) {
                    i64 cost = opened - a_lengths[i] + distance(graph, a_edges[i].other, c_edge.other);
                    if (cost < best.cost && !is_fixed(graph, a, a_edges[i].other))
                        best = {cost, a, c, a_edges[i], c_edge}, found = true;
                }
            }
        }
        return found;
    }

    struct Exit {
        int from, to;
    };

    // An edge by which another tour leaves the subtour. Being a tour, it has one.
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
        return end;
    }

    // Joins the subtour to another for less than `budget`. Returns the cost, or `budget` if it cannot.
    DEVICE i64 join(int subtour, i64 budget) {
        Exchange best = {budget, 0, 0, {}, {}};
        u32 best_rank = ~0u, searched = 0;
        double edges = double(budget) * tour.cities / double(tour_length + 1);
        int reach = int(lesser(greater(REACH_AN_EDGE * edges, LEAST_REACH), MOST_REACH));
        each_of(
            cuts, [&](int piece) { return labels()[piece] == subtour; },
            [&](int piece) {
                int span = size(piece), count = lesser(span, 2 * reach);
                for (int i = lane(); i < count; i += LANES) {
                    int at = tour.wrap(head_at(piece) + (i < reach ? i : i + span - count));
                    if (search_city(piece, at, budget, best)) best_rank = searched + i;
                }
                searched += count;
            });
        if (!ballot(best.cost < budget)) return budget;

        int winner = cheapest_lane(best.cost, best_rank);
        auto won = [&](auto value) { return broadcast(value, winner); };
        sync();
        int a_end = open(won(best.a), {won(best.a_edge.other), won(best.a_edge.end)});
        int c_end = open(won(best.c), {won(best.c_edge.other), won(best.c_edge.end)});
        if (lane() == 0) edit.join(edit.mate[a_end], edit.mate[c_end]), edit.join(a_end, c_end);
        return won(best.cost);
    }
};
