#include "codec/sections.h"

namespace rockchuck::codec {

void Sections::split(uint64_t last_known) {
  while (!rest_.done()) {
    const uint64_t tag = rest_.varint();
    sections_.emplace_back(tag, ByteReader(bytes_of(rest_.string()), rest_.file()));
    if (tag % 2 == 0 && tag > last_known) {
      fail(Code::version, std::string(rest_.file()) + " has a section, number " +
                              std::to_string(tag) +
                              ", that this release does not know. Upgrade rockchuck.");
    }
  }
}

ByteReader& Sections::find(uint64_t tag) {
  for (auto& [own, section] : sections_) {
    if (own == tag) return section;
  }
  fail_corrupt(rest_.file(), "a section is missing");
}

} // namespace rockchuck::codec
