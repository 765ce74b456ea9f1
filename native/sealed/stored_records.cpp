#include "sealed/stored_records.h"

#include "codec/symbol_table.h"

namespace rockchuck::sealed {
namespace {

constexpr size_t kGroupBytes = size_t{7} << 20;
constexpr size_t kLeastCompressedBytes = size_t{16} << 10;
constexpr size_t kLeastCopiedBytes = size_t{512} << 10;

} // namespace

StoredRecords::StoredRecords(const codec::Source& source, ByteReader& contents, Doc docs)
    : source_(source), ends_(codec::Column::sealed(source, contents.varint(), docs)) {
  Doc begin = 0;
  for (uint64_t groups = contents.varint(); groups > 0; --groups) {
    const Doc end = begin + static_cast<Doc>(contents.varint_up_to(docs - begin));
    groups_.push_back({std::exchange(begin, end), end, contents.varint(), contents.varint()});
  }
  if (begin != docs) source.damaged("it does not store all its documents");
}

const RecordGroup& StoredRecords::group_of(Doc doc) const {
  return *std::ranges::partition_point(
      groups_, [doc](const RecordGroup& group) { return group.end <= doc; });
}

Bytes StoredRecords::read(Doc doc, Buffer& room) const {
  const RecordGroup& group = group_of(doc);
  const uint64_t begin = doc == group.begin ? 0 : end_of(doc - 1);
  const Bytes codes = source_.read(group.table + group.table_size + begin, end_of(doc) - begin);
  if (group.table_size == 0) return codes;
  room.clear();
  codec::decode_symbols(source_.read(group.table, group.table_size), codes, room);
  return room.view();
}

void StoredRecordsWriter::add(Bytes record, bool lasts) {
  pending_.push_back(lasts ? record : copies_.copy(record));
  pending_bytes_ += record.size();
  if (pending_bytes_ >= kGroupBytes) write_pending();
}

void StoredRecordsWriter::write_pending() {
  if (pending_.empty()) return;
  const auto docs = static_cast<Doc>(pending_.size());
  std::optional<codec::SymbolEncoder> encoder;
  if (pending_bytes_ >= kLeastCompressedBytes) encoder.emplace(pending_);
  const Bytes table = encoder ? encoder->table() : Bytes();
  add_group(docs, sink_.write(table), table.size());
  const uint64_t start = sink_.offset();
  Buffer codes;
  for (const Bytes record : pending_) {
    codes.clear();
    if (encoder) encoder->encode(record, codes);
    sink_.write(encoder ? codes.view() : record);
    ends_.add(sink_.offset() - start);
  }
  pending_.clear();
  pending_bytes_ = 0;
  copied_.emplace(copies_);
}

bool StoredRecordsWriter::copy(const StoredRecords& records, const RecordGroup& group) {
  const Bytes bytes = records.bytes_of(group);
  if (bytes.size() < kLeastCopiedBytes) return false;
  write_pending();
  add_group(group.end - group.begin, sink_.write(bytes), group.table_size);
  for (Doc doc = group.begin; doc < group.end; ++doc) ends_.add(records.end_of(doc));
  return true;
}

void StoredRecordsWriter::add_group(Doc docs, uint64_t table, uint64_t table_size) {
  for (const uint64_t value : {uint64_t{docs}, table, table_size}) put_varint(groups_, value);
  ++group_count_;
}

void StoredRecordsWriter::finish(Buffer& contents) {
  write_pending();
  put_varint(contents, ends_.finish(sink_));
  put_varint(contents, group_count_);
  contents.append(groups_.view());
}

} // namespace rockchuck::sealed
