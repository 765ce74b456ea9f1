// The primitives of the architecture being compiled. The vector kernels are written once over
// them, keep no state and may run on any thread. kernels.h describes each kernel.
#pragma once

#if defined(__x86_64__)
#include "simd/avx2.h"
#else
#include "simd/neon.h"
#endif
