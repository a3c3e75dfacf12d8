// The tuned constants of `hybrid`'s kernels, each with its reason. The rest are in gpu_aco/hybrid/tuning.py, and
// state.cuh defines the terms. "Did alike" means that the final gaps were within the noise of each other.
#pragma once
#include "team.cuh"

// Candidates

// A point's candidates always include this many nearest neighbours. Values from 4 to 7 did alike.
constexpr int ALWAYS_NEAREST = 4;
// In a matrix, they always include this many α-nearest neighbours. Values from 5 to 8 did alike.
constexpr int ALWAYS_ALPHA_NEAREST = 7;
// The most leaves that a city scans to find a candidate in each sector. Only rare points, such as the centre of a
// circle of cities, would need more.
constexpr int MOST_LEAVES = 64;

// Starting tours

// q0, the chance that an ant takes the nearest unvisited candidate, out of 2^24. At 1 the tours were too much alike,
// and 0.6 cost the local search a third more for no gain.
constexpr u32 START_EXPLOITS_BELOW = u32(0.9 * (1 << 24));
// The same for an ant that follows a guide. With 0.97, random matrices ended half as far again from the optimum.
constexpr u32 GUIDED_EXPLOITS_BELOW = u32(0.995 * (1 << 24));
// The most batches of cities that a region's local search takes in one launch, which bounds the launch's time. An
// ordinary region needs about 800.
constexpr int MOST_BATCHES = 1200;
// After the regions are joined, local search starts from a city if one of its candidates in another region is this many
// times nearer than one of its tour neighbours. Crossover repairs the rest of the borders more cheaply.
constexpr int FAR_NEARER = 6;

// Crossover

// The most edges that one edit removes. 128 gave clearly longer tours, and 512 no shorter ones.
constexpr int MOST_CUTS = 256;
constexpr int MOST_CYCLES = 16;  // the most AB-cycles in one edit
constexpr u32 MEMORY = 12;       // generations for which a cycle that failed is not tried again; 6 to 24 did alike
// A GPU waits for its slowest team, so a team leaves its other cycles to a later generation once it has searched this
// many cities per city of its stretch. Walking and sorting a cut costs as much as searching several cities.
constexpr int EFFORT_PER_CITY = 8, EFFORT_PER_CUT = 8;

// Subtour merging

// The reach is the number of cities searched on each side of a cut. It grows with what the edit can gain, since an
// AB-cycle that saves a long edge leaves large subtours, whose cheapest merge may be far from the cut. A fixed reach of
// 20, 100 or 1,000 gave longer tours on circuits.
constexpr double REACH_PER_EDGE = 80, LEAST_REACH = 60;  // per mean edge length of gain; and the minimum
// The search first goes only this far, and a merge that it finds lowers what there is to gain. In space that is nearly
// always enough. Values from 3 to 16 did alike.
constexpr int FIRST_REACH = 16;
constexpr int MOST_REACH = 1500;  // summed over a subtour's pieces, since a GPU waits for the longest search
constexpr int MERGE_BREADTH = 8;  // candidates tried per city; 5 did no better

// Perturbation ants

// The most steps along candidate edges between the two halves of a double bridge.
constexpr int KICK_WALK = 50;
// Attempts to find a second half that interleaves with the first. Later attempts walk less far.
constexpr int KICK_TRIES = 12;
// An ant draws this many cities, and starts from the one whose edges have least pheromone. 12 gained too little.
constexpr int DOUBT_DRAWS = 3;
constexpr int CHAIN_BREADTH = 6;  // candidates tried after a chain's first move; 3 did worse
// The most cities that one repair searches from, since the slowest ant decides how long a generation takes.
constexpr int REPAIR_CITIES = 40;
// The pheromone that every edge has besides its f, as a share of the population. It is 1/N of the nonlinear rule.
constexpr float UNTRODDEN = 0.05f;

// Commit

// Among edits that move fewer cities than this, the greater gain has priority. With 16, tours ended a tenth further
// from the optimum.
constexpr int SMALL_MOVE = 4096;

// The most cuts of an edit that is combined from conflicting ones, and those of them that are kept for merging. That
// holds a generation's conflicts among 100,000 points in space.
constexpr int COMBINED_CUTS = 672, MERGING_CUTS = 64;

// Iterated local search, on the smallest problems of a batch

// Kicks must be large. On 100 cities the repair undid most of those with segments of up to 8 cities, or with short
// new edges, and tours ended seven times as far from the optimum.
constexpr int LONGEST_SEGMENT = 50;
// A kick draws this many edges for each cut, and takes the longest and least used. Values from 2 to 4 did alike.
constexpr int CUT_DRAWS = 3;
// The most by which a repaired kick may lengthen the tour and still be kept, in units of `typical_spread`. Values from
// 0.2 to 2 did alike.
constexpr float TOLERANCE = 0.6f;
