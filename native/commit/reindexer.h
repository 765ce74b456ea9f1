// Builds the whole index again from its stored documents, with the kinds of fields fixed afresh.
// It is a bulk commit that replaces every segment, so until its one swap of the manifest nothing
// has changed. Documents keep their ids, keys and labels, and must be added in order of id.
#pragma once

#include "commit/bulk_loader.h"
#include "commit/record_encoder.h"
#include "commit/session.h"

namespace rockchuck::commit {

class Reindexer {
public:
  // What is not given stays as it is. MISMATCH if the index does not store its text.
  Reindexer(Writer::Session& session, const std::optional<std::vector<std::string>>& keywords,
            std::optional<bool> fold_accents);

  // Adds up to this many more documents as they are stored, and returns how many it found.
  size_t add_stored(size_t most);
  // Adds a document with other fields.
  void add_mapped(Id id, std::span<const Value> fields);
  // Needs every document to have been added.
  void commit();

private:
  ByteReader record_at(segment::Place place);
  void add(segment::Place place, std::string_view key, std::span<const Value> fields);
  void hand_over_batch();
  segment::Catalog catalog() const;

  Writer::Session& session_;
  storage::View& view_;
  live::Rules rules_;
  segment::Catalog first_catalog_; // the keywords and the meta entries
  Buffer catalog_ops_;
  RecordEncoder encoder_;
  Batch batch_;
  BulkLoader loader_;
  segment::Place next_stored_{};
  Id last_id_ = 0;
  uint64_t added_ = 0;
  Buffer scratch_;
};

} // namespace rockchuck::commit
