// Integer edge lengths in every metric, and look-ups in the candidate lists.
// Reads the graph and writes nothing. Each lane calls these functions on its own.
#pragma once
#include "common/arithmetic.cuh"
#include "common/shares.cuh"

struct alignas(16) Point {
    double x, y;
};

DEVICE Point point(const Graph& graph, int city) { return reinterpret_cast<const Point*>(graph.plane)[city]; }

RARE i64 uncommon_distance(int metric, double radius, double dx, double dy, double dz) {
    dx = greater(dx, -dx), dy = greater(dy, -dy), dz = greater(dz, -dz);
    double square = dx * dx + dy * dy + dz * dz;
    switch (metric) {
        case MANHATTAN: return i64(dx + dy + dz + 0.5);
        case MAXIMUM: return i64(greater(greater(dx, dy), dz) + 0.5);
        case PSEUDO_EUCLIDEAN: return i64(round_up(square_root(square / 10)));
        case SPHERE: return i64(radius * 2 * arc_sine(square_root(square) / 2) + 1);
        case FLOORED_2D: return i64(square_root(square));
        default: return i64(square_root(square) + 0.5);
    }
}

// The distance between two points whose coordinates differ by (dx, dy, dz).
DEVICE i64 straight_distance(const Graph& graph, double dx, double dy, double dz) {
    if (graph.metric > CEILING_2D) return uncommon_distance(graph.metric, graph.radius, dx, dy, dz);
    double length = square_root(dx * dx + dy * dy);
    return i64(graph.metric == EUCLIDEAN_2D ? length + 0.5 : round_up(length));
}

DEVICE i64 listed_distance(const Graph& graph, int a, int b) {
    if (graph.metric == MATRIX) return graph.matrix[i64(a) * graph.cities + b];
    if (a % 2 == b % 2) return ENDLESS / 8;  // no move that keeps the fixed edges joins two arrivals or departures
    int from = a % 2 ? a : b, to = a + b - from;
    return graph.matrix[i64(from / 2) * (graph.cities / 2) + to / 2];
}

DEVICE i64 penalties(const Graph& graph, int a, int b) {
    return graph.penalty ? graph.penalty[a] + graph.penalty[b] : 0;
}

DEVICE i64 distance(const Graph& graph, int a, int b) {
    if (graph.metric >= MATRIX) return listed_distance(graph, a, b) + penalties(graph, a, b);
    if (greater(a, b) == graph.hub) return 0;
    Point p = point(graph, a), q = point(graph, b);
    double dz = graph.metric > CEILING_2D && graph.height ? graph.height[a] - graph.height[b] : 0;
    return straight_distance(graph, p.x - q.x, p.y - q.y, dz);
}

// Node penalties π can change a city's edge lengths by any amount, even to below zero. That is harmless in a difference
// of lengths, but not where a length is used as a weight, as in an ant's choice. There each city's `level` is
// subtracted, which makes its shortest edges about as long as they would be among points.
DEVICE i64 apparent_length(const Graph& graph, int a, int b, i64 length) {
    return graph.level ? greater(length - graph.level[a] - graph.level[b], 1LL) : length;
}

// Every tour has the fixed edges from its construction on, since no move removes one.
DEVICE bool is_fixed(const Graph& graph, int a, int b) { return graph.partner && graph.partner[a] == b; }

DEVICE int candidate(const Graph& graph, int city, int rank) { return graph.near[city * NEAR + rank]; }

// A length as `near_length` holds it.
DEVICE int saturated(i64 length) { return int(greater<i64>(lesser<i64>(length, SATURATED), -SATURATED)); }

DEVICE i64 candidate_length(const Graph& graph, int city, int rank) {
    int length = graph.near_length[city * NEAR + rank];
    bool fits = u32(length) - u32(SATURATED) > 2;  // the two limits are that close as unsigned numbers
    return fits ? length : distance(graph, city, candidate(graph, city, rank));
}

// The rank of `other` among the city's candidates, or -1.
DEVICE int candidate_rank(const Graph& graph, int city, int other) {
    const int* row = graph.near + i64(city) * NEAR;
    int found = 0;
    VECTORISED
    for (int rank = 0; rank < NEAR; rank++) found = greater(found, -int(row[rank] == other) & (rank + 1));
    return found - 1;
}
