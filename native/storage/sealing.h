// Writing segments to a new sealed file.
#pragma once

#include "sealed/segment_writer.h"
#include "storage/store.h"

namespace rockchuck::storage {

struct NewSegment {
  NewFile file;
  std::optional<SegmentEntry> entry; // none if nothing was left to keep

  // Appends the entry, if any, and hands over its file.
  void add_to(Manifest& manifest, std::vector<NewFile>& files) &&;
};

struct Destination {
  const os::Directory& directory;
  codec::FileIdentity identity;
};

// A new file of the index itself.
Destination new_segment_file(const Store& store);

// As sealed::write_segment.
NewSegment merge_segments(labels::LabelCache& cache, size_t begin, size_t end,
                          const segment::Catalog& catalog, const Destination& destination,
                          Task& task, const sealed::BulkParts& bulk = {});

// Seals one live segment, with nothing from newer ones, which may not be on disk yet.
NewSegment seal_segment(const segment::SegmentList& list, size_t position,
                        const segment::Catalog& catalog, const Destination& destination,
                        Task& task);

} // namespace rockchuck::storage
