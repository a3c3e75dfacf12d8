// Combines the proposals for one tour that would conflict, because the cuts of one lie in a piece that another moves.
// Where a tour winds about, as in space, that holds for most of them, and few could be applied. Made all at once, they
// leave only a few subtours, which are large and cheap to merge. The result is one proposal of the highest priority.
// Reads the outboxes and the claims. `find_conflicts` marks the proposals, and each of its teams takes one outbox.
// `combine` writes one more outbox per tour and its claims, and each of its teams takes one tour.
#pragma once
#include "hybrid/commit.cuh"
#include "hybrid/subtours.cuh"

// A proposal that shares a city with one of higher priority is lost. It is left out, and most such are copies.
DEVICE void find_conflicts(const State& state, NoScratch&, int team) {
    Outbox outbox(state, Ant(state, team));
    int worst = NO_CONFLICT;
    outbox.each_proposal([&](Proposal* proposal) {
        Commit commit = {state, outbox.tour, ArrayTour(state, outbox.tour), proposal};
        if (commit.contested() || !commit.crossed()) return;
        Conflict conflict = commit.outranked() ? OUTRANKED : CROSSED;
        worst = greater<int>(worst, conflict);
        if (lane() == 0) proposal->conflict = conflict;
    });
    if (lane() == 0) state.population.conflicts[outbox.index] = worst;
}

static_assert(Proposal::words(COMBINED_CUTS) <= EDIT_WORDS, "a combined edit must fit an outbox");

struct CombineScratch {
    EditOf<COMBINED_CUTS> edit;
    MergeScratch<COMBINED_CUTS> merge;
    u16 first_cut[COMBINED_CUTS / 2 + 1];  // by part
    i64 gain[COMBINED_CUTS / 2];           // by part: what is left after the merges that it has paid for
};

// The proposals that go into the combined edit are its parts.
struct Combination {
    const State& state;
    CombineScratch& scratch;
    Subtours<COMBINED_CUTS> subtours;
    int parts = 0;

    DEVICE void add(const Commit& commit) {
        Proposal& proposal = *commit.proposal;
        int first = 2 * subtours.cuts;
        if (!proposal.conflict || subtours.cuts + proposal.cuts > COMBINED_CUTS - MERGING_CUTS) return;
        for (int end = lane(); end < 2 * proposal.cuts; end += LANES) {
            scratch.edit.city[first + end] = commit.city_at(end);
            scratch.edit.mate[first + end] = u16(first + proposal.mate(end));
        }
        subtours.cuts += proposal.cuts;
        if (lane() == 0) {
            scratch.gain[parts] = proposal.gain();
            scratch.first_cut[parts] = u16(first / 2), scratch.first_cut[parts + 1] = u16(subtours.cuts);
        }
        parts++;
    }

    DEVICE bool is_nearly_full() const { return subtours.cuts > COMBINED_CUTS - MERGING_CUTS - 16; }

    // Of the parts that cut this subtour from another, returns the one with the least gain, or -1. A part that a merge
    // has changed does not count, since it can no longer be taken out.
    DEVICE int weakest_at(int subtour) const {
        int weakest = -1;
        i64 least = ENDLESS;
        for (int part = lane(); part < parts; part += LANES) {
            int first = 2 * scratch.first_cut[part], ends = 2 * scratch.first_cut[part + 1] - first, inside = 0,
                whole = 0;
            if (scratch.gain[part] >= least) continue;
            for (int end = first; end < first + ends; end++) {
                inside += subtours.labels()[scratch.edit.side_of[end] / 2] == subtour;
                whole += u32(scratch.edit.mate[end] - first) < u32(ends);
            }
            if (inside && inside < ends && whole == ends) weakest = part, least = scratch.gain[part];
        }
        return broadcast(weakest, cheapest_lane(least, weakest));
    }

    // Each subtour is merged if that costs less than the weakest part at its border gains. Otherwise that part is taken
    // out. With no such part, a merge may cost a mean edge. Returns whether one tour is left.
    DEVICE bool make_tour() {
        for (subtours.label(); subtours.left > 1;) {
            if (subtours.labelled > COMBINED_CUTS / 2) return false;
            int subtour = subtours.smallest(), part = weakest_at(subtour);
            i64 budget = part < 0 ? subtours.tour_length / state.graph.cities : scratch.gain[part];
            i64 cost = subtours.cuts + 2 <= COMBINED_CUTS ? subtours.merge(subtour, budget) : budget;
            if (part < 0 && cost >= budget) return false;
            if (part < 0) continue;
            sync();
            if (lane() == 0) scratch.gain[part] = cost < budget ? scratch.gain[part] - cost : ENDLESS;
            sync();
            if (cost < budget) continue;
            for (int cut = scratch.first_cut[part] + lane(); cut < scratch.first_cut[part + 1]; cut += LANES)
                scratch.edit.join(2 * cut, 2 * cut + 1);
            subtours.relabel();
        }
        return true;
    }
};

// Where several tours' ants work on one tour, the first of those tours combines for all.
DEVICE void combine(const State& state, CombineScratch& scratch, int home) {
    const Population& population = state.population;
    int count = state.tours.count, ants = population.ants;
    Outbox outbox(state, Ant(state, ants * count + home));
    ArrayTour tour(state, outbox.tour);
    Combination all = {state, scratch, {state, tour, scratch.edit, scratch.merge, 0, state.tours.length[outbox.tour]}};
    bool needed = false;
    auto gather = [&](int other) {
        // Each generation starts with another ant, since there may be no room for the last.
        auto index = [&](int ant) { return int((ant + state.round) % ants) * count + other; };
        auto wanted = [&](int ant) { return !all.is_nearly_full() && population.conflicts[index(ant)]; };
        each_of(ants, wanted, [&](int ant) {
            if (all.is_nearly_full()) return;
            needed |= population.conflicts[index(ant)] == OUTRANKED;
            Outbox(state, Ant(state, index(ant))).each_proposal([&](Proposal* proposal) {
                all.add({state, outbox.tour, tour, proposal});
            });
        });
    };
    auto same_tour = [&](int other) { return population.receivers[other] == outbox.tour; };
    if (first_of(home, same_tour) < 0) each_of(count, same_tour, gather);
    if (needed && all.make_tour()) {
        int cuts = scratch.edit.drop_idle_cuts(all.subtours.cuts);
        scratch.edit.arrange(tour, cuts);
        outbox.offer(scratch.edit, cuts, true);
    }
    outbox.close();
}
