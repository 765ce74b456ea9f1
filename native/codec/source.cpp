#include "codec/source.h"

namespace rockchuck::codec {

uint32_t Trailer::expected_checksum(const FileIdentity& identity) const {
  return codec::checksum(identity.salt(UINT64_MAX),
                         object_bytes(*this).first(offsetof(Trailer, checksum)));
}

Source::Source(Bytes file, const FileIdentity& identity, std::string path)
    : path_(std::move(path)), identity_(identity) {
  format_ = FileHeader::check(file, identity, path_).format;
  if (file.size() < sizeof(FileHeader) + sizeof(Trailer)) damaged("it is cut short");
  const auto trailer = load<Trailer>(file.last(sizeof(Trailer)).data());
  if (trailer.checksum != trailer.expected_checksum(identity)) {
    damaged("its end is missing or fails its checksum");
  }
  const uint64_t chunks = divide_up(trailer.body_size, kChunkBytes);
  if (trailer.body_size > file.size() ||
      trailer.body_size + chunks * sizeof(uint32_t) + sizeof(Trailer) != file.size()) {
    damaged("it has the wrong size");
  }
  body_ = file.first(trailer.body_size);
  contents_ = trailer.contents;
  checked_ = std::make_unique<std::atomic<bool>[]>(chunks);
}

void Source::check(size_t chunk) const {
  const size_t begin = chunk * kChunkBytes;
  const Bytes bytes = body_.subspan(begin, std::min(kChunkBytes, body_.size() - begin));
  const auto expected = load<uint32_t>(body_.data() + body_.size() + chunk * sizeof(uint32_t));
  if (checksum(identity_.salt(chunk), bytes) != expected) {
    damaged("the bytes from " + std::to_string(begin) + " fail their checksum");
  }
  checked_[chunk].store(true, std::memory_order_relaxed);
}

} // namespace rockchuck::codec
