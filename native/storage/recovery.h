// What the first handle does, since nothing that was shared in memory can be trusted any more.
#pragma once

#include "storage/lock_file.h"
#include "storage/manifest.h"

namespace rockchuck::storage {

// Rebuilds the live segments from their logs, removes files that the manifest does not list, and
// publishes the result. It changes no byte of a log, segment or manifest, so it can be killed and
// repeated.
void recover(const os::Directory& directory, LockFile& locks, const Manifest& manifest,
             bool read_only);

// CORRUPT unless every value in a commit has its field's kind, which a live segment trusts. The
// commit's own fields are added to `catalog`, unless it has them already.
void check_commit(ByteReader ops, segment::Catalog& catalog);

struct LogContents {
  uint64_t end;
  uint32_t commits;
};

// Gives each commit of an entry's log to `apply`. CORRUPT unless it holds all that it must: what a
// frozen entry says, or everything up to `bounds.synced`.
LogContents replay_log(const os::File& log, uint64_t index, const SegmentEntry& entry,
                       LogBounds bounds, Callback<void(Bytes ops)> apply);

} // namespace rockchuck::storage
