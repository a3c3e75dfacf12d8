// The CPU's entry points, which run `teams` teams on each problem. Any number of threads may call one at once:
// they share out the teams through `taken`.
#include "kernels.cuh"

// AVX2 where the processor has it, in a library that still loads where it does not.
#if defined(__x86_64__) && __has_include(<gnu/libc-version.h>) && !defined(__clang__) && __GNUC__ >= 12
#define TUNED __attribute__((flatten, target_clones("arch=x86-64-v3", "default")))
#else
#define TUNED __attribute__((flatten))
#endif

#define ENTRY(name, Scratch)                                                                                           \
    TUNED static void run_##name(const State* states, int problems, int teams, int* taken) {                           \
        Scratch scratch;                                                                                               \
        for (int job = __atomic_fetch_add(taken, 1, __ATOMIC_RELAXED); job < problems * teams;) {                      \
            const int first = job - job % teams;                                                                       \
            const State state = states[job / teams]; /* a private copy cannot alias the arrays */                      \
            for (; job < first + teams; job = __atomic_fetch_add(taken, 1, __ATOMIC_RELAXED))                          \
                name(state, scratch, state.first_team + job - first);                                                  \
        }                                                                                                              \
    }                                                                                                                  \
    extern "C" __attribute__((visibility("default"))) void launch_##name(const State* states, int problems, int teams, \
                                                                         int* taken) {                                 \
        run_##name(states, problems, teams, taken);                                                                    \
    }
KERNELS(ENTRY)
