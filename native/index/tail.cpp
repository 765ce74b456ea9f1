#include "index/tail.h"

#include "live/live_segment.h"
#include "log/records.h"

namespace rockchuck::index {
namespace {

using codec::FileKind;

constexpr uint64_t kLogStep = uint64_t{64} << 10;
// Operations count in full towards the weight, and their framing is less than this again.
constexpr uint64_t kLogCapacity = 2 * kMaxWeight;
constexpr uint64_t kWritebackBytes = uint64_t{1} << 20;

} // namespace

void Tail::create(const Store& store, uint64_t number, std::vector<NewFile>& files) {
  const os::File& log =
      files.emplace_back(store.directory(), name_of(FileKind::log, number)).file();
  log.overwrite_in_place();
  log.reserve(0, kLogStep);
  log.write(0, object_bytes(codec::FileHeader::of(store.identity(FileKind::log, number))));
  log.sync();

  const os::File& live =
      files.emplace_back(store.directory(), name_of(FileKind::live, number)).file();
  live.overwrite_in_place();
  const os::Mapping memory(live, kLiveCapacity, os::Access::write);
  live::Builder builder(memory.bytes(), &live, store.rules());
  builder.format(store.identity(FileKind::live, number));
  builder.header().log_reserved = kLogStep;
}

Tail::Tail(const Store& store, uint64_t number)
    : control_(store.control()), log_identity_(store.identity(FileKind::log, number)),
      log_(open_listed(store.directory(), FileKind::log, number, os::Access::write)),
      log_memory_(log_, kLogCapacity, os::Access::write),
      live_(open_listed(store.directory(), FileKind::live, number, os::Access::write)),
      memory_(live::map_segment(live_, kLiveCapacity, os::Access::write,
                                store.identity(FileKind::live, number))),
      builder_(memory_.bytes(), &live_, store.rules()) {
  if (log_.size() < builder_.header().log_reserved) fail_corrupt(log_.path(), "it is cut short");
}

bool Tail::has_room_for(const Batch& batch) const {
  const live::Header& header = builder_.header();
  return commits() < live::kMaxCommits && header.extent.docs + batch.docs <= live::kMaxDocs &&
         header.weight + batch.weight() <= kMaxWeight;
}

void Tail::reserve(const Batch& batch, bool will_sync) {
  live::Header& header = builder_.header();
  const uint64_t needed = staged_end() + log::record_size(batch.ops.size());
  if (needed > header.log_reserved) {
    const uint64_t size = round_up(needed + needed / 2, kLogStep);
    log_.reserve(header.log_reserved, size);
    header.log_reserved = size;
  }
  // The first write to a reserved block changes the file's metadata, which doubles the cost of its
  // sync. Writing zeros ahead pays that once for many small commits.
  if (will_sync && needed > header.log_zeroed && batch.ops.size() < kLogStep / 8) {
    const uint64_t end = std::min(header.log_reserved, round_up(needed + 2 * kLogStep, kLogStep));
    log_.write_zeros(needed, end);
    header.log_zeroed = end;
  }
}

void Tail::stage(const Batch& batch) {
  builder_.header().weight += batch.weight();
  builder_.apply({batch.ops.view(), log_.path()});
  log::put_record(records_, log_identity_, staged_end(), control_.synced.offset(log_identity_),
                  batch.ops.view());
}

void Tail::write(bool will_sync) {
  const uint64_t begin = end();
  const uint64_t after = begin + records_.size();
  will_sync ? log_.write(begin, records_.view())
            : os::write_mapped(log_, log_memory_, begin, records_.view());
  records_.clear();
  control_.written.set(log_identity_, after);
  // So that the sync before the next log is short.
  const uint64_t from = begin / kWritebackBytes * kWritebackBytes;
  const uint64_t to = after / kWritebackBytes * kWritebackBytes;
  if (from < to) log_.start_sync(from, to - from);
}

void Tail::sync() {
  if (control_.synced.offset(log_identity_) == end()) return;
  try {
    log_.sync();
  } catch (const Error&) {
    control_.note_failed_sync(number());
    throw;
  }
  if (control_.failed_log != number()) control_.synced.raise(log_identity_, end());
}

} // namespace rockchuck::index
