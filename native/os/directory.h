// An open directory. Its files are reached through its descriptor, so a rename of the directory, or
// another one made under its name, changes nothing. Calls may come from several threads.
#pragma once

#include <optional>
#include <vector>

#include "os/file.h"

namespace rockchuck::os {

enum class Access : uint8_t { read, write };

class Directory {
public:
  // Empty if there is no such directory.
  static std::optional<Directory> open(const std::string& path,
                                       Lifetime lifetime = Lifetime::durable);
  // Makes it and its parents, durably, where they are missing. It is made for its owner alone.
  static Directory make(const std::string& path, Lifetime lifetime = Lifetime::durable);

  const std::string& path() const { return self_.path(); }
  std::string path_of(const std::string& name) const { return path() + "/" + name; }
  bool on_network() const;

  // A shared claim on the directory itself, which lasts as long as this object.
  void claim() const;
  bool claimed_elsewhere() const;

  std::vector<std::string> list() const;
  // False if there is no such file.
  File open(const std::string& name, Access access) const;
  // Empty if there is no such file.
  std::optional<uint64_t> size_of(const std::string& name) const;
  // A file that these two make takes its owner, group and permissions from the directory.
  File open_or_create(const std::string& name) const;
  // Fails if the name is taken.
  File create(const std::string& name) const;
  void rename(const std::string& from, const std::string& to) const;
  // Does nothing if there is no such file.
  void remove(const std::string& name) const;
  void sync() const;
  // Syncs the directory's own name, if its parent can be read. Whoever made it may not have.
  void sync_parent() const;
  void remove_if_empty() const;

private:
  explicit Directory(File self) : self_(std::move(self)) {}
  static Directory make_with_mode(const std::string& path, unsigned mode, Lifetime lifetime);
  File try_create(const std::string& name) const;

  File self_;
};

} // namespace rockchuck::os
