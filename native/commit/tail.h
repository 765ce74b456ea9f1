// The log and the live segment that commits go to. Only for the holder of the writer's role.
#pragma once

#include "commit/batch.h"
#include "storage/store.h"

namespace rockchuck::commit {

class Tail {
public:
  // Makes the files of a new one. They count only once a manifest lists them.
  static void create(const storage::Store& store, const live::Rules& rules, uint64_t number,
                     std::vector<storage::NewFile>& files);

  Tail(storage::Store& store, const live::Rules& rules, uint64_t number);

  const std::shared_ptr<storage::LogFile>& log() const { return log_; }
  uint64_t number() const { return log_->identity().number; }
  uint32_t commits() const { return builder_.commits(); }
  // Of what is logged.
  uint64_t end() const { return state_.written(log_->identity()); }
  bool has_room_for(const Batch& batch) const;

  // If this fails, nothing has changed.
  void reserve(const Batch& batch, bool will_sync);
  // Applies a commit, past what readers look at, and queues its record.
  void stage(const Batch& batch);
  // Writes the queued records, and returns where they end.
  uint64_t write(bool will_sync);

private:
  uint64_t staged_end() const { return end() + records_.size(); }

  const storage::CommitState& state_;
  std::shared_ptr<storage::LogFile> log_;
  os::Mapping log_memory_;
  os::File live_;
  os::Mapping memory_;
  live::Builder builder_;
  Buffer records_;
};

} // namespace rockchuck::commit
