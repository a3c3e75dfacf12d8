// The GPU's entry points, one per kernel. Each team is a CUDA block of one warp, so that a slow team holds up no other.
#include "kernels.cuh"

// The kernels mostly wait for memory, so registers are limited to let this many teams share a multiprocessor. On an
// H200, `hybrid` took a tenth less time with 20 than with 32, which spills far more. Batches did alike with both.
#if __CUDA_ARCH__ == 800 || __CUDA_ARCH__ == 900 || __CUDA_ARCH__ == 1000
#define RESIDENT_TEAMS 20
#else
#define RESIDENT_TEAMS 16
#endif

// The state of a single problem is a constant of the launch. A batch of problems has an array of states, and one row of
// the grid per problem. A job compiles only the form that it needs.
#if defined(BATCHES)
#define PARAMETER const State* __restrict__ states
#define STATE states[blockIdx.y]
#else
#define PARAMETER const __grid_constant__ State state
#define STATE state
#endif

#define ENTRY(name, Scratch)                                                                       \
    extern "C" __global__ void __launch_bounds__(LANES, RESIDENT_TEAMS) launch_##name(PARAMETER) { \
        __shared__ Scratch scratch;                                                                \
        name(STATE, scratch, STATE.first_team + blockIdx.x);                                       \
    }
KERNELS(ENTRY)
