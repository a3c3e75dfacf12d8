// Applies a round's proposals, a team a tour. An edit goes in if the edges it removes are still there and it
// still leaves one cycle. Edits gather in a list of segments, and the arrays are rewritten once for many.
// Reads the ants' outboxes; writes the tour, its links and length, and the pheromone.
#pragma once
#include "elite.cuh"
#include "segments.cuh"

// More segments make each edit dearer, and fewer rewrite the arrays more often: about 4·√cities balance the two,
// as far as a GPU's shared memory allows. When the arrays are rewritten makes no difference to the result.
constexpr int FEWEST_COMMIT_SEGMENTS = 512, COMMIT_SEGMENTS = LANES == 1 ? 4096 : FEWEST_COMMIT_SEGMENTS;

struct CommitScratch {
    Edit edit;
    Mapping moves[MOST_CUTS];  // by piece
    SegmentStore<Mapping, COMMIT_SEGMENTS> segments;
};

struct Commit {
    const State& state;
    CommitScratch& scratch;
    ArrayTour tour;
    u64* links;
    Segments<Mapping, COMMIT_SEGMENTS> segments;

    DEVICE void rewrite() {
        segments.write_to(tour);
        segments.reset(tour.cities, {0, 1});
    }

    // Lays the pieces end to end after piece 0, which stays. Returns whether they make one cycle.
    DEVICE bool lay_out(int cuts) {
        const Edit& edit = scratch.edit;
        int laid = 1;
        if (lane() == 0) {
            scratch.moves[0] = {0, 1};
            for (int side = edit.across(1), at = edit.cut[0]; side != 0; side = edit.across(side ^ 1), laid++) {
                int head = edit.cut[side / 2 - 1], end = edit.cut[side / 2];
                scratch.moves[side / 2] = side % 2 ? Mapping{at + end - 1, -1} : Mapping{at - head, 1};
                at += end - head;
            }
        }
        sync();
        return broadcast(laid, 0) == cuts;
    }

    // Returns whether the edit went in.
    DEVICE bool apply(int cuts) {
        Edit& edit = scratch.edit;
        if (first_of(cuts, [&](int j) { return !Links(links[edit.city[2 * j]]).has(edit.city[2 * j + 1]); }) >= 0)
            return false;
        int balanced = greater(FEWEST_COMMIT_SEGMENTS, int(4 * square_root(tour.cities)));
        if (segments.count + cuts > lesser(balanced, COMMIT_SEGMENTS)) rewrite();
        edit.arrange(tour, cuts, [&](int city) {
            int at = tour.position[city];
            return segments.store.segment[segments.find(at)].image(at);
        });
        if (!lay_out(cuts)) return false;

        for (int j = lane(); j < cuts; j += LANES)
            edit.unsorted[j] = tour.cut(tour.position[edit.city[2 * j]], tour.position[edit.city[2 * j + 1]]);
        sync();
        for (int j = 0; j < cuts; j++)
            if (edit.unsorted[j] < tour.cities) segments.split(edit.unsorted[j]);
        int first = edit.cut[0], span = edit.cut[cuts - 1] - first;
        for (int i = lane(); i < segments.count; i += LANES) {
            Mapping& mapping = segments.store.segment[i];
            int at = mapping.image(segments.store.start[i]);
            if (u32(at - first) >= u32(span)) continue;
            Mapping move = scratch.moves[count_up_to(edit.cut, cuts, at)];
            mapping = {move.image(mapping.origin), move.sign * mapping.sign};
        }
        relink(cuts);
        return true;
    }

    // A city can be at two ends of an edit: as a piece of its own, which its head then relinks whole.
    DEVICE void relink(int cuts) {
        const Edit& edit = scratch.edit;
        for (int side = lane(); side < 2 * cuts; side += LANES) {
            int end = edit.end_of[side], twin = edit.end_of[side ^ 1], city = edit.city[end];
            int lost = edit.city[end ^ 1], gained = edit.city[edit.mate[end]];
            count_usage(state, city, lost, -1);
            count_usage(state, city, gained, 1);
            if (edit.city[twin] != city) {
                Links old(links[city]);
                links[city] = Links::pack(gained, old.low + old.high - lost);
            } else if (side % 2 == 0) {
                links[city] = Links::pack(gained, edit.city[edit.mate[twin]]);
            }
        }
        sync();
    }
};

DEVICE void commit(const State& state, CommitScratch& scratch, int index) {
    Commit commit = {state, scratch, ArrayTour(state, index), links_of(state, index), {scratch.segments}};
    commit.segments.reset(state.graph.cities, {0, 1});
    bool rally = state.elite.rally >= 0;  // every outbox is then for this tour
    int first_home = rally ? 0 : index, committed = 0;
    int ants = (state.elite.followers + state.elite.scouts) * (rally ? state.tours.count : 1);
    const int* words = state.elite.edit_words + i64(first_home) * ants;
    i64 lengthening = 0;
    each_of(
        ants, [&](int ant) { return words[ant] > 0; },
        [&](int ant) {
            const int* records = Outbox(state, first_home, ant).records();
            for (int read = 0, cuts; read < words[ant]; read += Edit::words(cuts)) {
                cuts = scratch.edit.load(records + read);
                if (!commit.apply(cuts)) continue;
                scratch.edit.each_edge(
                    cuts, [&](int a, int b, int sign) { lengthening += sign * distance(state.graph, a, b); });
                committed++;
            }
        });
    commit.rewrite();
    lengthening = team_sum(lengthening);
    if (lane() == 0) state.tours.length[index] += lengthening;
    tally(state, index, COMMITTED, committed);
}
