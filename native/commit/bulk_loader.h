// A large commit skips the log. Its batches are inverted in private memory, on other threads as
// they arrive, and written as sealed segments that one manifest swap commits.
#pragma once

#include <condition_variable>
#include <deque>
#include <future>

#include "commit/batch.h"
#include "commit/bulk_memory.h"
#include "storage/sealing.h"

namespace rockchuck::commit {

class BulkLoader {
public:
  // Gives the catalog with all that the commit has defined so far.
  using CatalogSource = Callback<segment::Catalog()>;

  BulkLoader(const storage::Store& store, const live::Rules& rules, BulkMemory& memory, Id first_id)
      : store_(store), rules_(rules), memory_(memory), next_id_(first_id) {}
  // Removes the files of the segments that `finish` has not returned.
  ~BulkLoader();

  // Waits while too many segments are being built, so that memory stays flat.
  void add(Batch batch, CatalogSource catalog);
  std::vector<storage::NewSegment> finish(CatalogSource catalog);
  // The stored form of a document that was added and not deleted. It waits for the threads to get
  // that far, which is work that the commit needs anyway. May decode into `room`.
  Bytes record_of(Id id, Buffer& room);

private:
  // One segment, and the thread that makes it.
  struct Job {
    // The next batch; empty after the last.
    std::optional<Batch> take(Doc applied);

    Id first_id = 0;
    std::shared_ptr<BulkMemory::Buffers> buffers;
    Task task;

    std::mutex mutex; // guards what follows
    std::condition_variable changed;
    std::deque<Batch> batches;
    bool is_complete = false;
    segment::Catalog catalog;
    Doc docs_applied = 0;
    bool has_failed = false;
    std::future<storage::NewSegment> result; // last, for it waits for the thread
  };

  void start_segment(uint64_t weight);
  void complete_segment(segment::Catalog catalog);
  void wait_for_oldest();
  storage::NewSegment build(Job& job, const storage::Destination& destination);

  const storage::Store& store_;
  live::Rules rules_;
  BulkMemory& memory_;
  Id next_id_;
  // What the newest job has been given.
  uint64_t weight_ = 0;
  Doc docs_ = 0;
  std::vector<storage::NewSegment> done_;
  std::vector<std::shared_ptr<const sealed::SealedSegment>> opened_; // of `done_`, once read
  std::deque<Job> jobs_;
};

} // namespace rockchuck::commit
