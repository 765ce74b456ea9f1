// Reading by key. Keys are encoded as in segment/key.h.
#pragma once

#include "plan/builder.h"
#include "search/snapshot.h"

namespace rockchuck::search {

// 0 if no document has it.
Id id_of_key(Snapshot& snapshot, std::string_view key);

struct Scan {
  plan::KeyRange range;
  bool reverse;
  std::optional<std::string_view> resume_after;
  size_t limit;
};

void scan_keys(Snapshot& snapshot, const Scan& scan,
               Callback<void(std::string_view key, Id id)> visit);

} // namespace rockchuck::search
