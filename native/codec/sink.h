// Writes a sealed file from start to end, with the checksums that a Source expects.
#pragma once

#include "base/task.h"
#include "codec/source.h"
#include "os/file.h"

namespace rockchuck::codec {

class Sink {
public:
  // `task` advances by the bytes written.
  Sink(const os::File& file, const FileIdentity& identity, Task& task);

  uint64_t offset() const { return flushed_ + pending_.size(); }
  // Returns the offset of the first byte.
  uint64_t write(Bytes bytes);
  // Adds the table of contents and syncs. Returns the size of the file.
  uint64_t finish(Bytes contents);

private:
  void flush(size_t size);

  const os::File& file_;
  FileIdentity identity_;
  Task& task_;
  Buffer pending_;
  Buffer checksums_;
  uint64_t flushed_ = 0;
};

} // namespace rockchuck::codec
