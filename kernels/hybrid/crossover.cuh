// Edge assembly crossover (EAX; Nagata and Kobayashi). It finds the AB-cycles between a tour and a donor parent
// (ab_cycles.cuh), merges the subtours that a promising cycle leaves (subtours.cuh), and proposes the result as an
// edit.
// Reads the population. Writes the team's outbox, its claims, and its memory of cycles that failed.
// Each team takes one stretch of one tour: a range of consecutive city numbers. Each lane finds and evaluates its own
// AB-cycles, and then the whole team merges the subtours of one cycle at a time.
//
// Late in a run, most AB-cycles that would shorten the tour split it into subtours that no cheap exchange can merge.
// The team then adds the AB-cycle that leads out of the smallest subtour, and tries again.
#pragma once
#include "common/random.cuh"
#include "hybrid/ab_cycles.cuh"
#include "hybrid/outbox.cuh"
#include "hybrid/subtours.cuh"

struct CrossoverScratch {
    Edit edit;
    u16 ends[MOST_CYCLES];      // for each AB-cycle in the edit, the number of cuts up to its end
    u32 owners[STRETCH_WORDS];  // the set of edges that own an AB-cycle
    int batch[32];              // the owners that are being evaluated
    union {
        u32 unwalked[STRETCH_WORDS];
        MergeScratch<MOST_CUTS> merge;
    };
};

struct Crossover {
    const State& state;
    CrossoverScratch& scratch;
    ArrayTour tour;
    Parents parents;
    Outbox outbox;
    int effort = 0;  // so far, in cities searched

    DEVICE bool has_effort_left() const { return effort < EFFORT_PER_CITY * state.population.stretch; }

    // Adds the AB-cycle through own edge (a, b) to the edit, after its first `cuts` cuts. Returns the number of the
    // cycle's own edges, or 0 if there is no room for them.
    DEVICE int append_cycle(int a, int b, int cuts) {
        int* cities = scratch.edit.city + 2 * cuts;
        sync();
        int edges = parents.walk(a, b, LONGEST_CYCLE - cuts, [&](int j, int from, int to, int) {
            if (lane() == 0) cities[2 * j] = from, cities[2 * j + 1] = to;
        });
        sync();
        return edges;
    }

    // Returns the change in length and entropy from the cycle that was just appended.
    DEVICE Change weigh(int cuts, int edges) const {
        const int* cities = scratch.edit.city + 2 * cuts;
        Change change;
        for (int i = lane(); i < 2 * edges; i += LANES)
            change.add(state, outbox.tour, cities[i], cities[i + 1 < 2 * edges ? i + 1 : 0], i % 2 * 2 - 1);
        return change.of_team();
    }

    // Closes each cycle in the edit on itself, undoing any merging.
    DEVICE void close_cycles(int cycles) {
        sync();
        for (int cycle = 0, first = 0; cycle < cycles; first = scratch.ends[cycle++])
            for (int j = first + lane(); j < scratch.ends[cycle]; j += LANES)
                scratch.edit.join(2 * j + 1, 2 * (j + 1 < scratch.ends[cycle] ? j + 1 : first));
    }

    // Tries to turn the cycle in the edit into a proposal, adding further cycles if need be. Returns whether it did.
    DEVICE bool propose(int cuts, Change change) {
        // The incumbent is always as far on as the other tours are late in a run.
        int extra = outbox.tour < state.population.incumbents ? MOST_CYCLES : state.population.extra_cycles;
        for (int cycles = 1;; cycles++) {
            if (lane() == 0) scratch.ends[cycles - 1] = u16(cuts);
            close_cycles(cycles);
            Subtours<MOST_CUTS> subtours = {state,         tour, scratch.edit,
                                            scratch.merge, cuts, state.tours.length[outbox.tour]};
            subtours.label();
            Subtours<MOST_CUTS>::Exit exit = {-1, -1};
            if (subtours.left > 1 && cycles <= lesser(extra, MOST_CYCLES - 1) && has_effort_left())
                exit = subtours.find_exit(subtours.smallest(), parents.own, parents.donor, parents.salt * cycles);
            bool offered = change.allowance(state) > 0 &&
                           subtours.merge_all(change.allowance(state), outbox.outgrown) &&
                           outbox.offer(scratch.edit, subtours.cuts);
            effort += subtours.searched + EFFORT_PER_CUT * cuts;
            if (offered || exit.from < 0) return offered;
            int edges = append_cycle(exit.to, parents.turn(parents.donor, parents.own, exit.from, exit.to), cuts);
            if (!edges) return outbox.outgrown++, false;
            Change more = weigh(cuts, edges);
            change = {change.length + more.length, change.negentropy + more.negentropy};
            cuts += edges;
        }
    }

