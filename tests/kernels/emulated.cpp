// Every kernel on 32 emulated lanes, as a library that the cpu backend can load.
#include "kernels.cuh"
#include "launcher.h"

KERNELS(ENTRY)
