#include "base/arena.h"

namespace rockchuck {

void Arena::open_chunk(size_t size) {
  constexpr size_t kChunkBytes = size_t{64} << 10;
  if (top_.chunks_used == chunks_.size()) chunks_.emplace_back();
  Buffer& chunk = chunks_[top_.chunks_used];
  if (chunk.size() <= size) {
    Buffer larger;
    larger.resize(std::max(size + kChunkBytes, std::min(bytes_, kKeptBytes)));
    bytes_ += larger.size() - chunk.size();
    chunk = std::move(larger);
  }
  top_ = {top_.chunks_used + 1, chunk.begin(), chunk.end()};
}

void Arena::release() {
  chunks_.clear();
  bytes_ = 0;
}

} // namespace rockchuck
