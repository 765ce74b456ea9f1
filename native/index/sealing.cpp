#include "index/sealing.h"

#include "sealed/segment_writer.h"

namespace rockchuck::index {

void Sealed::add_to(Manifest& manifest, std::vector<NewFile>& files) && {
  if (!entry) return;
  manifest.segments.push_back(*entry);
  files.push_back(std::move(file));
}

Destination new_segment_file(const Store& store) {
  return {store.directory(), store.identity(codec::FileKind::sealed, store.take_file_number())};
}

Sealed merge_segments(labels::SegmentList& list, size_t begin, size_t end,
                      const segment::Catalog& catalog, const Destination& destination, Task& task,
                      live::TokenSorter* tokens) {
  const uint64_t number = destination.identity.number;
  Sealed sealed{{destination.directory, name_of(codec::FileKind::sealed, number)}, {}};
  codec::Sink sink(sealed.file.file(), destination.identity, task);
  const sealed::Written written = sealed::write_segment(list, begin, end, catalog, sink, tokens);
  sealed.file.close();
  if (!written.is_empty) {
    sealed.entry = {SegmentEntry::State::sealed, number, written.placement, written.bytes};
  }
  return sealed;
}

Sealed seal_segment(const labels::SegmentList& list, size_t position,
                    const segment::Catalog& catalog, const Destination& destination, Task& task) {
  labels::SegmentList::Segments older = list.segments();
  older.resize(position + 1);
  labels::SegmentList up_to_it;
  up_to_it.assign(std::move(older));
  return merge_segments(up_to_it, position, position + 1, catalog, destination, task);
}

} // namespace rockchuck::index
