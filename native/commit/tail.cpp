#include "commit/tail.h"

#include "live/live_segment.h"
#include "log/records.h"

namespace rockchuck::commit {
namespace {

using codec::FileKind;

constexpr uint64_t kLogStep = uint64_t{64} << 10;
// Operations count in full towards the weight, and their framing is less than this again.
constexpr uint64_t kLogCapacity = 2 * kMaxWeight;
constexpr uint64_t kWritebackBytes = uint64_t{1} << 20;

std::shared_ptr<storage::LogFile> open_log(storage::Store& store, uint64_t number) {
  if (auto log = store.log_file(number)) return log;
  fail_corrupt(store.directory().path_of(storage::name_of(FileKind::log, number)), "it is missing");
}

} // namespace

void Tail::create(const storage::Store& store, const live::Rules& rules, uint64_t number,
                  std::vector<storage::NewFile>& files) {
  const os::File& log =
      files.emplace_back(store.directory(), storage::name_of(FileKind::log, number)).file();
  log.overwrite_in_place();
  log.reserve(0, kLogStep);
  log.write(0, object_bytes(codec::FileHeader::of(store.identity(FileKind::log, number))));
  log.sync();

  const os::File& live =
      files.emplace_back(store.directory(), storage::name_of(FileKind::live, number)).file();
  live.overwrite_in_place();
  const os::Mapping memory(live, storage::kLiveCapacity, os::Access::write);
  live::Builder builder(memory.bytes(), &live, rules);
  builder.format(store.identity(FileKind::live, number));
  builder.header().log_reserved = kLogStep;
}

Tail::Tail(storage::Store& store, const live::Rules& rules, uint64_t number)
    : state_(store.commits()), log_(open_log(store, number)),
      log_memory_(log_->file(), kLogCapacity, os::Access::write),
      live_(storage::open_listed(store.directory(), FileKind::live, number, os::Access::write)),
      memory_(live::map_segment(live_, storage::kLiveCapacity, os::Access::write,
                                store.identity(FileKind::live, number))),
      builder_(memory_.bytes(), &live_, rules) {
  if (log_->file().size() < builder_.header().log_reserved)
    fail_corrupt(log_->file().path(), "it is cut short");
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
    log_->file().reserve(header.log_reserved, size);
    header.log_reserved = size;
  }
  // The first write to a reserved block changes the file's metadata, which doubles the cost of its
  // sync. Writing zeros ahead pays that once for many small commits.
  if (will_sync && needed > header.log_zeroed && batch.ops.size() < kLogStep / 8) {
    const uint64_t end = std::min(header.log_reserved, round_up(needed + 2 * kLogStep, kLogStep));
    log_->file().write_zeros(needed, end);
    header.log_zeroed = end;
  }
}

void Tail::stage(const Batch& batch) {
  builder_.header().weight += batch.weight();
  builder_.apply({batch.ops.view(), log_->file().path()});
  log::put_record(records_, log_->identity(), staged_end(), state_.synced(log_->identity()),
                  batch.ops.view());
}

uint64_t Tail::write(bool will_sync) {
  const uint64_t begin = end();
  const uint64_t after = begin + records_.size();
  will_sync ? log_->file().write(begin, records_.view())
            : os::write_mapped(log_->file(), log_memory_, begin, records_.view());
  records_.clear();
  // Starting the write-back early keeps short the sync that freezes this log.
  const uint64_t from = begin / kWritebackBytes * kWritebackBytes;
  const uint64_t to = after / kWritebackBytes * kWritebackBytes;
  if (from < to) log_->file().start_sync(from, to - from);
  return after;
}

} // namespace rockchuck::commit
