#include "upkeep/reclaimer.h"

namespace rockchuck::upkeep {

bool Reclaimer::reclaim() {
  // If the lock file is gone, the directory may be another index's by now.
  if (store_.locks().is_removed()) return true;
  find_retired();
  while (!retired_.empty()) {
    const uint64_t flips = store_.control().flips;
    for (; !retired_.empty() && retired_.front().free_at <= flips;
         retired_.erase(retired_.begin())) {
      remove(retired_.front().name);
    }
    if (!retired_.empty() && !flip()) return false;
  }
  return true;
}

void Reclaimer::find_retired() {
  std::shared_ptr<const storage::Manifest> manifest = store_.published_manifest();
  if (manifest->generation == generation_seen_) return;
  std::atomic_thread_fence(std::memory_order_seq_cst);
  const uint64_t free_at = store_.control().flips + 2;
  // A manifest that is on disk but not yet published may list a file of an earlier maintainer.
  const std::optional<storage::Manifest> on_disk = storage::Manifest::read(store_.directory());
  for (storage::NumberedFile& file : storage::list_numbered_files(store_.directory())) {
    if (file.number >= manifest->next_file || manifest->lists(file.number)) continue;
    if (!on_disk || on_disk->lists(file.number)) continue;
    if (std::ranges::count(retired_, file.name, &Retired::name) == 0) {
      retired_.push_back({std::move(file.name), free_at});
    }
  }
  generation_seen_ = manifest->generation;
}

bool Reclaimer::flip() {
  const storage::LockFile& locks = store_.locks();
  const size_t other = (store_.control().flips + 1) & 1;
  const uint32_t slots = store_.control().slots;
  for (uint32_t slot = 0; slot < slots; ++slot) {
    if (!locks.is_held(slot, storage::LockFile::SlotByte::own)) continue;
    // Without the gate the lock must not be touched: a new owner may be resetting it.
    const os::ByteLock gate = locks.try_gate(slot);
    os::SharedRwlock& lock = locks.slot(slot).sides[other];
    if (gate ? lock.has_reader() : lock.is_entered()) return false;
  }
  ++store_.control().flips;
  return true;
}

// Truncating frees the blocks at once, even while idle processes still map the file.
void Reclaimer::remove(const std::string& name) const {
  const bool has_blocks = store_.directory().size_of(name).value_or(0) > 0;
  const os::File file = has_blocks ? store_.directory().open(name, os::Access::write) : os::File();
  store_.directory().remove(name);
  if (file && file.links() == 0) file.truncate(0);
}

} // namespace rockchuck::upkeep
