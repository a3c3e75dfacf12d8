// An outbox holds the edits that one team proposes in a generation, until commit.cuh applies them.
// Reads the edit and the pheromone. Writes the outbox and the claims (claims.cuh). The whole team works together.
//
// Many edits can be applied to one tour at once. Of an edit's pieces, some keep their order and direction around the
// tour: they stay, and the rest are moved. Between one piece that stays and the next, the edit only replaces a path by
// another with the same ends. That is valid whatever becomes of the rest of the tour. So an edit can be applied unless
// one of higher priority touches its cuts or its moved pieces. Edits that move many cities have the higher priority,
// since they would otherwise always lose.
#pragma once
#include "common/edit.cuh"
#include "hybrid/claims.cuh"

// A proposal is crossed if another has a cut in a piece that it moves, and outranked if that one has priority.
enum Conflict : u16 { NO_CONFLICT, CROSSED, OUTRANKED };

// A proposal as it is stored. Its cuts follow it, in the order of the tour.
struct Proposal {
    u16 cuts;
    Conflict conflict;  // set by `find_conflicts`
    u32 merit;          // the high bits grow with the number of cities moved, and the low bits with the gain

    struct Cut {
        int at;       // the position after the cut; negated if the piece before it is moved
        int mate[2];  // the ends that the cities before and after the cut are joined to; cut r has 2r and 2r + 1
    };

    DEVICE static constexpr int words(int cuts) { return 2 + 3 * cuts; }
    DEVICE Cut* cut() { return reinterpret_cast<Cut*>(this + 1); }

    DEVICE int mate(int end) { return cut()[end / 2].mate[end % 2]; }
    DEVICE i64 gain() const { return i64(same_bits<float>(merit << 17 >> 1)); }  // to about two digits

    // The low bits are the proposal's address, so that no two priorities are equal.
    DEVICE u64 priority(const State& state) const {
        return u64(merit) << 42 | u64(reinterpret_cast<const int*>(this) - state.population.edits);
    }
};

struct Outbox {
    const State& state;
    int tour, index;
    int words = 0, proposed = 0, outgrown = 0;

    // Perturbation ants' outboxes come after those of crossover.
    DEVICE Outbox(const State& state, const Ant& ant, int first = 0)
        : state(state), tour(ant.tour), index((first + ant.index) * state.tours.count + ant.home) {}

    DEVICE Proposal* at(int word) const {
        return reinterpret_cast<Proposal*>(state.population.edits + i64(index) * EDIT_WORDS + word);
    }

    // Of an outbox that has been closed.
    template <class Visit> DEVICE void each_proposal(Visit visit) const {
        for (int read = 0, end = state.population.edit_words[index]; read < end;
             read += Proposal::words(at(read)->cuts))
            visit(at(read));
    }

    // Stores the edit if it passes the acceptance rule (`Change`), and returns whether it did. The edit must have been
    // arranged, and must leave a single tour. One that is `combined` from others outranks them all.
    template <int ROOM> DEVICE bool offer(EditOf<ROOM>& edit, int cuts, bool combined = false) {
        Change change;
        edit.each_edge(cuts, [&](int a, int b, int sign) { change.add(state, tour, a, b, sign); });
        i64 gain = change.of_team().allowance(state);
        if (gain <= 0) return false;
        if (words + Proposal::words(cuts) > EDIT_WORDS) return outgrown++, false;

        Proposal* proposal = at(words);
        for (int r = lane(); r < cuts; r += LANES) {
            // A cut's ends are the tail of one piece and the head of the next, so an end is a side less 1.
            auto mate = [&](int side) { return (edit.across(side) ? edit.across(side) : 2 * cuts) - 1; };
            proposal->cut()[r] = {-edit.cut[r], {mate(2 * r + 1), mate(r + 1 < cuts ? 2 * r + 2 : 0)}};
        }
        sync();
        if (lane() == 0) {
            u32 size = combined ? 32 : highest_bit(choose_staying(edit, cuts, proposal->cut()) / SMALL_MOVE + 1);
            *proposal = {u16(cuts), NO_CONFLICT, size << 15 | same_bits<u32>(float(gain)) >> 16};
        }
        sync();
        Claims claims(state, tour);
        for (int side = lane(); side < 2 * cuts; side += LANES) {
            int position = edit.cut[side / 2] - side % 2;
            claims.claim(position < claims.cities ? position : 0, proposal->priority(state));
        }
        words += Proposal::words(cuts), proposed++;
        return true;
    }

    DEVICE void close() {
        if (lane() == 0) state.population.edit_words[index] = words;
        tally(state, tour, PROPOSED, proposed);
        tally(state, tour, OUTGROWN, outgrown);
    }

  private:
    // Chooses the pieces that stay, and returns the number of cities that move. One lane follows the edited tour from
    // its largest piece, and keeps a stack of pieces that come in their old order. A piece that is out of order
    // displaces those before it if it is larger.
    template <int ROOM> DEVICE int choose_staying(EditOf<ROOM>& edit, int cuts, Proposal::Cut* stored) const {
        int moved = state.graph.cities, largest = 0, depth = 1, *stack = edit.unsorted;
        auto size = [&](int piece) { return edit.size(state.graph.cities, cuts, piece); };
        for (int piece = 1; piece < cuts; piece++) largest = size(piece) > size(largest) ? piece : largest;
        auto turn = [&](int piece) { return piece < largest ? piece + cuts : piece; };
        stack[0] = largest;
        for (int side = edit.across(2 * largest + 1); side != 2 * largest; side = edit.across(side ^ 1)) {
            if (side % 2) continue;  // reversed
            int piece = side / 2, kept = depth, spare = size(piece);
            while (spare > 0 && turn(stack[kept - 1]) > turn(piece)) spare -= size(stack[--kept]);
            if (spare > 0) stack[kept] = piece, depth = kept + 1;
        }
        for (int i = 0; i < depth; i++) stored[stack[i]].at = edit.cut[stack[i]], moved -= size(stack[i]);
        return moved;
    }
};
