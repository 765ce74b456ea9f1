// The log and the live segment that commits go to. Only for the writer.
#pragma once

#include "index/store.h"

namespace rockchuck::index {

// What a live segment may hold, which bounds the time to seal it or to rebuild it after a crash.
// The weight of operations is their bytes, plus an allowance where they make far more than that.
inline constexpr uint64_t kMaxWeight = uint64_t{6} << 20;

struct Batch {
  Buffer ops;
  uint64_t extra_weight = 0;
  Doc docs = 0;

  uint64_t weight() const { return ops.size() + extra_weight; }
};

class Tail {
public:
  // Makes the files of a new one. They count only once a manifest lists them.
  static void create(const Store& store, uint64_t number, std::vector<NewFile>& files);

  Tail(const Store& store, uint64_t number);

  uint64_t number() const { return log_identity_.number; }
  uint32_t commits() const { return builder_.commits(); }
  uint64_t end() const { return control_.written.offset(log_identity_); }
  bool has_room_for(const Batch& batch) const;

  // If this fails, nothing has changed.
  void reserve(const Batch& batch, bool will_sync);
  // Applies a commit, past what readers look at, and queues its record.
  void stage(const Batch& batch);
  // Logs what is staged.
  void write(bool will_sync);
  void sync();

private:
  uint64_t staged_end() const { return end() + records_.size(); }

  Control& control_;
  codec::FileIdentity log_identity_;
  os::File log_;
  os::Mapping log_memory_;
  os::File live_;
  os::Mapping memory_;
  live::Builder builder_;
  Buffer records_;
};

} // namespace rockchuck::index
