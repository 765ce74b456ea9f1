#include "commit/record_patch.h"

#include "segment/record.h"

namespace rockchuck::commit {
namespace {

// A top-level field with all that is inside it, or the key, which has no name.
struct Part {
  std::optional<std::string_view> name;
  Bytes bytes;
};

Part read_part(ByteReader& record, const RecordEncoder& fields) {
  const Bytes before = record.rest();
  const segment::Item item = segment::read_item(record);
  segment::skip_inside(item, record);
  if (item.tag == segment::Tag::key) return {std::nullopt, record.taken_since(before)};
  return {segment::top_name_of(item, fields),
          item.is(segment::Marker::null) ? Bytes() : record.taken_since(before)};
}

} // namespace

void apply_patch(ByteReader old, ByteReader patch, const RecordEncoder& fields, Buffer& out) {
  std::vector<Part> changes;
  while (!patch.done()) changes.push_back(read_part(patch, fields));
  out.clear();
  while (!old.done()) {
    const Part part = read_part(old, fields);
    const auto change = std::ranges::find(changes, part.name, &Part::name);
    out.append(change != changes.end() ? std::exchange(change->bytes, {}) : part.bytes);
  }
  for (const Part& change : changes) out.append(change.bytes);

  size_t bytes = 0;
  for (ByteReader items(out.view(), old.file());
       out.size() > limits::kDocumentBytes && !items.done();) {
    bytes += segment::read_item(items).payload.size();
  }
  if (bytes > limits::kDocumentBytes) fail_limit("The document", limits::kDocumentBytes, "bytes");
}

} // namespace rockchuck::commit
