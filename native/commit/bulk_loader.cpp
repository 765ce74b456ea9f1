#include "commit/bulk_loader.h"

#include "live/live_segment.h"

namespace rockchuck::commit {
namespace {

// Each job takes some 25 MB of memory.
constexpr size_t kMostJobs = 3;

} // namespace

BulkLoader::~BulkLoader() {
  for (Job& job : jobs_) job.task.cancel();
  if (!jobs_.empty()) complete_segment({});
}

void BulkLoader::add(Batch batch, CatalogSource catalog) {
  if (jobs_.empty() || weight_ + batch.weight() > kMaxWeight ||
      docs_ + batch.docs > live::kMaxDocs) {
    if (!jobs_.empty()) complete_segment(catalog());
    if (jobs_.size() == kMostJobs) wait_for_oldest();
    start_segment(batch.weight());
  }
  weight_ += batch.weight();
  docs_ += batch.docs;
  next_id_ += batch.docs;
  Job& job = jobs_.back();
  const std::lock_guard lock(job.mutex);
  job.batches.push_back(std::move(batch));
  job.changed.notify_all();
}

std::vector<storage::NewSegment> BulkLoader::finish(CatalogSource catalog) {
  if (!jobs_.empty()) complete_segment(catalog());
  while (!jobs_.empty()) wait_for_oldest();
  return std::move(done_);
}

// A segment needs more than the usual memory only if its first batch is heavier than kMaxWeight.
void BulkLoader::start_segment(uint64_t weight) {
  const uint64_t capacity =
      std::min<uint64_t>(UINT32_MAX, BulkMemory::kSize * divide_up(weight, kMaxWeight));
  weight_ = docs_ = 0;
  Job& job = jobs_.emplace_back();
  job.first_id = next_id_;
  job.buffers = memory_.take();
  if (capacity != BulkMemory::kSize) job.buffers->arena = os::Mapping(capacity);
  job.result =
      std::async(std::launch::async, [this, &job, destination = storage::new_segment_file(store_)] {
        try {
          return build(job, destination);
        } catch (...) {
          const std::lock_guard lock(job.mutex);
          job.has_failed = true;
          job.changed.notify_all();
          throw;
        }
      });
}

Bytes BulkLoader::record_of(Id id, Buffer& room) {
  if (Job& newest = jobs_.back(); id >= newest.first_id) {
    const auto doc = static_cast<Doc>(id - newest.first_id);
    std::unique_lock lock(newest.mutex);
    newest.changed.wait(lock, [&] { return newest.has_failed || doc < newest.docs_applied; });
    if (!newest.has_failed) return live::Memory(newest.buffers->arena.bytes().data()).record(doc);
  }
  while (!jobs_.empty() && jobs_.front().first_id <= id) wait_for_oldest();
  for (size_t i = opened_.size(); i < done_.size(); ++i) {
    opened_.push_back(done_[i].entry ? store_.open_sealed(*done_[i].entry) : nullptr);
  }
  const auto holder = std::ranges::find_if(
      opened_, [id](const auto& segment) { return segment && id < segment->placement().end_id; });
  return (*holder)->record(*(*holder)->ids().find(id), room);
}

void BulkLoader::complete_segment(segment::Catalog catalog) {
  Job& job = jobs_.back();
  const std::lock_guard lock(job.mutex);
  if (!std::exchange(job.is_complete, true)) job.catalog = std::move(catalog);
  job.changed.notify_all();
}

void BulkLoader::wait_for_oldest() {
  done_.push_back(jobs_.front().result.get());
  jobs_.pop_front();
}

std::optional<Batch> BulkLoader::Job::take(Doc applied) {
  std::unique_lock lock(mutex);
  docs_applied = applied;
  changed.notify_all();
  changed.wait(lock, [&] { return is_complete || !batches.empty(); });
  task.check();
  if (batches.empty()) return std::nullopt;
  Batch batch = std::move(batches.front());
  batches.pop_front();
  return batch;
}

storage::NewSegment BulkLoader::build(Job& job, const storage::Destination& destination) {
  const std::shared_ptr<BulkMemory::Buffers>& buffers = job.buffers;
  const std::shared_ptr<const os::Mapping> memory(buffers, &buffers->arena);
  const uint64_t sequence = destination.identity.number;
  live::Builder builder(memory->bytes(), nullptr, rules_, &buffers->sorter);
  builder.format(store_.identity(codec::FileKind::live, sequence));
  std::vector<Id> kept_ids;
  while (const std::optional<Batch> batch = job.take(builder.header().extent.docs)) {
    builder.apply_part({batch->ops.view(), store_.path()});
    kept_ids.insert(kept_ids.end(), batch->kept_ids.begin(), batch->kept_ids.end());
  }
  builder.end_commit();

  const auto segment =
      std::make_shared<live::LiveSegment>(memory, store_.path(), job.first_id, sequence);
  segment->advance(1);
  labels::LabelCache labels({{segment}, segment::SegmentList::Coverage::partial});
  storage::NewSegment sealed = storage::merge_segments(labels, 0, 1, job.catalog, destination,
                                                       job.task, {&buffers->sorter, kept_ids});
  if (buffers->arena.bytes().size() == BulkMemory::kSize) memory_.give_back(buffers);
  return sealed;
}

} // namespace rockchuck::commit
