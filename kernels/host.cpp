// The CPU's entry points. Any number of threads may call one at once: they share out the teams through `taken`.
#include "kernels.cuh"

// AVX2 where the processor has it, in a library that still loads where it does not.
#if defined(__x86_64__) && __has_include(<gnu/libc-version.h>) && !defined(__clang__) && __GNUC__ >= 12
#define TUNED __attribute__((flatten, target_clones("arch=x86-64-v3", "default")))
#else
#define TUNED __attribute__((flatten))
#endif

#define ENTRY(name, Scratch)                                                                             \
    TUNED static void run_##name(const State* shared, int teams, int* taken) {                           \
        const State state = *shared; /* a private copy cannot alias the arrays */                        \
        Scratch scratch;                                                                                 \
        for (int team; (team = __atomic_fetch_add(taken, 1, __ATOMIC_RELAXED)) < teams;)                 \
            name(state, scratch, state.first_team + team);                                               \
    }                                                                                                    \
    extern "C" __attribute__((visibility("default"))) void launch_##name(const State* state, int teams, int* taken) { \
        run_##name(state, teams, taken);                                                                 \
    }
KERNELS(ENTRY)
