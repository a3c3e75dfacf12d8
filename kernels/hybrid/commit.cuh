// Applies a generation's proposals to the tours. A proposal is applied unless one of higher priority has a claim in its
// way (outbox.cuh), so no two that are applied share a city. relist.cuh then rewrites the order.
// Reads the outboxes, the claims and the order. Writes the links, the lengths and the pheromone.
// Each team takes one outbox, and its lanes share the cuts of each proposal.
#pragma once
#include "hybrid/outbox.cuh"

struct Commit {
    const State& state;
    int index;
    ArrayTour tour;
    Proposal* proposal;

    // The position after cut r. Both r and the result may run past either end of the tour.
    DEVICE int cut_at(int r) const {
        int turns = r < 0 ? -1 : r >= proposal->cuts, at = proposal->cut()[r - turns * proposal->cuts].at;
        return greater(at, -at) + turns * tour.cities;
    }

    DEVICE int position_of(int end) const { return tour.wrap(cut_at(end / 2) - 1 + end % 2); }
    DEVICE int city_at(int end) const { return tour.order[position_of(end)]; }
    DEVICE int gained_at(int end) const { return city_at(proposal->mate(end)); }

    // Whether a higher priority has claimed a city at one of the cuts.
    DEVICE bool contested() const {
        Claims claims(state, index);
        return first_of(2 * proposal->cuts,
                        [&](int end) { return claims.by_position[position_of(end)] > proposal->priority(state); }) >= 0;
    }

    // Whether another proposal has a cut within a piece that this one moves.
    DEVICE bool crossed() const {
        Claims claims(state, index);
        return first_of(proposal->cuts, [&](int r) {
                   return proposal->cut()[r].at < 0 && claims.outranked_around(cut_at(r - 1) + 1, cut_at(r) - 1, 0);
               }) >= 0;
    }

    DEVICE bool outranked() const {
        Claims claims(state, index);
        u64 priority = proposal->priority(state);
        return first_of(proposal->cuts, [&](int r) {
                   int at = cut_at(r), begin = proposal->cut()[r].at < 0 ? cut_at(r - 1) : at - 1;
                   return claims.by_position[tour.wrap(at)] > priority || claims.outranked_around(begin, at, priority);
               }) >= 0;
    }

    // Returns twice this lane's share of the lengthening, since it counts an edge at both ends.
    DEVICE i64 apply() const {
        u64* links = links_of(state, index);
        i64 lengthening = 0;
        for (int side = lane(); side < 2 * proposal->cuts; side += LANES) {
            int r = side / 2, after = side % 2, city = city_at(side), lost = city_at(side ^ 1),
                gained = gained_at(side);
            count_usage(state, city, lost, -1);
            count_usage(state, city, gained, 1);
            lengthening += distance(state.graph, city, gained) - distance(state.graph, city, lost);
            // A city that is a piece by itself stands at two cuts. The first relinks it whole.
            if (cut_at(r + after) - cut_at(r + after - 1) > 1)
                relink(links, city, lost, gained);
            else if (after)
                links[city] = Links::pack(gained, gained_at((side + 1) % (2 * proposal->cuts)));
        }
        return lengthening;
    }

    // Moves shorten a long edge a little at a time, so `mend` returns to those that are longer than every candidate.
    DEVICE void keep_long_edges_pending(bool applied) const {
        for (int side = lane(); side < 2 * proposal->cuts; side += LANES) {
            int city = city_at(side), other = applied ? gained_at(side) : city_at(side ^ 1);
            if (distance(state.graph, city, other) > candidate_length(state.graph, city, NEAR - 1))
                insert(pending_of(state, index), city);
        }
    }
};

DEVICE void commit(const State& state, NoScratch&, int team) {
    Ant ant(state, team);
    Outbox outbox(state, ant);
    if (!state.population.edit_words[outbox.index]) return;
    i64 lengthening = 0;
    int committed = 0;
    outbox.each_proposal([&](Proposal* proposal) {
        Commit commit = {state, ant.tour, ArrayTour(state, ant.tour), proposal};
        bool goes_in = !commit.outranked();
        if (goes_in) lengthening += commit.apply(), committed++;
        if (state.population.mending) commit.keep_long_edges_pending(goes_in);
    });
    lengthening = team_sum(lengthening);
    if (lane() == 0) {
        atomic_add(reinterpret_cast<u64*>(state.tours.length + ant.tour), u64(lengthening / 2));
        atomic_max(state.commits.edited + ant.tour, state.round);
    }
    tally(state, ant.tour, COMMITTED, committed);
}
