// A log, replayed into a live segment that is then read and sealed. The input's first byte says
// whether the rest is the log's bytes, or commits that are to be given right checksums.
#include "exercise.h"
#include "log/records.h"
#include "storage/recovery.h"

namespace rockchuck::fuzz {
namespace {

constexpr codec::FileIdentity kLog{codec::FileKind::log, 1, 2};
constexpr Id kFirstId = 41;
constexpr uint8_t kRaw = 1;
constexpr uint8_t kWithoutText = 2;
// Parts commits, which need no lengths then, so that a mutation may lengthen one.
constexpr std::string_view kBetween = "\xfe\xfd";

Buffer records_of(std::string_view commits) {
  Buffer records;
  while (!commits.empty()) {
    const std::string_view ops = commits.substr(0, commits.find(kBetween));
    const uint64_t offset = log::kFirstRecord + records.size();
    if (!ops.empty()) log::put_record(records, kLog, offset, offset, bytes_of(ops));
    commits.remove_prefix(std::min(commits.size(), ops.size() + kBetween.size()));
  }
  return records;
}

} // namespace

std::vector<std::string> seeds() {
  Buffer catalog_ops;
  segment::put_field_op(catalog_ops, "later", segment::FieldKind::number);
  log::put_op(catalog_ops, {log::OpKind::meta, "name", bytes_of("text")});
  std::vector<std::string> seeds;
  for (const Sample& sample : {Sample{1}, Sample{6}, Sample{520, 1, 1, true}}) {
    const std::string commits = std::string(text_of(catalog_ops.view())) + std::string(kBetween) +
                                std::string(text_of(sample.commit(kFirstId).view()));
    seeds.push_back('\0' + commits);
    seeds.push_back(char{kRaw} + std::string(text_of(records_of(commits).view())));
  }
  return seeds;
}

void try_input(Bytes input) {
  if (input.empty()) return;
  const uint8_t mode = input[0];
  Buffer file;
  file.append(object_bytes(codec::FileHeader::of(kLog)));
  file.append((mode & kRaw) != 0 ? input.subspan(1) : records_of(text_of(input.subspan(1))).view());

  is_accepted({Code::corrupt, Code::limit}, [&] {
    segment::Catalog checked = sample_catalog();
    Replay replay((mode & kWithoutText) == 0);
    const uint64_t end = log::read_records(file.view(), kLog, "log", 0, [&](Bytes ops) {
      storage::check_commit({ops, "log"}, checked);
      replay.apply(ops);
    });
    require((mode & kRaw) != 0 ? end <= file.size() : end == file.size(), "sound records are read");
    const auto live = replay.segment(kFirstId, 2);
    segment::Catalog catalog = sample_catalog();
    catalog.apply_ops({live->catalog_ops(), "log"});

    static const auto older = live_sample({40}, 1, 1);
    const segment::SegmentList list({older, live});
    exercise(list, catalog, mode >> 2);
    const test::SealedFile file = merge(list, 1, 2, catalog);
    const auto sealed = open_sealed(file, live->placement());
    require(sealed->docs() == live->docs() - labels::LabelCache(list).deleted(1).size(),
            "sealing keeps the survivors");
    Task task;
    require(is_accepted({Code::corrupt}, [&] { sealed->verify(task); }),
            "what was sealed verifies");
  });
}

} // namespace rockchuck::fuzz
