// The operations of a commit, or of a part of a bulk commit.
#pragma once

#include <vector>

#include "log/ops.h"
#include "segment/key.h"

namespace rockchuck::commit {

// What a live segment may hold, which bounds the time to seal it or to rebuild it after a crash.
// The weight of operations is their bytes, plus an allowance where they make far more than that.
inline constexpr uint64_t kMaxWeight = uint64_t{6} << 20;
// A bulk batch is small enough to be still in the processor's cache when it is inverted.
inline constexpr uint64_t kBulkBatchWeight = uint64_t{128} << 10;
// A label change takes this many bytes in a live segment, though only a byte or so in the log.
inline constexpr uint64_t kChangeWeight = 16;

// Each proper prefix of a key is indexed too.
inline uint64_t weight_of_key(std::string_view key) {
  uint64_t parts = 0;
  for (segment::KeyReader reader(key, {}); reader.next();) ++parts;
  return key.size() * parts / 2;
}

struct Batch {
  Buffer ops;
  uint64_t extra_weight = 0;
  Doc docs = 0;
  // Documents take the next ids in turn, and that is how operations name them. A reindexing gives
  // here the ids that they are to have in the sealed segment instead.
  std::vector<Id> kept_ids{};

  uint64_t weight() const { return ops.size() + extra_weight; }

  void add_document(Bytes record, uint64_t key_weight) {
    log::put_op(ops, {log::OpKind::document, {}, record});
    extra_weight += key_weight;
    ++docs;
  }
  // `ids` holds `count` of them, from log::put_ids.
  void add_changes(std::string_view label, Bytes ids, size_t count, bool attached) {
    log::put_op(ops, {attached ? log::OpKind::attach : log::OpKind::detach, label, ids});
    extra_weight += kChangeWeight * count;
  }
};

} // namespace rockchuck::commit
