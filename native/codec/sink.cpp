#include "codec/sink.h"

namespace rockchuck::codec {
namespace {

constexpr size_t kFlushBytes = 128 * kChunkBytes;

} // namespace

Sink::Sink(const os::File& file, const FileIdentity& identity, Task& task)
    : file_(file), identity_(identity), task_(task) {
  write(object_bytes(FileHeader::of(identity)));
}

uint64_t Sink::write(Bytes bytes) {
  const uint64_t begin = offset();
  while (pending_.size() + bytes.size() >= kFlushBytes) {
    const size_t room = kFlushBytes - pending_.size();
    pending_.append(bytes.first(room));
    bytes = bytes.subspan(room);
    flush(kFlushBytes);
    file_.start_sync(flushed_ - kFlushBytes, kFlushBytes);
  }
  pending_.append(bytes);
  return begin;
}

void Sink::flush(size_t size) {
  for (size_t at = 0; at < size; at += kChunkBytes) {
    const Bytes chunk = pending_.view().subspan(at, std::min(kChunkBytes, size - at));
    checksums_.append(object_bytes(checksum(identity_.salt((flushed_ + at) / kChunkBytes), chunk)));
  }
  file_.write(flushed_, pending_.view());
  flushed_ += size;
  pending_.clear();
  task_.advance(size);
}

uint64_t Sink::finish(Bytes contents) {
  Trailer trailer{};
  trailer.contents = write(contents);
  trailer.body_size = offset();
  trailer.checksum = trailer.expected_checksum(identity_);
  flush(pending_.size());
  checksums_.append(object_bytes(trailer));
  file_.write(flushed_, checksums_.view());
  file_.sync();
  return flushed_ + checksums_.size();
}

} // namespace rockchuck::codec
