#include "simd/vector_kernels.h"

namespace rockchuck::simd {

const Kernels* vector_kernels() {
  return nullptr;
}

} // namespace rockchuck::simd
