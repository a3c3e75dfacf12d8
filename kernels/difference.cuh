// The edges in which two tours differ, split into alternating cycles. Where a city has two edges of each tour a
// hash pairs them, so every walk returns to its start and needs no marks. Reads the links; each lane on its own.
#pragma once
#include "elite.cuh"

struct Difference {
    const u64 *own, *other;
    u32 salt;

    // Arriving at `city` from `from` by an edge that only `arriving` has, where the other tour leads.
    DEVICE int turn(const u64* arriving, const u64* leaving, int from, int city) const {
        Links in(arriving[city]), out(leaving[city]);
        bool paired_high = (from == in.high) ^ ((u32(city) * 0x9e3779b1u ^ salt) * 0x85ebca6bu >> 31);
        return in.has(out.low) | (paired_high & !in.has(out.high)) ? out.high : out.low;
    }

    // Walks from own edge (a, b), calling visit(j, from, to) for each own edge. Returns their number, or 0 if there
    // are more than `most`. A cycle belongs to its least own edge: with OWNED, the result from any other is 0 too.
    template <bool OWNED, class Visit> DEVICE int walk(int a, int b, int most, Visit visit) const {
        auto rank = [](int from, int to) { return u64(lesser(from, to)) << 32 | greater(from, to); };
        u64 first = rank(a, b);
        for (int edges = 1; edges <= most; edges++) {
            visit(edges - 1, a, b);
            a = turn(own, other, a, b);
            b = turn(other, own, b, a);
            u64 edge = rank(a, b);
            if (OWNED ? edge <= first : edge == first) return edge == first ? edges : 0;
        }
        return 0;
    }
};
