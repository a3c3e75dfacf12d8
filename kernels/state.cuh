// The arguments of every kernel, passed by value as one struct, `State`. Python builds its view of these structs and
// constants from this file (gpu_aco/device/layout.py), so keep to one `type name;` per line. A comment in brackets
// gives an array's shape.
//
// Terms used throughout the kernels:
// - A team is a group of threads, called lanes, that work together. It is a warp on the GPU (team.cuh).
// - A city's candidates are the few neighbours to which the search tries new edges.
// - A leaf is LEAF consecutive cities, and a group is LEAF consecutive leaves. Both are subtrees of a k-d tree.
// - The daemon is the ant colony literature's name for the local search (common/daemon.cuh).
// - A tour's order lists its cities, its position is the inverse, and its links are each city's two neighbours.
// - An edit removes some edges of a tour and joins their ends in another way (common/edit.cuh).
// - A proposal is an edit that has passed the acceptance rule, and waits to be committed (hybrid/outbox.cuh).
// - A stretch is a range of consecutive city numbers, and so a compact area, that one team of crossover works on.
#pragma once
#include "team.cuh"
#include "tuning.cuh"

constexpr int NEAR = 10;               // candidates per city, in local search and throughout `hybrid`
constexpr int LEAF = 32;               // cities per leaf and leaves per group; a leaf is one word of a bit set
constexpr int BLOCK = 256;             // cities per team, in kernels that treat every city alike
constexpr int LONGEST_STRETCH = 4096;  // the most cities in a stretch
constexpr int EDIT_WORDS = 2048;       // room for one team's proposals in one generation
constexpr int REMEMBERED = 256;        // failed AB-cycles that each team of crossover remembers
constexpr int SPARE_COUNTS = 4;        // counters per city for the pheromone of edges that are not candidates
constexpr int SATURATED = 2147483647;  // stands for a candidate's length that does not fit 32 bits

// The values of `Graph::metric`.
constexpr int EUCLIDEAN_2D = 0;
constexpr int CEILING_2D = 1;
constexpr int EUCLIDEAN_3D = 2;
constexpr int MANHATTAN = 3;
constexpr int MAXIMUM = 4;
constexpr int PSEUDO_EUCLIDEAN = 5;
constexpr int SPHERE = 6;
constexpr int FLOORED_2D = 7;
constexpr int MATRIX = 8;
constexpr int ASYMMETRIC = 9;  // a matrix whose row r is two cities: the arrival 2r, and the departure 2r + 1

// The tallies, which count events for the benchmarks and the GPU check.
constexpr int AB_CYCLES = 0;  // AB-cycles that crossover evaluated
constexpr int REPAIRS = 1;    // local searches by perturbation ants
constexpr int OUTGROWN = 2;   // edits dropped because they were too large
constexpr int PROPOSED = 3;   // edits that passed the acceptance rule
constexpr int COMMITTED = 4;  // proposals that were applied
constexpr int TALLIES = 5;

// The problem, with cities renumbered in k-d tree order.
struct Graph {
    int cities;
    int metric;
    // The city at which an open path is cut and ants set out, or -1. Among points it is a dummy city at distance zero
    // from all others.
    int hub;
    const int* partner;    // [cities]: the far end of the city's fixed edge, or -1; null if none is fixed
    double radius;         // of the sphere, in length units
    const double* plane;   // [cities][2]
    const double* height;  // [cities], or null in the plane
    const i64* matrix;     // [rows][rows], or null
    const i64* penalty;    // [cities]: π, which is added to each of the city's edges in a matrix; or null
    const i64* level;      // [cities]: see `apparent_length`; null unless there are penalties
    const int* preferred;  // [cities][NEAR]: the caller's own candidates, and then -1; or null
    int* near;             // [cities][NEAR], nearest first
    int* near_length;      // [cities][NEAR]
    double* leaf_box;      // [leaves][6]: low and high corner; null for a matrix
    double* group_box;     // [groups][6]
    double* tree_box;      // [nodes][12], only while the candidates are being found
};

// The work space for sorting points into k-d tree order.
constexpr int GROUP = 1024;  // cities per group of LEAF leaves
struct KdOrder {
    int points;
    int span;         // the points in a node of the level that is being split
    int rounds;       // of partitioning, done at this level
    double* sites;    // [points][4]: x, y, z and index
    double* spare;    // [points][4]; the result, in the end
    double* corners;  // [groups][2][4]: low and high
    int* ahead;       // [groups]: the points that precede the pivot
    double* pivots;   // [nodes][4]
    int* selections;  // [nodes][3]: the two ends of the range that is yet to be split, and the axis
};

