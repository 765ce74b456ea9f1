// A sealed segment's documents. They come in groups that share a table of symbols; each document is
// compressed alone, and a merge copies whole groups without decoding them.
#pragma once

#include <optional>
#include <vector>

#include "base/arena.h"
#include "codec/column_writer.h"

namespace rockchuck::sealed {

struct RecordGroup {
  Doc begin;
  Doc end;
  uint64_t table;      // the codes follow it
  uint64_t table_size; // 0 if the records are not compressed
};

class StoredRecords {
public:
  // Reads what StoredRecordsWriter put into a table of contents.
  StoredRecords(const codec::Source& source, ByteReader& contents, Doc docs);

  Bytes read(Doc doc, Buffer& room) const;

  const RecordGroup& group_of(Doc doc) const;
  // Where a document's codes end within its group.
  uint64_t end_of(Doc doc) const { return ends_.at(doc); }
  // Its table and its codes.
  Bytes bytes_of(const RecordGroup& group) const {
    return source_.read(group.table, group.table_size + end_of(group.end - 1));
  }

private:
  const codec::Source& source_;
  codec::Column ends_;
  std::vector<RecordGroup> groups_;
};

class StoredRecordsWriter {
public:
  explicit StoredRecordsWriter(codec::Sink& sink) : sink_(sink) {}

  // Padding follows the record. It is copied unless it `lasts` as long as the writer.
  void add(Bytes record, bool lasts);
  // False, with nothing done, if the group is too small to be worth its own table.
  bool copy(const StoredRecords& records, const RecordGroup& group);
  void finish(Buffer& contents);

private:
  void write_pending();
  void add_group(Doc docs, uint64_t table, uint64_t table_size);

  codec::Sink& sink_;
  codec::ColumnWriter ends_;
  Buffer groups_;
  size_t group_count_ = 0;
  std::vector<Bytes> pending_;
  size_t pending_bytes_ = 0;
  Arena copies_;
  std::optional<Arena::Scope> copied_{std::in_place, copies_};
};

} // namespace rockchuck::sealed
