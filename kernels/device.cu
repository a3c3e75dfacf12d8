// The GPU's entry points: a block of one warp for each team, so that a slow ant holds up no other.
#include "kernels.cuh"

// Registers for 32 warps on a multiprocessor where it takes that many blocks: the ants wait on memory.
#if __CUDA_ARCH__ == 800 || __CUDA_ARCH__ == 900 || __CUDA_ARCH__ == 1000
#define RESIDENT_TEAMS 32
#else
#define RESIDENT_TEAMS 16
#endif

#define ENTRY(name, Scratch)                                                                        \
    extern "C" __global__ void __launch_bounds__(LANES, RESIDENT_TEAMS)                             \
        launch_##name(const __grid_constant__ State state) {                                        \
        __shared__ Scratch scratch;                                                                 \
        name(state, scratch, state.first_team + blockIdx.x);                                        \
    }
KERNELS(ENTRY)
