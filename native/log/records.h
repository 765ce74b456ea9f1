// The log's framing: after the file header, one checksummed record for each commit.
//
// Checksums are salted with the file's identity and the record's offset, so no stale bytes can
// pass. A log is never appended to after a crash or a failure, so nothing follows a torn record
// but more of the same interrupted writing.
#pragma once

#include "base/buffer.h"
#include "base/callback.h"
#include "codec/file_header.h"

namespace rockchuck::log {

inline constexpr uint64_t kFirstRecord = sizeof(codec::FileHeader);

uint64_t record_size(uint64_t ops_size);

// Appends the record that will stand at `offset`, when the log is on disk up to `synced`.
void put_record(Buffer& out, const codec::FileIdentity& log, uint64_t offset, uint64_t synced,
                Bytes ops);

// Gives each record's operations to `apply`, and returns the offset after the last.
//
// Reading ends at the first bad record. That is a torn tail unless the log is known to have been on
// disk past it, from `synced` or from a later record: then it is CORRUPT.
uint64_t read_records(Bytes file, const codec::FileIdentity& log, std::string_view path,
                      uint64_t synced, Callback<void(Bytes ops)> apply);

} // namespace rockchuck::log
