// A sealed file in memory: written through a Sink, and read through a Source.
#pragma once

#include "base/varint.h"
#include "codec/sink.h"
#include "os/directory.h"
#include "scratch.h"

namespace rockchuck::test {

class SealedFile {
public:
  static constexpr codec::FileIdentity kIdentity{codec::FileKind::sealed, 0x1234567, 9};

  // Calls write(sink, contents), or write(sink) if that finishes the file itself.
  template <class Write> explicit SealedFile(Write write) {
    const Scratch scratch;
    const os::File file = os::Directory::make(scratch.path()).create("sealed");
    Task task;
    codec::Sink sink(file, kIdentity, task);
    if constexpr (std::is_invocable_v<Write, codec::Sink&>) {
      write(sink);
    } else {
      Buffer contents;
      write(sink, contents);
      sink.finish(contents.view());
    }
    const Buffer read = file.read_all();
    bytes_.assign(read.begin(), read.end());
    source_.emplace(bytes_, kIdentity, "sealed");
  }

  Bytes bytes() const { return bytes_; }
  const codec::Source& source() const { return *source_; }
  ByteReader contents() const { return {source_->contents(), source_->path()}; }

private:
  std::vector<uint8_t> bytes_; // with no room to spare, so that a sanitizer sees any overrun
  std::optional<codec::Source> source_;
};

// The code of the Error that `work` throws, if it does.
template <class Work> std::optional<Code> code_of(Work work) {
  try {
    work();
    return std::nullopt;
  } catch (const Error& error) {
    return error.code();
  }
}

} // namespace rockchuck::test
