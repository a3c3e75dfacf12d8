// Claims detect conflicts among the proposals for one tour. A proposal claims the positions beside its cuts: it marks
// them, and raises their stored priority to its own. Each block of positions also keeps its highest claim.
// Reads and writes the marks and claims of `Commits`. Each lane calls these functions on its own.
#pragma once
#include "hybrid/population.cuh"

struct Claims {
    int cities, shift;
    u32* marks;
    u64 *by_position, *by_block;

    DEVICE Claims(const State& state, int tour)
        : cities(state.graph.cities),
          shift(state.commits.shift),
          marks(state.commits.marks + i64(tour) * leaf_count(state.graph)),
          by_position(state.commits.claims + i64(tour) * cities),
          by_block(state.commits.block_claims + i64(tour) * state.commits.blocks) {}

    // The first position of each block and the last of the tour always count as marked. `mark_from` and `mark_up_to`
    // return the nearest mark at or after, and at or before, a position.
    DEVICE bool is_marked(int at) const {
        return !(at & ((1 << shift) - 1)) | (at == cities - 1) | (marks[u32(at) / 32] >> u32(at) % 32 & 1);
    }
    DEVICE int mark_from(int at) const {
        int word = u32(at) / 32, limit = lesser(((at - 1) | ((1 << shift) - 1)) + 1, cities - 1);
        u32 bits = marks[word] & ~0u << u32(at) % 32;
        while (!bits && 32 * ++word < limit) bits = marks[word];
        return bits ? lesser(32 * word + lowest_bit(bits), limit) : limit;
    }
    DEVICE int mark_up_to(int at) const {
        int word = u32(at) / 32, limit = at >> shift << shift;
        u32 bits = marks[word] & ~0u >> (31 - u32(at) % 32);
        while (!bits && 32 * word > limit) bits = marks[--word];
        return bits ? 32 * word + highest_bit(bits) : limit;
    }

    DEVICE void claim(int at, u64 priority) const {
        insert(marks, at);
        atomic_max(by_position + at, priority);
        atomic_max(by_block + (at >> shift), priority);
    }

    // Whether a higher priority has claimed a position from `at` up to `end`.
    DEVICE bool outranked(int at, int end, u64 priority) const {
        while (at < end) {
            if (by_block[at >> shift] <= priority) {
                at = ((at >> shift) + 1) << shift;
            } else {
                at = mark_from(at);
                if (at < end && by_position[at] > priority) return true;
                at++;
            }
        }
        return false;
    }

    // The same, for a range that may begin before position 0, and so at the end of the tour.
    DEVICE bool outranked_around(int at, int end, u64 priority) const {
        return outranked(greater(at, 0), end, priority) ||
               (at < 0 && outranked(at + cities, cities + lesser(end, 0), priority));
    }
};

// The tour and the block of positions that a team works on.
struct TourBlock {
    int tour, block, begin, end;

    DEVICE TourBlock(const State& state, int team)
        : tour(team / state.commits.blocks),
          block(team % state.commits.blocks),
          begin(block << state.commits.shift),
          end(lesser(begin + (1 << state.commits.shift), state.graph.cities)) {}
};
