#include "index/bulk_loader.h"

#include "live/live_segment.h"

namespace rockchuck::index {
namespace {

// Each takes some 30 MB.
constexpr size_t kMostRunning = 3;

Sealed build(const Store& store, const Batch& batch, Id first_id, const segment::Catalog& catalog,
             const Destination& destination, const Task& loading) {
  // Enough for text that is all distinct tokens. Only what is touched takes memory.
  constexpr uint64_t kBytesPerWeight = 48;
  const uint64_t capacity =
      std::min<uint64_t>(UINT32_MAX, (uint64_t{32} << 20) + kBytesPerWeight * batch.weight());
  const auto memory = std::make_shared<const os::Mapping>(capacity);
  const uint64_t sequence = destination.identity.number;
  live::Builder builder(memory->bytes(), nullptr, store.rules());
  builder.format(
      store.identity(codec::FileKind::live, sequence),
      static_cast<uint32_t>(live::kFirstTerms + std::min(batch.weight(), kMaxWeight) / 64));
  builder.apply({batch.ops.view(), store.path()});
  loading.check();

  const auto segment =
      std::make_shared<live::LiveSegment>(memory, store.path(), first_id, sequence);
  segment->advance(1);
  labels::SegmentList list(labels::SegmentList::Coverage::partial);
  list.assign({segment});
  Task writing;
  return merge_segments(list, 0, 1, catalog, destination, writing);
}

} // namespace

Batch BulkLoader::add(Batch batch, segment::Catalog catalog) {
  Batch spent = running_.size() == kMostRunning ? wait_for_oldest() : Batch();
  const Id first_id = std::exchange(next_id_, next_id_ + batch.docs);
  running_.push_back(std::async(
      std::launch::async, [this, first_id, batch = std::move(batch), catalog = std::move(catalog),
                           destination = new_segment_file(store_)]() mutable {
        Sealed sealed = build(store_, batch, first_id, catalog, destination, task_);
        return Built{std::move(sealed), std::move(batch)};
      }));
  return spent;
}

Batch BulkLoader::wait_for_oldest() {
  std::future<Built> oldest = std::move(running_.front());
  running_.pop_front();
  Built built = oldest.get();
  done_.push_back(std::move(built.sealed));
  return std::move(built.batch);
}

std::vector<Sealed> BulkLoader::finish() {
  while (!running_.empty()) wait_for_oldest();
  return std::move(done_);
}

} // namespace rockchuck::index
