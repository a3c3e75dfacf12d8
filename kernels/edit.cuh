// An edit removes some edges of a tour and joins their ends anew. It lives in the team's shared memory and
// costs about its own size, never the tour's.
//
// Removed edge j has ends 2j and 2j + 1. The cuts divide the tour into as many pieces: piece r ends at the r-th
// cut, so piece 0 wraps around the array. Piece r has sides 2r (its head) and 2r + 1 (its tail).
#pragma once
#include "array_tour.cuh"

constexpr int MOST_CUTS = 256;  // long cycles matter: 128 gave clearly longer tours, 512 no shorter ones

// The index of the last sorted value that is at most `value`, or 0 if none is.
DEVICE int last_up_to(const int* sorted, int size, int value) {
    int low = 0;
    for (; size > 1; size -= size / 2) low += sorted[low + size / 2] <= value ? size / 2 : 0;
    return low;
}

// How many of the sorted values are at most `value`.
DEVICE int count_up_to(const int* sorted, int size, int value) {
    int last = last_up_to(sorted, size, value);
    return last + (sorted[last] <= value);
}

template <int ROOM> struct EditOf {
    int city[2 * ROOM];  // by end
    u16 mate[2 * ROOM];  // by end: the end that an added edge joins it to

    // Filled by `arrange`:
    int cut[ROOM];          // sorted
    u16 end_of[2 * ROOM];   // by side
    u16 side_of[2 * ROOM];  // by end
    int unsorted[ROOM];

    DEVICE void join(int one, int other) { mate[one] = u16(other), mate[other] = u16(one); }

    // The side reached by leaving a piece through this one.
    DEVICE int across(int side) const { return side_of[mate[end_of[side]]]; }

    DEVICE int piece_at(int cuts, int at) const {
        int piece = count_up_to(cut, cuts, at);
        return piece == cuts ? 0 : piece;
    }

    // Finds the pieces, given each city's position.
    template <class Position> DEVICE void arrange(const ArrayTour& tour, int cuts, Position position) {
        sync();
        for (int j = lane(); j < cuts; j += LANES) {
            int first = position(city[2 * j]), at = tour.cut(first, position(city[2 * j + 1]));
            unsorted[j] = 2 * at + (first != at - 1);  // the low bit: which end comes before the cut
        }
        sync();
        for (int j = lane(); j < cuts; j += LANES) {
            int key = unsorted[j], rank = 0;
            for (int other = 0; other < cuts; other++) rank += unsorted[other] < key;
            int before = 2 * j + (key & 1), tail = 2 * rank + 1, head = rank + 1 < cuts ? tail + 1 : 0;
            cut[rank] = key / 2;
            end_of[tail] = u16(before), side_of[before] = u16(tail);
            end_of[head] = u16(before ^ 1), side_of[before ^ 1] = u16(head);
        }
        sync();
    }

    // A stored edit is its number of cuts, then a city and a mate for each end.
    DEVICE static int words(int cuts) { return 1 + 4 * cuts; }

    DEVICE void store(int cuts, int* record) const {
        if (lane() == 0) record[0] = cuts;
        for (int end = lane(); end < 2 * cuts; end += LANES)
            record[1 + 2 * end] = city[end], record[2 + 2 * end] = mate[end];
    }

    DEVICE int load(const int* record) {
        int cuts = record[0];
        sync();
        for (int end = lane(); end < 2 * cuts; end += LANES)
            city[end] = record[1 + 2 * end], mate[end] = u16(record[2 + 2 * end]);
        sync();
        return cuts;
    }

    // Lanes share calls of visit(a, b, +1) for the added edges and visit(a, b, -1) for the removed ones.
    template <class Visit> DEVICE void each_edge(int cuts, Visit visit) const {
        for (int end = lane(); end < 2 * cuts; end += LANES) {
            if (mate[end] == (end ^ 1)) continue;  // cut and joined again
            if (end % 2) visit(city[end], city[end - 1], -1);
            if (end < mate[end]) visit(city[end], city[mate[end]], 1);
        }
    }
};

using Edit = EditOf<MOST_CUTS>;
