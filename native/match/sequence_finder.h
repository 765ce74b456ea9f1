// Finds a sequence in a stream, by Knuth-Morris-Pratt, so that the search stays linear even when
// both repeat one word a great many times.
#pragma once

#include "base/arena.h"

namespace rockchuck::match {

class SequenceFinder {
public:
  SequenceFinder(std::span<const uint32_t> sequence, Arena& arena)
      : sequence_(sequence), border_(arena.array<uint32_t>(sequence.size())) {
    border_[0] = 0;
    for (size_t i = 1; i < size(); ++i) border_[i] = step(border_[i - 1], sequence[i]);
  }

  size_t size() const { return sequence_.size(); }
  // How much of the sequence the stream ends with after `next`, given how much it did before.
  uint32_t step(uint32_t matched, uint32_t next) const {
    while (matched == size() || (matched > 0 && sequence_[matched] != next)) {
      matched = border_[matched - 1];
    }
    return matched + (sequence_[matched] == next ? 1 : 0);
  }

private:
  std::span<const uint32_t> sequence_;
  std::span<uint32_t> border_;
};

} // namespace rockchuck::match
