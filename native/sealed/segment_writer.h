// Writes neighbouring segments, live or sealed, as one sealed segment. Sealing is a merge of one.
#pragma once

#include "codec/sink.h"
#include "live/token_sorter.h"
#include "sealed/columns_writer.h"
#include "segment/catalog.h"

namespace rockchuck::sealed {

// What goes with the one input of a bulk commit.
struct BulkParts {
  live::TokenSorter* tokens = nullptr; // that it was built without
  std::span<const Id> ids{};           // if any, those that its documents get instead of their own
};

struct Written {
  segment::Placement placement;
  uint64_t bytes;
  bool is_empty; // no documents and no changes: the index does not need it
};

// Takes the cache's segments from `begin` up to `end`, with every label change and deletion
// applied. Those in other segments must therefore be on disk before the result replaces its inputs.
Written write_segment(labels::LabelCache& cache, size_t begin, size_t end,
                      const segment::Catalog& catalog, codec::Sink& sink,
                      const BulkParts& bulk = {});

// The parts of write_segment. Each fills in its section of the table of contents.
void write_terms(std::span<const MergeInput> inputs, live::TokenSorter* tokens,
                 ColumnsWriter& columns, codec::Sink& sink, Buffer& contents);
// Returns the number of patches.
Doc write_labels(labels::LabelCache& cache, std::span<const MergeInput> inputs, Doc docs,
                 codec::Sink& sink, Buffer& contents);

} // namespace rockchuck::sealed