// A minimum spanning tree under the weights cost(a, b) + π(a) + π(b), by Borůvka's algorithm.
constexpr int EDGE_BLOCK = 1024;  // edges per team
constexpr int RELATIVES = 6;      // relative neighbours per city, at most
struct Tree {
    int special;            // the city that a 1-tree joins last, which this tree leaves out
    int merges;             // rounds of merging components, done so far
    int edges;              // in the sparse graph; 0 if the tree may use any edge
    int edge_bits;          // enough to number them, or the cities
    int finer;              // a cost is a length shifted left by this many bits,
    int coarser;            // or right by this many
    i64 ceiling;            // that no cost and no |π| exceeds
    const i64* pi;          // [cities]
    const int* ends;        // [edges][2]
    i64* cost;              // [edges]
    i64* crossing;          // [edges][2]: for each block of edges, those that still join two components
    int* crossings;         // [blocks]: their number
    int* component;         // [cities]: leads to the component's root
    int* hook;              // [cities]: the component that a root joins
    u64* cheapest;          // [cities]: by root, the complement of its cheapest edge's key
    u64* limit;             // [cities]: by root, the complement of a weight that its cheapest edge does not exceed
    int* foreign;           // [cities]: the nearest city in another component, or -1 if it is not known
    u64* foreign_weight;    // [cities]: the weight of that edge, or a lower bound on it
    i64* node_labels;       // [nodes][2]: by node of the k-d tree, its least π, and its component if it has only one
    int* tree_edge;         // [cities][2]: the edge by which a root joined another component
    int* degree;            // [cities]
    u64* totals;            // [2]: the number of the tree's edges, and their cost
    u64* alpha_keys;        // [NEAR][cities]
    int* alpha_nearest;     // [cities][NEAR]
    i64* least_alpha;       // [cities]: the least α among a city's edges, if it is negative
    int* relatives;         // [cities][RELATIVES]: relative neighbours, nearest first, and then -1; or null
    const int* dendrogram;  // [2][rows]: an order in which every single-linkage cluster is a run, and its inverse
    const i64* linkage;     // [rows]: the weight that joins a place in that order to the one before
};

// The assignment problem of a matrix, by Bertsekas's auction: rows bid for columns.
constexpr int BUCKETS = 32;  // the groups into which the columns are divided
struct Auction {
    i64 multiplier;  // of the matrix's entries
    i64 increment;   // ε
    i64* price;      // [rows]
    int* owner;      // [rows]: by column, its row or -1
    int* bidders;    // [rows + 1]: the number of rows that have no column, and a stack of them
    int* favourite;  // [rows][BUCKETS]: the column that had the least cost + price when the bucket was last read, or -1
    i64* its_cost;   // [rows][BUCKETS]: that column's
    i64* others_low;  // [rows][BUCKETS]: a lower bound on cost + price, among the bucket's other columns
};

// The tours that ants build, which in `hybrid` are the population.
struct Tours {
    int count;
    int* order;     // [count][cities]
    int* position;  // [count][cities]: the inverse of order
    i64* length;    // [count]
    u32* visited;   // [count][leaves]; in `hybrid`, the cities that are yet to be visited or searched from
};

// Pheromone on candidate edges. The last two slots of a row hold those of the best tour's edges that are not
// candidates, or the city itself.
struct Trails {
    int width;
    int* city;          // [cities][width]
    float* pheromone;   // [cities][width]: τ
    float* visibility;  // [cities][width]: η^β, relative to the city's nearest neighbour
    int* best_links;    // [cities][2], or -1 before the first best tour
    double alpha;
    double beta;
    u32 exploit_below;  // q0, out of 2^24
};

// τ ← keep·τ + add
struct Update {
    float keep;
    float add;
};

// The pheromone that ants deposit. It is counted in whole units, called drops, so that the order of adding does not
// matter.
struct Deposits {
    const u64* drops_per_edge;  // [tours]: what each ant deposits on each of its edges
    u64* drops;                 // [cities][width]; zero between updates
    double drop;                // the pheromone in one drop
    double least;               // τmin
    double most;                // τmax
};

