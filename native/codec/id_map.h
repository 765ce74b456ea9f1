// Maps the dense rows of a segment to rising ids and back. It stores how many ids are missing
// before each row, which is nothing at all until a merge has removed documents.
#pragma once

#include <optional>

#include "base/varint.h"
#include "codec/column_writer.h"

namespace rockchuck::codec {

class IdMap {
public:
  IdMap() = default;
  IdMap(Id first, Doc size) : first_(first), size_(size) {}
  // Reads what IdMapWriter put into a table of contents.
  IdMap(const Source& source, ByteReader& contents)
      : first_(contents.varint_up_to(kEndOfIds)),
        size_(static_cast<Doc>(contents.varint_up_to(kMaxSegmentDocs))),
        holes_(Column::sealed(source, contents.varint(), size_)) {}

  Doc size() const { return size_; }
  Id id_of(Doc row) const { return first_ + row + holes_.at(row); }

  // The first row whose id is at least `id`. Fastest just after `from`, which must not be past it.
  Doc lower_bound(Id id, Doc from = 0) const {
    if (from >= size_) return size_;
    const Id lowest = id_of(from);
    if (id <= lowest) return from;
    auto end = static_cast<Doc>(std::min<Id>(size_, from + (id - lowest)));
    if (!holes_) return end;
    while (from < end) {
      const Doc middle = from + (end - from) / 2;
      if (id_of(middle) < id) {
        from = middle + 1;
      } else {
        end = middle;
      }
    }
    return from;
  }
  std::optional<Doc> find(Id id) const {
    const Doc row = lower_bound(id);
    return row < size_ && id_of(row) == id ? std::optional(row) : std::nullopt;
  }

private:
  Id first_ = 0;
  Doc size_ = 0;
  Column holes_;
};

class IdMapWriter {
public:
  void add(Id id) {
    if (size_ == 0) first_ = id;
    holes_.add(id - first_ - size_++);
  }
  void finish(Sink& sink, Buffer& contents) {
    put_varint(contents, first_);
    put_varint(contents, size_);
    put_varint(contents, holes_.finish(sink));
  }

private:
  Id first_ = 0;
  Doc size_ = 0;
  ColumnWriter holes_;
};

} // namespace rockchuck::codec
