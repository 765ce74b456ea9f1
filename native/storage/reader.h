// One thread's means of reading. It never waits: its slot's lock only tells others that files it
// might be using must not be reclaimed yet.
#pragma once

#include "storage/view.h"

namespace rockchuck::storage {

class Reader {
public:
  // While one lasts, the view stands still and its files stay whole. They nest.
  class Pin {
  public:
    explicit Pin(Reader& reader) : reader_(reader) { reader.enter(); }
    Pin(const Pin&) = delete;
    Pin& operator=(const Pin&) = delete;
    ~Pin() { reader_.leave(); }

    View& view() const { return reader_.view_; }

  private:
    Reader& reader_;
  };

  // One reader of each handle `stands_for_handle`, so that handles can be counted.
  explicit Reader(Store& store, bool stands_for_handle = false);
  Reader(const Reader&) = delete;
  Reader& operator=(const Reader&) = delete;
  ~Reader();

private:
  void enter() {
    if (depth_ == 0) {
      if (!try_lock()) [[unlikely]]
        lock_another_slot();
      std::atomic_thread_fence(std::memory_order_seq_cst);
    }
    if (depth_++ > 0) return;
    try {
      view_.refresh();
      view_.snapshot().trim();
    } catch (...) {
      leave();
      throw;
    }
  }
  void leave() {
    if (--depth_ == 0) held_->unlock();
  }
  bool try_lock() {
    held_ = &locks_.slot(slot_).sides[locks_.control().flips.load() & 1];
    return held_->try_read();
  }
  void lock_another_slot();

  LockFile& locks_;
  os::ByteLock own_;
  uint32_t slot_;
  os::ByteLock handle_;
  os::SharedRwlock* held_ = nullptr;
  uint32_t depth_ = 0;
  View view_;
};

} // namespace rockchuck::storage
