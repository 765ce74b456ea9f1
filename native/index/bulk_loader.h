// A commit too big for a live segment skips the log. Its batches are indexed in private memory, on
// other threads while more arrive, and written as sealed segments that one manifest swap commits.
#pragma once

#include <deque>
#include <future>

#include "index/sealing.h"
#include "index/tail.h"

namespace rockchuck::index {

class BulkLoader {
public:
  BulkLoader(const Store& store, Id first_id) : store_(store), next_id_(first_id) {}
  // Whatever was not taken is removed.
  ~BulkLoader() { task_.cancel(); }

  // Waits while enough batches are in hand, so memory stays flat. Returns a spent one for reuse.
  Batch add(Batch batch, segment::Catalog catalog);
  std::vector<Sealed> finish();

private:
  struct Built {
    Sealed sealed;
    Batch batch;
  };

  Batch wait_for_oldest();

  const Store& store_;
  Id next_id_;
  Task task_;
  std::vector<Sealed> done_;
  std::deque<std::future<Built>> running_;
};

} // namespace rockchuck::index
