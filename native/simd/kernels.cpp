#include "simd/kernels.h"

#include <array>

#include "simd/scalar.h"
#include "simd/vector_kernels.h"

namespace rockchuck::simd {
namespace {

// Starts as the scalar version, so that static initialisers which run before ours can use it.
constinit Kernels chosen = scalar::kKernels;
[[maybe_unused]] const Kernels& fastest = chosen = *available().back();

} // namespace

constinit const Kernels& kernels = chosen;

std::span<const Kernels* const> available() noexcept {
  static const std::array versions{&scalar::kKernels, vector_kernels()};
  return std::span(versions).first(versions.back() == nullptr ? 1 : 2);
}

} // namespace rockchuck::simd
