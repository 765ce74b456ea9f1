// The manifest lists the segments. Replacing it, by a rename, is how the set of files changes.
#pragma once

#include "live/builder.h"
#include "segment/segment.h"
#include "storage/names.h"

namespace rockchuck::storage {

struct SegmentEntry {
  enum class State : uint8_t {
    sealed = 0,
    frozen = 1, // a complete, synced log that waits to be sealed
    tail = 2    // the log being written; only ever the last entry
  };

  State state;
  uint64_t file; // its number, which for a log is also its sequence
  segment::Placement placement;
  uint64_t bytes = 0;   // the size of a sealed file, or the end of a frozen log
  uint32_t commits = 0; // in a log; for the tail, those published when the manifest was written

  bool is_sealed() const { return state == State::sealed; }
};

struct Totals {
  uint64_t version = 0;
  uint64_t documents = 0;
  Id next_id = 1;
};

struct Manifest {
  uint64_t index = 0; // chosen at random when the index is made
  // Cursors are tied to this. It is `index`, unless this is one of several replicas.
  uint64_t lineage = 0;
  uint32_t format = codec::kFormat; // as it was read; it is always written in the newest
  uint64_t generation = 1;
  uint64_t next_file = 1;
  live::Rules rules{};
  // Both leave out what the tail holds.
  Totals totals;
  std::string catalog_ops;
  std::vector<SegmentEntry> segments;

  const SegmentEntry* tail() const {
    const bool has_tail = !segments.empty() && segments.back().state == SegmentEntry::State::tail;
    return has_tail ? &segments.back() : nullptr;
  }
  bool lists(uint64_t file) const;
  void set_catalog(const segment::Catalog& catalog);
  segment::Catalog catalog(std::string_view path) const;

  Buffer encode() const;
  static Manifest decode(Bytes file, std::string_view path);
  // Empty if there is no such file.
  static std::optional<Manifest> read(const os::Directory& directory,
                                      const char* name = kManifestName);
};

// Writes and syncs the next manifest and, with it, the names of the files that it lists.
void prepare_manifest(const os::Directory& directory, const Manifest& manifest);
// Makes it the manifest, durably. If this throws, it may or may not have become so.
void swap_manifest(const os::Directory& directory);

} // namespace rockchuck::storage
