// Writing segments to a new sealed file.
#pragma once

#include "index/store.h"
#include "labels/segment_list.h"
#include "live/token_sorter.h"

namespace rockchuck::index {

struct Sealed {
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
Sealed merge_segments(labels::SegmentList& list, size_t begin, size_t end,
                      const segment::Catalog& catalog, const Destination& destination, Task& task,
                      live::TokenSorter* tokens = nullptr);

// Seals one live segment, with nothing from newer ones, which may not be on disk yet.
Sealed seal_segment(const labels::SegmentList& list, size_t position,
                    const segment::Catalog& catalog, const Destination& destination, Task& task);

} // namespace rockchuck::index
