// Teams and lanes, in which every kernel is written. A lane is one thread, and a team is a group of lanes that work
// together on one job, such as one ant. A team is a warp of 32 lanes on the GPU, a single lane on the CPU, and 32
// fibers in the tests. This file defines the same primitives for all three.
//
// Lanes divide work with `for (int i = lane(); i < count; i += LANES)`, and exchange results through the primitives,
// which every lane must reach. Code outside such loops runs on every lane with the same values. Only lane 0 writes
// there, and a sync() must separate each write from the other lanes' earlier and later accesses to the same memory.
#pragma once

using u8 = unsigned char;
using u16 = unsigned short;
using u32 = unsigned int;
using u64 = unsigned long long;
using i64 = long long;

#if defined(__CUDACC__)

#define DEVICE __device__ __forceinline__
#define RARE __device__ __noinline__
#define UNROLLED _Pragma("unroll")
#define ROLLED _Pragma("unroll 1")  // saves compile time where unrolling gains little
#define VECTORISED UNROLLED
#define ballot team_ballot  // CUDA's headers hold the plain name for a retired function
constexpr int LANES = 32;
constexpr u32 ALL_LANES = 0xffffffffu;

DEVICE int lane() { return threadIdx.x; }
DEVICE void sync() { __syncwarp(); }
DEVICE u32 ballot(bool vote) { return __ballot_sync(ALL_LANES, vote); }
template <class T> DEVICE T broadcast(T value, int from) { return __shfl_sync(ALL_LANES, value, from); }
template <class T> DEVICE T team_sum(T value) {
    for (int step = 16; step; step /= 2) value += __shfl_xor_sync(ALL_LANES, value, step);
    return value;
}
#if __CUDA_ARCH__ >= 800  // which reduces 32-bit numbers in one instruction
DEVICE u32 team_sum(u32 value) { return __reduce_add_sync(ALL_LANES, value); }
DEVICE u32 team_min(u32 value) { return __reduce_min_sync(ALL_LANES, value); }
DEVICE u32 team_max(u32 value) { return __reduce_max_sync(ALL_LANES, value); }
#else
DEVICE u32 team_min(u32 value) {
    for (int step = 16; step; step /= 2) value = min(value, __shfl_xor_sync(ALL_LANES, value, step));
    return value;
}
#endif
DEVICE u32 prefix_sum(u32 value) {  // inclusive
    for (int step = 1; step < 32; step *= 2) {
        u32 below = __shfl_up_sync(ALL_LANES, value, step);
        if (lane() >= step) value += below;
    }
    return value;
}

DEVICE int count_bits(u32 bits) { return __popc(bits); }
DEVICE int lowest_bit(u32 bits) { return __ffs(bits) - 1; }
DEVICE int highest_bit(u32 bits) { return 31 - __clz(bits); }
DEVICE double square_root(double x) { return sqrt(x); }
DEVICE double round_up(double x) { return ceil(x); }
DEVICE void atomic_add(int* total, int amount) { atomicAdd(total, amount); }
DEVICE void atomic_add(u64* total, u64 amount) { atomicAdd(total, amount); }
DEVICE u64 atomic_max(u64* word, u64 value) { return atomicMax(word, value); }  // returns the old value
DEVICE void atomic_or(u32* word, u32 bits) { atomicOr(word, bits); }
// Atomic operations on a word that only one team uses, so that a CPU need not lock it. They return the old value.
DEVICE u32 shared_and(u32* word, u32 bits) { return atomicAnd(word, bits); }
DEVICE u32 shared_min(u32* word, u32 value) { return atomicMin(word, value); }
template <class T> DEVICE void prefetch(const T*, int) {}  // other warps hide the wait
template <class T> DEVICE T atomic_read(const T* word) { return *(const volatile T*)word; }
DEVICE u32 compare_and_swap(u32* word, u32 expected, u32 value) { return atomicCAS(word, expected, value); }

#else

#define DEVICE inline
#define RARE __attribute__((noinline)) inline
#define UNROLLED
#define ROLLED
#define VECTORISED _Pragma("GCC unroll 1")  // GCC otherwise unrolls a short loop before it can vectorise it

#if defined(EMULATED_LANES)

constexpr int LANES = 32;
int lane();
// Waits for all lanes, checks that they came from the same source line, and returns what each one brought.
const u64* gather(u64 value, int line);
#define CALLER int line = __builtin_LINE()

inline void sync(CALLER) { gather(0, line); }
template <class T> T broadcast(T value, int from, CALLER) { return T(gather(u64(value), line)[from]); }
template <class T, class Fold> T fold_lanes(T value, int count, int line, Fold fold) {
    const u64* all = gather(u64(value), line);
    T result = T(all[0]);
    for (int i = 1; i < count; i++) result = fold(result, T(all[i]));
    return result;
}
template <class T> T team_sum(T value, CALLER) {
    return fold_lanes(value, LANES, line, [](T a, T b) { return a + b; });
}
inline u32 team_min(u32 value, CALLER) {
    return fold_lanes(value, LANES, line, [](u32 a, u32 b) { return a < b ? a : b; });
}
inline u32 prefix_sum(u32 value, CALLER) {
    return fold_lanes(value, lane() + 1, line, [](u32 a, u32 b) { return a + b; });
}
inline u32 ballot(bool vote, CALLER) { return team_sum(u32(vote) << lane(), line); }

