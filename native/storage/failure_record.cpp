#include "storage/failure_record.h"

#include <chrono>

#include "codec/file_header.h"

namespace rockchuck::storage {
namespace {

struct Stored {
  uint64_t checksum; // of the rest; never 0
  uint64_t epoch_ms;
  uint32_t code;
  uint32_t size;
  std::array<char, 1000> message;

  uint64_t expected_checksum() const {
    return uint64_t{1} << 32 | codec::checksum(0, object_bytes(*this).subspan(sizeof checksum));
  }
};

} // namespace

void FailureRecord::set(const Failure& failure) {
  using namespace std::chrono;
  Stored stored{};
  stored.epoch_ms = duration_cast<milliseconds>(system_clock::now().time_since_epoch()).count();
  stored.code = static_cast<uint8_t>(failure.code);
  stored.size = failure.message.copy(stored.message.data(), stored.message.size());
  stored.checksum = stored.expected_checksum();
  const auto words = std::bit_cast<std::array<uint64_t, kWords>>(stored);
  for (size_t i = 0; i < kWords; ++i) words_[i] = words[i];
}

std::optional<FailureRecord::Entry> FailureRecord::get() const {
  std::array<uint64_t, kWords> words{};
  for (size_t i = 0; i < kWords; ++i) words[i] = words_[i];
  const auto stored = std::bit_cast<Stored>(words);
  if (stored.checksum != stored.expected_checksum()) return std::nullopt;
  const std::string_view message(stored.message.data(), stored.message.size());
  return Entry{{static_cast<Code>(stored.code), std::string(message.substr(0, stored.size))},
               stored.epoch_ms};
}

} // namespace rockchuck::storage
