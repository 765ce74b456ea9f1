#include "storage/reader.h"

namespace rockchuck::storage {

Reader::Reader(Store& store, bool stands_for_handle)
    : locks_(store.locks()), slot_(locks_.claim_slot(own_)), view_(store) {
  if (stands_for_handle) handle_ = locks_.mark_as_handle(slot_);
}

Reader::~Reader() {
  handle_ = {};
  locks_.release_slot(slot_, own_);
}

// The try fails only while a reclaimer is testing this slot's lock, or if one stopped or died doing
// so. A reader never waits for that: it moves to another slot.
void Reader::lock_another_slot() {
  while (!try_lock()) {
    os::ByteLock own;
    const uint32_t slot = locks_.claim_slot(own);
    if (handle_) handle_ = locks_.mark_as_handle(slot);
    locks_.release_slot(std::exchange(slot_, slot), own_);
    own_ = std::move(own);
  }
}

} // namespace rockchuck::storage
