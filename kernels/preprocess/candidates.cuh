// Candidate lists for points: a city's nearest few, then the nearest in each sector around it, then the next nearest.
// Sectors lead out of clusters and across rows, and those of 60 degrees hold every edge of a minimum spanning tree.
//
// Reads the graph's points and `tree_box`, and writes `near` and `near_length`. A team takes a leaf. Each lane walks
// the k-d tree for its own city, and the lanes meet to scan the leaves that they have found.
#pragma once
#include "preprocess/boxes.cuh"

constexpr int SECTORS = 8;
constexpr int TREE_DEPTH = 22;  // above the leaves, for 2^27 cities

// A squared distance's leading bits, then a city: one comparison orders neighbours and breaks their ties.
using Key = u64;
constexpr Key CITY_BITS = (1 << 27) - 1;
constexpr Key NOBODY = 0x7fe0000000000000ULL;  // beyond every city, and short of an empty box

DEVICE Key key_of(double square, Key city) { return (same_bits<Key>(square) & ~CITY_BITS) | city; }

// The least keys offered so far, in order. No index depends on the data, so a GPU keeps them in registers.
struct Shortlist {
    Key keys[NEAR];

    DEVICE explicit Shortlist(Key none = NOBODY) {
        UNROLLED
        for (int rank = 0; rank < NEAR; rank++) keys[rank] = none;
    }

    DEVICE Key at(int wanted) const {
        Key key = keys[0];
        UNROLLED
        for (int rank = 1; rank < NEAR; rank++) key = rank == wanted ? keys[rank] : key;
        return key;
    }

    DEVICE Key last() const { return keys[NEAR - 1]; }

    DEVICE void offer(Key key) {
        UNROLLED
        for (int rank = 0; rank < NEAR; rank++) {
            Key held = keys[rank];
            keys[rank] = lesser(held, key), key = greater(held, key);
        }
    }
};

// Writes a city's row, shortest edge first. Any city may end a path, so among points the hub leads every row.
// A short list is filled up with its last city.
DEVICE void store_candidates(const Graph& graph, int city, const Shortlist& list) {
    int *row = graph.near + i64(city) * NEAR, *lengths = graph.near_length + i64(city) * NEAR, count = 0;
    if (graph.metric < MATRIX && city < graph.hub) row[count++] = graph.hub;
    UNROLLED
    for (int rank = 0; rank < NEAR; rank++)
        if (list.keys[rank] != NOBODY && count < NEAR) row[count++] = int(list.keys[rank] & CITY_BITS);
    ROLLED
    for (int rank = 0; rank < NEAR; rank++) {
        int other = row[lesser(rank, count - 1)], slot = rank;
        i64 length = distance(graph, city, other);
        ROLLED
        for (; slot && candidate_length(graph, city, slot - 1) > length; slot--)
            row[slot] = row[slot - 1], lengths[slot] = lengths[slot - 1];
        row[slot] = other, lengths[slot] = saturated(length);
    }
}

// The first NEAR different cities that are added, in that order.
struct FirstCities {
    Shortlist list;
    int count = 0;

    DEVICE void add(int city) {
        bool known = city < 0 || count == NEAR;
        UNROLLED
        for (int rank = 0; rank < NEAR; rank++) known |= (rank < count) & (int(list.keys[rank] & CITY_BITS) == city);
        if (!known) list.offer(key_of(count++, city));
    }
};

// A kernel, a team for each block of cities. Puts the caller's own candidates in the place of the farthest, and stores
// the lengths. Were those to come from the host, one that rounds the other way could make the daemon undo and redo a
// move for ever.
DEVICE void measure_candidates(const State& state, NoScratch&, int block) {
    const Graph& graph = state.graph;
    each_in_block(graph, block, [&](int city) {
        FirstCities selection;
        ROLLED
        for (int i = graph.preferred ? 0 : NEAR; i < 2 * NEAR; i++) {
            int other = i < NEAR ? graph.preferred[i64(city) * NEAR + i] : candidate(graph, city, i - NEAR);
            if (graph.metric >= MATRIX || other != graph.hub) selection.add(other);
        }
        store_candidates(graph, city, selection.list);
    });
}

struct CandidateScratch {
    Key nearest_in[SECTORS][LANES];
    int pending[TREE_DEPTH][LANES];  // a stack of nodes
};

struct CandidateSearch {
    const Graph& graph;
    CandidateScratch& scratch;
    int city, places, first_leaf;
    Vector upright, turned;
    Shortlist nearest;
    Key reach = NOBODY;  // no city from here on can get into `nearest` or be the nearest in its sector
    int climbed;         // the ancestor below which every node is searched or pending
    int pending = 0, scanned = 0;

    DEVICE CandidateSearch(const Graph& graph, CandidateScratch& scratch, int city, int places, int first_leaf)
        : graph(graph), scratch(scratch), city(city), places(places), first_leaf(first_leaf) {
        upright = location(graph, city), turned = oblique(graph, upright);
        climbed = first_leaf + city / LEAF;
        for (int sector = 0; sector < SECTORS; sector++) nearest_in(sector) = NOBODY;
        if (!graph.height || graph.metric == SPHERE) nearest_in(0) = nearest_in(SECTORS - 1) = 0;  // below and above
    }

