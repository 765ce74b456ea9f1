#include "codec/score_bounds.h"

#include "base/position_list.h"

namespace rockchuck::codec {

// This runs over every byte of every long term, so it has no branches. It counts a five-byte gap as
// several positions, which only loosens the bound.
uint8_t encode_bound(Bytes lists, const uint16_t* lengths, float average) {
  constexpr float kB = 0.75F;
  const float offset = (1 - kB) / kB * average;
  float best = 0;
  uint32_t frequency = 0;
  uint32_t is_second_byte = 0;
  for (const uint8_t byte : lists) {
    frequency += 1 - is_second_byte;
    is_second_byte = ~is_second_byte & (byte - kTwoByteGap < kFiveByteMarker - kTwoByteGap ? 1 : 0);
    const float own = static_cast<float>(frequency) / (offset + static_cast<float>(*lengths));
    best = own > best ? own : best;
    const uint32_t ends_list = byte >> 7;
    lengths += ends_list;
    frequency &= ends_list - 1;
  }
  // The margin covers the rounding of floats.
  const float steps = std::ceil(16 * std::log2(best * average / kB) + 0.01F);
  return static_cast<uint8_t>(std::clamp(steps + 128, 0.0F, 255.0F));
}

} // namespace rockchuck::codec