    // The whole team tries the AB-cycle that `edge` owns. `change` is valid if a lane has already `weighed` the cycle.
    DEVICE void consider(int edge, bool weighed, Change change) {
        if (!has_effort_left()) return;
        int a = edge / 2, b = parents.far_end(edge), cuts = 0;
        if (!weighed) change = weigh(0, cuts = append_cycle(a, b, 0));
        if (change.allowance(state) <= 0) return;

        // Many donors offer the same cycle, and it would fail again. An entry is a hash, and the round in its low byte.
        u32 hash = (u32(edge) * 0x9e3779b1u + u32(change.length) + (u32(outbox.tour) << 20)) * 0x85ebca6bu;
        u32* entry = state.population.failures + i64(outbox.index) * REMEMBERED + scaled_below(hash, REMEMBERED);
        u32 now = (hash << 8) + u32(state.round);
        if (now - *entry <= MEMORY) return;
        if (weighed) cuts = append_cycle(a, b, 0);
        sync();
        if (!propose(cuts, change) && lane() == 0) *entry = now;
        sync();
    }

    // Returns the number of cycles weighed.
    DEVICE int run(int begin, int end) {
        parents.find_cycles(begin, end, scratch.unwalked, scratch.owners);
        int cycles = 0, cursor = 0, words = (2 * (end - begin) + 31) / 32;
        while (int count = take_members(scratch.owners, cursor, words, [](int word) { return word; }, scratch.batch)) {
            for (int base = 0; base < count; base += LANES) {
                int edge = 0;
                Change change;
                bool weighed = true;
                if (base + lane() < count) {
                    edge = 2 * begin + scratch.batch[base + lane()];
                    weighed = parents.walk(edge / 2, parents.far_end(edge), SHORT_CYCLE, [&](int, int a, int b, int c) {
                        change.add(state, outbox.tour, a, b, -1), change.add(state, outbox.tour, b, c, 1);
                    });
                }
                for (u32 worth = ballot(!weighed || change.allowance(state) > 0); worth; worth &= worth - 1) {
                    auto walked = [&](auto value) { return broadcast(value, lowest_bit(worth)); };
                    consider(walked(edge), walked(int(weighed)), {walked(change.length), walked(change.negentropy)});
                }
            }
            cycles += count;
        }
        return cycles;
    }
};

DEVICE void crossover(const State& state, CrossoverScratch& scratch, int team) {
    Ant ant(state, team);
    int cities = state.graph.cities, count = state.tours.count, stretch = state.population.stretch;
    int stretches = (cities + stretch - 1) / stretch;
    Random random(state, CROSSING, team);
    int first = state.population.incumbents, donor = first + random.below(count - first - (ant.tour >= first));
    donor += ant.tour >= first && donor >= ant.tour;
    int begin = int((state.round * state.population.crossovers + ant.index) % stretches) * stretch;
    int end = lesser(begin + stretch, cities);
    Parents parents = {links_of(state, ant.tour), links_of(state, donor), random.next()};
    Crossover crossover = {state, scratch, ArrayTour(state, ant.tour), parents, Outbox(state, ant)};
    ant.prefetch_cities(state, begin, end);
    tally(state, ant.tour, AB_CYCLES, crossover.run(begin, end));
    crossover.outbox.close();
}