#else

constexpr int LANES = 1;
constexpr int lane() { return 0; }
inline void sync() {}
inline u32 ballot(bool vote) { return vote; }
template <class T> T broadcast(T value, int) { return value; }
template <class T> T team_sum(T value) { return value; }
inline u32 team_min(u32 value) { return value; }
inline u32 prefix_sum(u32 value) { return value; }

#endif

inline int count_bits(u32 bits) { return __builtin_popcount(bits); }
inline int lowest_bit(u32 bits) { return __builtin_ctz(bits); }
inline int highest_bit(u32 bits) { return 31 - __builtin_clz(bits); }
inline double square_root(double x) { return __builtin_sqrt(x); }
inline double round_up(double x) { return __builtin_ceil(x); }
template <class T> void atomic_add(T* total, T amount) { __atomic_fetch_add(total, amount, __ATOMIC_RELAXED); }
inline u64 atomic_max(u64* word, u64 value) {
    u64 seen = __atomic_load_n(word, __ATOMIC_RELAXED);
    while (seen < value && !__atomic_compare_exchange_n(word, &seen, value, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
    }
    return seen;
}
inline void atomic_or(u32* word, u32 bits) { __atomic_fetch_or(word, bits, __ATOMIC_RELAXED); }
inline u32 shared_and(u32* word, u32 bits) {
    u32 held = *word;
    *word = held & bits;
    return held;
}
inline u32 shared_min(u32* word, u32 value) {
    u32 held = *word;
    *word = value < held ? value : held;
    return held;
}
template <class T> __attribute__((always_inline)) inline void prefetch(const T* first, int count) {
    for (int i = 0; i < count; i += 64 / sizeof(T)) __builtin_prefetch(first + i, 0, 2);
}
template <class T> T atomic_read(const T* word) { return __atomic_load_n(word, __ATOMIC_RELAXED); }
inline u32 compare_and_swap(u32* word, u32 expected, u32 value) {
    __atomic_compare_exchange_n(word, &expected, value, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
    return expected;
}

#endif

// The rest is built from the primitives, once for all three.

constexpr i64 ENDLESS = 0x3fffffffffffffffLL;  // greater than any length, and a length may still be added to it

template <class T> DEVICE T lesser(T a, T b) { return a < b ? a : b; }
template <class T> DEVICE T greater(T a, T b) { return a < b ? b : a; }
template <class To, class From> DEVICE To same_bits(From value) {
    union {
        From from;
        To to;
    } both = {value};
    return both.to;
}

// Turns a uniform 32-bit number into one below `limit`.
DEVICE u32 scaled_below(u32 draw, u32 limit) { return u32(u64(draw) * limit >> 32); }

#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ < 800
DEVICE u32 team_max(u32 value) { return ~team_min(~value); }
#endif

// Returns the lane with the least cost. The least rank wins a tie.
DEVICE int cheapest_lane(i64 cost, u32 rank) {
    if (LANES == 1) return 0;
    u32 high = u32(u64(cost) >> 32) ^ 0x80000000u, low = u32(cost);
    bool ahead = team_min(high) == high;
    ahead &= team_min(ahead ? low : ~0u) == low;
    ahead &= team_min(ahead ? rank : ~0u) == rank;
    return lowest_bit(ballot(ahead));
}

// Returns the least i below `count` that passes the test, or -1. Lane i % LANES tests i.
template <class Test> DEVICE int first_of(int count, Test test) {
    for (int base = 0; base < count; base += LANES)
        if (u32 votes = ballot(base + lane() < count && test(base + lane()))) return base + lowest_bit(votes);
    return -1;
}

// The whole team visits, in order, each i below `count` that passes the test. Up to LANES tests run ahead of the
// visits, so a visit must be harmless even if an earlier one has changed the outcome of its test.
template <class Test, class Visit> DEVICE void each_of(int count, Test test, Visit visit) {
    for (int base = 0; base < count; base += LANES)
        for (u32 votes = ballot(base + lane() < count && test(base + lane())); votes; votes &= votes - 1)
            visit(base + lowest_bit(votes));
}

// Runs `write(i, read(i))` for i below `count`, for reads that do not depend on these writes. A warp issues
// several reads before it waits for the first, which a plain loop over aliasing arrays cannot do.
template <class Read, class Write> DEVICE void stream(int count, Read read, Write write) {
    constexpr int DEPTH = LANES == 1 ? 1 : 8;
    for (int base = lane(); base < count; base += DEPTH * LANES) {
        decltype(read(0)) held[DEPTH] = {};
        UNROLLED
        for (int j = 0; j < DEPTH; j++)
            if (base + j * LANES < count) held[j] = read(base + j * LANES);
        UNROLLED
        for (int j = 0; j < DEPTH; j++)
            if (base + j * LANES < count) write(base + j * LANES, held[j]);
    }
}