    DEVICE Key& nearest_in(int sector) const { return scratch.nearest_in[sector][lane()]; }

    DEVICE void scan(int leaf) {
        ROLLED
        for (int other = leaf * LEAF; other < lesser((leaf + 1) * LEAF, places); other++) {
            Vector there = location(graph, other);
            double dx = there.at[0] - upright.at[0], dy = there.at[1] - upright.at[1], dz = there.at[2] - upright.at[2];
            Key key = key_of(dx * dx + dy * dy + dz * dz, other);
            if (key >= reach || other == city) continue;
            there = oblique(graph, there);
            Key& held = nearest_in((there.at[0] > turned.at[0]) + 2 * (there.at[1] > turned.at[1]) +
                                   4 * (there.at[2] > turned.at[2]));
            held = lesser(held, key);
            if (key < nearest.last()) nearest.offer(key);
        }
        reach = nearest.last();
        if (++scanned < MOST_LEAVES)
            for (int sector = 0; sector < SECTORS; sector++) reach = greater(reach, nearest_in(sector));
    }

    // It loses ties with cities, or each of many copies of a point would look at all the others.
    DEVICE Key key_of_node(int node) const {
        Vector gap = tree(graph)[node].upright.gap_to(upright);
        return key_of(gap.at[0] * gap.at[0] + gap.at[1] * gap.at[1] + gap.at[2] * gap.at[2], CITY_BITS);
    }

    DEVICE bool is_promising(int node) const {
        Key key = key_of_node(node);
        if (key >= reach) return false;
        if (key < nearest.last()) return true;
        u32 sectors = 0;
        for (int sector = 0; sector < SECTORS; sector++) sectors |= u32(key < nearest_in(sector)) << sector;
        const Box& box = tree(graph)[node].oblique;
        UNROLLED
        for (int axis = 0; axis < 3; axis++) {
            u32 above = axis == 0 ? 0xaa : axis == 1 ? 0xcc : 0xf0;  // the sectors whose number has this bit
            sectors &= (box.high.at[axis] > turned.at[axis]) * above | (box.low.at[axis] <= turned.at[axis]) * ~above;
        }
        return sectors;
    }

    // Or -1. Climbs from the city's own leaf, and goes down each ancestor's other child, the nearer half first.
    DEVICE int next_leaf() {
        while (pending || climbed > 1) {
            int node = pending ? scratch.pending[pending - 1][lane()] : climbed ^ 1;
            pending ? pending-- : climbed /= 2;
            while (is_promising(node)) {
                if (node >= first_leaf) return node - first_leaf;
                node = 2 * node + (key_of_node(2 * node + 1) < key_of_node(2 * node));
                scratch.pending[pending++][lane()] = node ^ 1;
            }
        }
        return -1;
    }

    DEVICE Shortlist chosen() const {
        Shortlist list;
        int room = NEAR - ALWAYS_NEAREST - (graph.hub >= 0);
        ROLLED
        for (int sector = 0; sector < SECTORS; sector++)
            if (Key key = nearest_in(sector); key > nearest.keys[ALWAYS_NEAREST - 1] && key != NOBODY)
                list.offer(key), room--;
        ROLLED
        for (int rank = 0; rank < NEAR; rank++) {
            Key key = nearest.at(rank);
            bool listed = false;
            for (int sector = 0; sector < SECTORS; sector++) listed |= nearest_in(sector) == key;
            if (rank < ALWAYS_NEAREST || (!listed && room-- > 0)) list.offer(key);
        }
        return list;
    }
};

// A kernel, a team for each leaf.
DEVICE void find_candidates(const State& state, CandidateScratch& scratch, int leaf) {
    const Graph& graph = state.graph;
    int places = graph.cities - (graph.hub >= 0), first_leaf = first_leaf_node(graph);
    for (int base = leaf * LEAF; base < lesser((leaf + 1) * LEAF, places); base += LANES) {
        bool busy = base + lane() < places;
        CandidateSearch search(graph, scratch, busy ? base + lane() : base, places, first_leaf);
        for (int next = leaf; ballot(next >= 0);)
            if (next >= 0) search.scan(next), next = search.next_leaf();
        if (busy) store_candidates(graph, search.city, search.chosen());
    }
}

// A kernel, for one team. The hub's candidates are the likeliest ends of a path: the cities whose second neighbour
// is farthest. Each lane lists its own, and then the team merges the lists.
DEVICE void find_hub_candidates(const State& state, NoScratch&, int) {
    const Graph& graph = state.graph;
    if (graph.hub < 0) return;
    Shortlist own, all;
    ROLLED
    for (int city = lane(); city < graph.hub; city += LANES)
        own.offer(Key(SATURATED - graph.near_length[i64(city) * NEAR + 2]) * (CITY_BITS + 1) + city);
    ROLLED
    for (int i = 0; i < NEAR * LANES; i++) all.offer(broadcast(own.at(i / LANES), i % LANES));
    if (lane() == 0) store_candidates(graph, graph.hub, all);
}
