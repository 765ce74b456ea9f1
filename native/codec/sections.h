// A manifest and a segment's table of contents are each a run of tagged sections, so that a later
// release can add one without a new format. A section with an odd tag may be ignored. One with an
// even tag may not: a release that does not know it refuses the file with VERSION.
#pragma once

#include <vector>

#include "base/varint.h"

namespace rockchuck::codec {

template <class Tag> void put_section(Buffer& out, Tag tag, const Buffer& section) {
  put_varint(out, static_cast<uint64_t>(tag));
  put_string(out, text_of(section.view()));
}

class Sections {
public:
  // This release knows the even tags up to `last_known`.
  template <class Tag>
  Sections(ByteReader all, uint32_t format, Tag last_known) : rest_(all), has_tags_(format >= 2) {
    if (has_tags_) split(static_cast<uint64_t>(last_known));
  }

  bool has_tags() const { return has_tags_; }
  // CORRUPT if it is missing. Format 1 has the same parts in the order of their tags, but without
  // the tags, so sections must be read in that order and each to its end.
  template <class Tag> ByteReader& operator[](Tag tag) {
    return has_tags_ ? find(static_cast<uint64_t>(tag)) : rest_;
  }

private:
  void split(uint64_t last_known);
  ByteReader& find(uint64_t tag);

  ByteReader rest_;
  bool has_tags_;
  std::vector<std::pair<uint64_t, ByteReader>> sections_;
};

} // namespace rockchuck::codec
