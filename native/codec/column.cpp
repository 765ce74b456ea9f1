#include "codec/column.h"

namespace rockchuck::codec {

void ColumnWriter::pack() {
  ColumnHeader header{UINT64_MAX, 0, {static_cast<uint32_t>(rows_.size() / 8), 0, 0, 1, 0}};
  ColumnLayout& layout = header.layout;
  for (const uint64_t value : pending_) {
    if (value == 0) layout.full = 0;
    if (value != 0) header.least = std::min(header.least, value);
    header.greatest = std::max(header.greatest, value);
  }
  if (header.greatest != 0) {
    has_values_ = true;
    uint64_t differences = 0;
    for (const uint64_t value : pending_) differences |= value == 0 ? 0 : value - header.least;
    layout.shift = differences == 0 ? 0 : static_cast<uint8_t>(std::countr_zero(differences));
    const auto code_of = [&](uint64_t value) -> uint64_t {
      return value == 0 ? 0 : ((value - header.least) >> layout.shift) + 1 - layout.full;
    };
    const unsigned width = width_of(code_of(header.greatest));
    layout.width = static_cast<uint8_t>(width > kMaxPackedWidth ? kRawWidth : width);
    while (pending_.size() < kColumnRows) pending_.push_back(0);
    if (layout.width == kRawWidth) {
      for (const uint64_t value : pending_) rows_.append(object_bytes(value));
    } else {
      BitWriter bits(rows_, size_t{width} * kColumnRows);
      for (const uint64_t value : pending_) bits.put(code_of(value), width);
    }
  }
  headers_.append(object_bytes(header));
  pending_.clear();
}

uint64_t ColumnWriter::finish(Sink& sink) {
  if (!pending_.empty()) pack();
  if (!has_values_) return 0;
  const uint64_t offset = sink.write(headers_.view());
  sink.write(rows_.view());
  return offset;
}

uint64_t ColumnWriter::write(std::span<const uint32_t> values, Sink& sink) {
  ColumnWriter writer;
  for (const uint32_t value : values) writer.add(value);
  return writer.finish(sink);
}

} // namespace rockchuck::codec
