// The daemon: sequential 2-opt and 3-opt moves over the candidate lists, from a queue of touched cities.
// It works on a tour's arrays or on a view of them. The team shares the search for one move.
//
// A move removes (t1, t2), adds (t2, t3), removes (t3, t4), adds (t4, t5), removes (t5, t6) and closes with (t6, t1).
#pragma once
#include "view.cuh"

enum Shape { NO_MOVE, TWO_OPT, TWO_FLIPS, SWAP_SEGMENTS, REVERSE_BOTH };

struct Move {
    Shape shape;
    int t3, t4, t5, t6;
    i64 gain;  // of the closed tour if `improves`, otherwise before the closing edge
    bool improves;
};

struct NothingBarred {
    static constexpr bool GOES_ON = false;
    DEVICE bool operator()(int, int) const { return false; }
};

// The first improving move that starts by removing (t1, t2) with `gain` in hand. Failing that, if the caller
// GOES_ON, the 3-opt move of best open gain that removes no barred edge. Lanes form rows, one for each choice
// of (t3, t4), and columns, one for each t5.
template <class Tour, class Barred>
DEVICE Move find_move(const Graph& graph, const Tour& tour, int t1, int t2, i64 gain, int breadth, int exchanges,
                      const Barred& barred) {
    constexpr int COLUMNS = LANES == 1 ? 1 : 4, ROWS = LANES / COLUMNS;
    Move best = {NO_MOVE, 0, 0, 0, 0, 0, false};
    if (is_fixed(graph, t1, t2)) return best;
    Place second = tour.place(t2);
    bool forward = second.previous == t1;
    int beyond_t2 = forward ? second.next : second.previous;
    auto steps_from_t2 = [&](int at) {
        int steps = forward ? at - second.at : second.at - at;
        return steps < 0 ? steps + graph.cities : steps;
    };
    i64 least_closing = candidate_length(graph, t1, 0);

    u32 best_rank = ~0u;
    auto search = [&](int row, int t3, Place third, i64 g1) {
        bool closable = row % 2 == 0;  // t4 lies between t2 and t3, so a 2-opt move would close the tour
        int t4 = closable == forward ? third.previous : third.next;
        if (barred(t3, t4) || is_fixed(graph, t3, t4)) return;
        i64 g2 = g1 + distance(graph, t3, t4);
        if (closable && g2 > least_closing) {
            i64 closed = g2 - distance(graph, t4, t1);
            if (closed > 0) {
                best = {TWO_OPT, t3, t4, t3, t4, closed, true}, best_rank = row * 32;
                return;
            }
        }
        if (exchanges < 3) return;
        for (int column = lane() % COLUMNS; column < breadth; column += COLUMNS) {
            i64 g3 = g2 - candidate_length(graph, t4, column);
            if (g3 <= 0) return;
            int t5 = candidate(graph, t4, column);
            if (t5 == t3 || t5 == t1) continue;
            Place fifth = tour.place(t5);
            bool inside = steps_from_t2(fifth.at) < steps_from_t2(third.at);
            int after = forward ? fifth.next : fifth.previous, before = forward ? fifth.previous : fifth.next;
            auto weigh = [&](Shape shape, int t6) {
                if (t6 == t4 || t6 == t1) return false;
                i64 g4 = g3 + distance(graph, t5, t6);
                if (g4 <= least_closing || is_fixed(graph, t5, t6)) return false;
                i64 closed = g4 - distance(graph, t6, t1);
                if (closed > 0 || (Barred::GOES_ON && g4 > best.gain && !barred(t5, t6))) {
                    best = {shape, t3, t4, t5, t6, closed > 0 ? closed : g4, closed > 0};
                    best_rank = row * 32 + 1 + column;
                }
                return closed > 0;
            };
            if (closable ? weigh(TWO_FLIPS, inside ? after : before)
                         : inside && (weigh(SWAP_SEGMENTS, after) || weigh(REVERSE_BOTH, before)))
                return;
        }
    };
    for (int row = lane() / COLUMNS; row < 2 * breadth && !best.improves; row += ROWS) {
        i64 g1 = gain - candidate_length(graph, t2, row / 2);
        if (g1 <= 0) break;
        int t3 = candidate(graph, t2, row / 2);
        if (t3 != t1 && t3 != beyond_t2 && (exchanges == 3 || row % 2 == 0)) search(row, t3, tour.place(t3), g1);
    }

    if (LANES == 1 || !ballot(best.shape != NO_MOVE)) return best;
    int winner = cheapest_lane(best.improves ? -ENDLESS : -best.gain, best_rank);
    auto won = [&](auto value) { return broadcast(value, winner); };
    return {Shape(won(int(best.shape))), won(best.t3), won(best.t4), won(best.t5), won(best.t6), won(best.gain),
            won(int(best.improves)) != 0};
}

struct Flip {
    int a, b, c, d;
};

// The loop leaves one copy of `flip` in the code, where a GPU would otherwise inline one for every call.
template <class Tour, class Nth> DEVICE void make_flips(Tour& tour, int flips, Nth nth) {
    for (int i = 0; i < flips; i++) {
        Flip flip = nth(i);
        if (flip.b != flip.c && flip.a != flip.d) tour.flip(flip.a, flip.b, flip.c, flip.d);
    }
}

template <class Tour> DEVICE void make_move(Tour& tour, int t1, int t2, const Move& move) {
    int t3 = move.t3, t4 = move.t4, t5 = move.t5, t6 = move.t6;
    make_flips(tour,
               move.shape == TWO_OPT         ? 1
               : move.shape == SWAP_SEGMENTS ? 3
                                             : 2,
               [&](int i) {
                   if (move.shape == SWAP_SEGMENTS)
                       return i == 0 ? Flip{t1, t2, t3, t4} : i == 1 ? Flip{t1, t3, t6, t5} : Flip{t3, t5, t2, t4};
                   if (move.shape == REVERSE_BOTH) return i == 0 ? Flip{t1, t2, t6, t5} : Flip{t2, t5, t3, t4};
                   return i == 0 ? Flip{t1, t2, t4, t3} : Flip{t1, t4, t6, t5};
               });
}

// Touched cities, first in first out, each at most once. A full queue drops newcomers.
template <int ROOM> struct Queue {
    int* cities;
    u32 head = 0, size = 0;

    DEVICE explicit Queue(int (&store)[ROOM]) : cities(store) {}
    DEVICE void push(int city) {
        if (size == ROOM || first_of(size, [&](int i) { return cities[(head + i) % ROOM] == city; }) >= 0) return;
        sync();
        if (lane() == 0) cities[(head + size) % ROOM] = city;
        size++;
        sync();
    }
    DEVICE int pop() { return size--, cities[head++ % ROOM]; }
};
