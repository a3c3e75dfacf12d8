// For a round of spanning_tree.cuh on points, each component's cheapest edge among all edges, which is what makes a
// 1-tree a true bound. The candidates give each component a limit, and each city then searches the k-d tree for a
// cheaper edge. Reads the graph, π and the components. Each lane takes one city.
#pragma once
#include "preprocess/candidates.cuh"
#include "preprocess/spanning_tree.cuh"

constexpr int MIXED = -1, EMPTY = -2;  // in the place of a node's component

struct NodeLabel {
    i64 least_pi = ENDLESS, component = EMPTY;

    DEVICE void enclose(const NodeLabel& other) {
        least_pi = lesser(least_pi, other.least_pi);
        if (other.component != EMPTY)
            component = component == EMPTY || component == other.component ? other.component : MIXED;
    }
};

DEVICE NodeLabel* node_labels(const State& state) { return reinterpret_cast<NodeLabel*>(state.tree.node_labels); }

// A kernel, a team for each group of leaves.
DEVICE void label_leaves(const State& state, NoScratch&, int group) {
    int first_node = first_leaf_node(state.graph);
    for (int leaf = group * LEAF + lane(); leaf < (group + 1) * LEAF; leaf += LANES) {
        NodeLabel label;
        ROLLED
        for (int city = leaf * LEAF; city < lesser((leaf + 1) * LEAF, state.graph.cities); city++)
            if (city != state.tree.special) label.enclose({state.tree.pi[city], state.tree.component[city]});
        node_labels(state)[first_node + leaf] = label;
    }
    enclose_ancestors(node_labels(state), first_node + group * LEAF, LEAF);
}

// A kernel, for one team.
DEVICE void label_tree(const State& state, NoScratch&, int) {
    int groups = first_leaf_node(state.graph) / LEAF;
    for (int group = lane(); group < groups; group += LANES)
        if (group * GROUP >= state.graph.cities) node_labels(state)[groups + group] = NodeLabel();
    enclose_ancestors(node_labels(state), groups, groups);
}

// A kernel, a team for each block of cities. The weights of edges that lead out of a component limit its search.
DEVICE void limit_components(const State& state, NoScratch&, int block) {
    const Tree& tree = state.tree;
    each_in_block(state.graph, block, [&](int city) {
        int own = tree.component[city], partner = state.graph.partner ? state.graph.partner[city] : -1;
        auto leads_out = [&](int other) { return other >= 0 && other != tree.special && tree.component[other] != own; };
        if (city == tree.special) return;
        if (leads_out(partner)) tree.foreign[city] = partner;
        if (leads_out(tree.foreign[city])) {
            atomic_max(tree.limit + own, ~tree.foreign_weight[city]);
            return;
        }
        tree.foreign[city] = -1;
        ROLLED
        for (int rank = 0; rank < NEAR; rank++)
            if (int other = candidate(state.graph, city, rank); leads_out(other))
                atomic_max(tree.limit + own,
                           ~edge_weight(state, cost_of(tree, candidate_length(state.graph, city, rank)), city, other));
    });
}

struct CheapestScratch {
    int pending[TREE_DEPTH + 1][LANES];  // a stack of nodes
};

struct CheapestSearch {
    const State& state;
    int city, own;
    u64 below;  // the weight of the best edge so far, or just over the component's limit
    int found = -1;

    DEVICE void scan(int leaf) {
        const Tree& tree = state.tree;
        ROLLED
        for (int other = leaf * LEAF; other < lesser((leaf + 1) * LEAF, state.graph.cities); other++) {
            i64 cost = cost_of(tree, distance(state.graph, city, other));
            u64 weight = weight_of(tree, cost, tree.pi[city], tree.pi[other]);
            if ((weight < below) & (tree.component[other] != own) && other != tree.special)
                below = weight, found = other;
        }
    }

    DEVICE bool is_promising(int node, const Vector& here) const {
        NodeLabel label = node_labels(state)[node];
        if (label.component == own || label.component == EMPTY) return false;
        Vector gap = tree(state.graph)[node].upright.gap_to(here);
        // One unit less allows for the last digit of an arc sine.
        i64 length = greater(straight_distance(state.graph, gap.at[0], gap.at[1], gap.at[2]) - 1, 0LL);
        return weight_of(state.tree, cost_of(state.tree, length), state.tree.pi[city], label.least_pi) < below;
    }

    // Climbs from the city's own leaf, and goes down each ancestor's other child.
    DEVICE void run(CheapestScratch& scratch) {
        Vector here = location(state.graph, city);
        int first_leaf = first_leaf_node(state.graph), climbed = first_leaf + city / LEAF, pending = 0;
        for (int node = climbed;;) {
            if (is_promising(node, here)) {
                if (node < first_leaf) {
                    scratch.pending[pending++][lane()] = 2 * node + 1, node *= 2;
                    continue;
                }
                scan(node - first_leaf);
            }
            if (!pending && climbed == 1) return;
            node = pending ? scratch.pending[pending - 1][lane()] : climbed ^ 1;
            pending ? pending-- : climbed /= 2;
        }
    }
};

// A kernel, a team for each leaf. Components only grow, so what a city found in an earlier round holds as a bound.
DEVICE void find_cheapest_edges(const State& state, CheapestScratch& scratch, int leaf) {
    const Graph& graph = state.graph;
    const Tree& tree = state.tree;
    for (int city = leaf * LEAF + lane(); city < lesser((leaf + 1) * LEAF, graph.cities); city += LANES) {
        int own = tree.component[city];
        u64 limit = lesser(~tree.limit[own], u64(ENDLESS));
        if (city == tree.special || tree.foreign_weight[city] > limit) continue;
        if (tree.foreign[city] < 0) {
            CheapestSearch search = {state, city, own, limit + 1};
            search.run(scratch);
            tree.foreign[city] = search.found, tree.foreign_weight[city] = search.below;
        }
        if (tree.foreign[city] >= 0)
            offer_edge(tree, own, tree.component[tree.foreign[city]],
                       tree.foreign_weight[city] << tree.edge_bits | city);
    }
}
