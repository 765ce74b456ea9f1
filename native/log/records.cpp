#include "log/records.h"

#include <optional>

#include "base/error.h"

namespace rockchuck::log {
namespace {

constexpr uint64_t kAlignment = 8;

struct RecordHeader {
  uint32_t size; // of the operations, which zeros then pad to kAlignment
  uint32_t synced;
  uint32_t ops_checksum; // covers the padding
  uint32_t checksum;

  uint32_t expected_checksum(uint32_t salt) const {
    return codec::checksum(salt, object_bytes(*this).first(offsetof(RecordHeader, checksum)));
  }
};

std::optional<RecordHeader> header_at(Bytes file, const codec::FileIdentity& log, uint64_t offset) {
  if (offset + sizeof(RecordHeader) > file.size()) return std::nullopt;
  const auto header = load<RecordHeader>(&file[offset]);
  if (header.size == 0 || header.synced > offset) return std::nullopt;
  if (header.checksum != header.expected_checksum(log.salt(offset))) return std::nullopt;
  return header;
}

} // namespace

uint64_t record_size(uint64_t ops_size) {
  return sizeof(RecordHeader) + round_up(ops_size, kAlignment);
}

void put_record(Buffer& out, const codec::FileIdentity& log, uint64_t offset, uint64_t synced,
                Bytes ops) {
  const size_t padded = round_up(ops.size(), kAlignment);
  uint8_t* record = out.extend(sizeof(RecordHeader) + padded);
  uint8_t* body = record + sizeof(RecordHeader);
  store(body + padded - kAlignment, uint64_t{0});
  std::copy(ops.begin(), ops.end(), body);
  const uint32_t salt = log.salt(offset);
  RecordHeader header{static_cast<uint32_t>(ops.size()), static_cast<uint32_t>(synced),
                      codec::checksum(salt, {body, padded}), 0};
  header.checksum = header.expected_checksum(salt);
  store(record, header);
}

uint64_t read_records(Bytes file, const codec::FileIdentity& log, std::string_view path,
                      uint64_t synced, Callback<void(Bytes ops)> apply) {
  codec::FileHeader::check(file, log, path);
  uint64_t end = kFirstRecord;
  while (const auto header = header_at(file, log, end)) {
    const Bytes rest = file.subspan(end + sizeof(RecordHeader));
    const uint64_t padded = round_up<uint64_t>(header->size, kAlignment);
    if (padded > rest.size()) break;
    if (codec::checksum(log.salt(end), rest.first(padded)) != header->ops_checksum) break;
    apply(rest.first(header->size));
    end += sizeof(RecordHeader) + padded;
  }
  for (uint64_t later = end; later < file.size() && synced <= end; later += kAlignment) {
    if (const auto header = header_at(file, log, later)) synced = header->synced;
  }
  if (synced > end) {
    fail_corrupt(path, "the commit at byte " + std::to_string(end) +
                           " is missing or fails its checksum, though it had reached the disk");
  }
  return end;
}

} // namespace rockchuck::log
