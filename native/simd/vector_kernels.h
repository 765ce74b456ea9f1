// The vector version of the kernels for the architecture being compiled.
#pragma once

#include "simd/kernels.h"

namespace rockchuck::simd {

// Null if this processor cannot run it. Any thread may call this, even before main.
const Kernels* vector_kernels();

} // namespace rockchuck::simd
