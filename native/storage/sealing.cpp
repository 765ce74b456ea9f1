#include "storage/sealing.h"

namespace rockchuck::storage {

void NewSegment::add_to(Manifest& manifest, std::vector<NewFile>& files) && {
  if (!entry) return;
  manifest.segments.push_back(*entry);
  files.push_back(std::move(file));
}

Destination new_segment_file(const Store& store) {
  return {store.directory(), store.identity(codec::FileKind::sealed, store.take_file_number())};
}

NewSegment merge_segments(labels::LabelCache& cache, size_t begin, size_t end,
                          const segment::Catalog& catalog, const Destination& destination,
                          Task& task, const sealed::BulkParts& bulk) {
  const uint64_t number = destination.identity.number;
  NewSegment sealed{{destination.directory, name_of(codec::FileKind::sealed, number)}, {}};
  codec::Sink sink(sealed.file.file(), destination.identity, task);
  const sealed::Written written = sealed::write_segment(cache, begin, end, catalog, sink, bulk);
  sealed.file.close();
  if (!written.is_empty) {
    sealed.entry = {SegmentEntry::State::sealed, number, written.placement, written.bytes};
  }
  return sealed;
}

NewSegment seal_segment(const segment::SegmentList& list, size_t position,
                        const segment::Catalog& catalog, const Destination& destination,
                        Task& task) {
  labels::LabelCache up_to_it(list.first(position + 1));
  return merge_segments(up_to_it, position, position + 1, catalog, destination, task);
}

} // namespace rockchuck::storage
