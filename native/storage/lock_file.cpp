#include "storage/lock_file.h"

#include <thread>

#include "base/error.h"
#include "storage/names.h"

namespace rockchuck::storage {
namespace {

using codec::FileHeader;
using codec::FileKind;

constexpr uint64_t kFirstSize = 8192;
static_assert(offsetof(Control, commits) == 128, "The format fixes where the marks are");

// The number changes with the layout of this file or of the live segment.
std::array<char, 32> own_abi() {
  std::array<char, 32> abi{};
  std::ranges::copy(std::string(os::kLockAbi) + "-3", abi.begin());
  return abi;
}

} // namespace

LockFile::LockFile(const os::Directory& directory)
    : file_(directory.open_or_create(kLockName)),
      probe_(directory.open(kLockName, os::Access::write)) {}

bool LockFile::belonged_to_an_index() const {
  return FileHeader::index_of(file_.read(0, sizeof(FileHeader)).view()).has_value();
}

LogBounds LockFile::bounds_left_for(const codec::FileIdentity& log) const {
  // NOLINTNEXTLINE(bugprone-invalid-enum-default-initialization): zeros stand for missing bytes
  Control before{};
  const Buffer bytes = file_.read(0, sizeof before);
  std::ranges::copy(bytes, reinterpret_cast<uint8_t*>(&before));
  LogBounds bounds = before.commits.bounds(log);
  bounds.synced = std::max(bounds.synced, before.synced_in_format_1.offset(log));
  return bounds;
}

void LockFile::map() {
  mapping_ = {probe_, sizeof(Control) + kMaxSlots * sizeof(Slot), os::Access::write};
}

void LockFile::reset(uint64_t index) {
  const uint64_t size = file_.size();
  if (size == 0) file_.overwrite_in_place();
  if (size > kFirstSize) file_.truncate(kFirstSize);
  // Written rather than reserved: a copy of the file may have holes.
  Buffer fresh;
  std::fill_n(fresh.extend(kFirstSize), kFirstSize, 0);
  const Buffer before = file_.read_all();
  const auto keep = [&](size_t offset, size_t bytes) {
    if (before.size() >= offset + bytes) std::copy_n(&before[offset], bytes, &fresh[offset]);
  };
  keep(offsetof(Control, synced_in_format_1), sizeof(LogMark));
  keep(offsetof(Control, commits), CommitState::kLastingBytes);
  keep(offsetof(Control, last_failure), sizeof(FailureRecord));
  store(fresh.data(), FileHeader::of({FileKind::lock, index, 0}));
  file_.write(0, fresh.view());
  map();
  control().abi = own_abi();
  control().slots = (kFirstSize - sizeof(Control)) / sizeof(Slot);
}

void LockFile::join(uint64_t index) {
  if (file_.size() < kFirstSize) fail_corrupt(file_.path(), "it was cut short while in use");
  map();
  FileHeader::check(mapping_.bytes(), {FileKind::lock, index, 0}, file_.path());
  if (const auto abi = control().abi; abi != own_abi()) {
    const std::string_view theirs(abi.data(), strnlen(abi.data(), abi.size()));
    fail(Code::mismatch, file_.path() + " is in use by a " + quote(theirs) +
                             " build, and this one is " + quote(own_abi().data()) +
                             ". Processes that share an index must use the same C library, "
                             "processor and lock layout. Close the others first.");
  }
}

void LockFile::grow(uint32_t slots) {
  if (slots > kMaxSlots)
    fail_limit("The number of handles and their threads", kMaxSlots, "at once");
  for (int tries = 0; control().slots < slots; ++tries) {
    if (const os::ByteLock growth = try_lock(LockByte::growth)) {
      const uint32_t before = control().slots;
      const uint32_t after = std::min(kMaxSlots, std::max(slots, before * 2));
      if (before >= slots) return;
      file_.reserve(sizeof(Control) + before * sizeof(Slot),
                    sizeof(Control) + after * sizeof(Slot));
      control().slots = after;
    } else if (tries < 1000) {
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    } else {
      fail(Code::busy, "A stopped process is growing " + file_.path() + ". Resume or end it.");
    }
  }
}

uint32_t LockFile::claim_slot(os::ByteLock& own) {
  const std::lock_guard lock(claims_mutex_);
  for (uint32_t number = 0;; ++number) {
    if (number < claimed_.size() && claimed_[number]) continue;
    if (number >= control().slots) grow(number + 1);
    os::ByteLock candidate(file_, byte_of(number, SlotByte::own));
    if (!candidate) continue;
    const os::ByteLock gate(file_, byte_of(number, SlotByte::gate));
    if (!gate) continue;
    for (os::SharedRwlock& side : slot(number).sides) side.reset();
    claimed_.resize(std::max<size_t>(claimed_.size(), number + 1));
    claimed_[number] = true;
    own = std::move(candidate);
    return number;
  }
}

void LockFile::release_slot(uint32_t number, os::ByteLock& own) {
  const std::lock_guard lock(claims_mutex_);
  own = {};
  claimed_[number] = false;
}

} // namespace rockchuck::storage