// Ways to divide the cities into compact regions of whole leaves. Tour t starts from partition t % partitions.
// With one region, the arrays are null.
struct Regions {
    int count;  // in each partition
    int partitions;
    const int* of_leaf;     // [partitions][leaves]
    const int* leaves;      // [partitions][leaves], region by region
    const int* first_leaf;  // [partitions][count + 1]: where a region begins in `leaves`
    const int* first_city;  // [partitions][count + 1]: where a region begins in a tour's order
    int* exchanges;         // [tours][count][4]: the 2-exchange that joins a region's subtour to an earlier one
    int guided_every;       // one tour in this many follows the guide
    const int* guide;       // [cities][2]: the neighbours that a guided ant favours, or null
};

// The population of `hybrid`, and the settings of the teams that propose edits to its tours.
struct Population {
    // Cities per team in crossover and in `mend`. It is a multiple of LEAF.
    int stretch;
    int crossovers;           // teams of crossover per tour and generation
    int perturbers;           // perturbation ants per tour and generation
    int ants;                 // the outboxes per tour that `combine` reads
    int kicks;                // double-bridge kicks per perturbation ant
    int searches;             // local searches with no kick, per perturbation ant
    int focused;              // the length of `focus`, or 0 if perturbation ants may start anywhere
    const int* focus;         // [focused]: the cities from which perturbation ants start
    const int* receivers;     // [count]: the tour that each tour's teams work on: usually that tour itself
    int chain_moves;          // the most 3-opt moves in one Lin-Kernighan chain
    int incumbents;           // 1 if tour 0 is the best so far, which stays at T = 0 and is no donor; else 0
    int extra_cycles;         // AB-cycles that may be added to one whose subtours cannot be merged
    int mending;              // 1 during `mend`, the local search on whole tours
    double alpha;             // the weight of pheromone in a perturbation ant's choices
    double temperature;       // T, the weight of edge entropy, per unit of `entropy_cost`
    u64* links;               // [count][cities]: both neighbours, the lesser in the low half
    int* usage;               // [cities × (NEAR + SPARE_COUNTS)]: the pheromone f: how many tours use an edge
    const int* entropy_cost;  // [count + 1]: by f, what one more tour on a unit edge adds to C (population.cuh)
    u32* failures;            // [count][crossovers][REMEMBERED]: hashes of AB-cycles that failed
    int* edits;               // [ants + 1][count][EDIT_WORDS]: each team's outbox
    int* edit_words;          // [ants + 1][count]: the words in use in each outbox
    int* conflicts;           // [ants][count]: the worst conflict in each outbox
    u64* tallies;             // [count][TALLIES]
};

// What commit.cuh and relist.cuh keep about each tour. Positions come in blocks of 2^shift.
struct Commits {
    int shift;
    int blocks;
    u64* edited;        // [count]: the last round in which the tour's links changed
    u32* marks;         // [count][leaves]: the positions that edits touch
    u64* claims;        // [count][cities]: by position; zero unless it is marked
    u64* block_claims;  // [count][blocks]: the highest claim in each block
    int* sublists;      // [count][2 × blocks][2]
};

// The further state of a small problem in a batch.
constexpr int TABLE_CITIES = 1024;  // the most cities for which all distances are tabulated
constexpr int SPARE_BITS = 20;      // bits by which a table of whole-number distances may be shifted left
constexpr int TRIAL_ARRAYS = 4;     // in iterated local search: the order and position of two tours
struct Batch {
    int whole;  // whether the table's distances are whole numbers, which must keep all their digits
    // [rows + work rows][rows rounded up to 8]: the table's leading bits, and the work space of its relaxation
    // (coarse_table.cuh); null if there is no table.
    int* coarse;
    int* tree_tour;    // [cities]: a shortest tour that the set-up found, from city 0; its second entry is 0 if none
    int kicks;         // of iterated local search, per tour and generation
    int bridges;       // the most double bridges in one kick
    int* trials;       // [count][TRIAL_ARRAYS][cities]
    int* best_order;   // [cities]: the shortest tour so far
    i64* best_length;  // [2]: its length; before the search, the set-up's lower bound and typical spread
};

struct State {
    Graph graph;
    KdOrder kd;
    Tree tree;
    Auction auction;
    Tours tours;
    Trails trails;
    Deposits deposits;
    Regions regions;
    Population population;
    Commits commits;
    Batch batch;
    u64 seed;
    u64 round;       // counts the steps of the search, so that each has its own random numbers
    int first_team;  // the number of this launch's first team
    int begin;       // the steps, or cities, that this launch covers in each tour
    int end;
    int exchanges;   // the daemon's moves: 2 for 2-opt, 3 for 3-opt
    int source;      // the tour to adopt
    int runners_up;  // N of the nonlinear rule
    Update update;
    Update runner_up_update;
};
