#include "disk_state.h"

namespace rockchuck::test {

void DiskState::NameChange::apply(std::map<std::string, Inode>& names) const {
  if (const auto old = names.find(from); old != names.end() && old->second == inode) {
    names.erase(old);
  }
  if (!to.empty()) names[to] = inode;
}

DiskState::Inode DiskState::create(const std::string& name) {
  unsynced_names_.push_back({"", name, files_.size()});
  files_.emplace_back();
  return files_.size() - 1;
}

void DiskState::rename(const std::string& from, const std::string& to, Inode inode) {
  unsynced_names_.push_back({from, to, inode});
}

void DiskState::remove(const std::string& name, Inode inode) {
  unsynced_names_.push_back({name, "", inode});
}

void DiskState::sync_directory() {
  for (const NameChange& change : unsynced_names_) {
    change.apply(names_);
    if (change.to.empty()) files_[change.inode] = {};
  }
  unsynced_names_.clear();
}

void DiskState::dirty(Inode inode, std::string_view cached, size_t begin, size_t end) {
  File& file = files_[inode];
  if (file.sizes.back() != cached.size()) file.sizes.push_back(cached.size());
  for (size_t at = begin / kPageBytes * kPageBytes; begin < end && at < end; at += kPageBytes) {
    file.unsynced.emplace_back(at, std::make_shared<std::string>(cached.substr(at, kPageBytes)));
  }
}

void DiskState::sync(Inode inode) {
  File& file = files_[inode];
  for (const auto& [at, page] : file.unsynced) file.synced[at] = page;
  file.unsynced.clear();
  file.sizes = {file.sizes.back()};
}

void DiskState::fail_sync(Inode inode, Random& random) {
  File& file = files_[inode];
  for (const auto& [at, page] : file.unsynced) {
    if (at != file.unsynced.back().first && random.one_in(2)) file.synced[at] = page;
  }
  file.unsynced.clear();
}

Image DiskState::after_cut(unsigned survival, Random& random) const {
  constexpr size_t kSectorBytes = 512;
  std::map<std::string, Inode> names = names_;
  for (const NameChange& change : unsynced_names_) {
    if (random.below(100) < survival) change.apply(names);
  }
  if (!in_parent_ && random.below(100) >= survival) return {};

  Image image;
  for (const auto& [name, inode] : names) {
    // Files differ, so that one can be wholly written while another is not at all.
    const bool is_extreme = survival % 100 != 0 && random.one_in(2);
    const uint64_t own = is_extreme ? random.below(2) * 100 : survival;
    const File& file = files_[inode];
    size_t size = file.sizes.front();
    for (const size_t later : file.sizes) size = random.below(100) < own ? later : size;
    std::string& bytes = image[name] = std::string(size, '\0');
    const auto put = [&](size_t at, std::string_view part) {
      if (at < size) part.copy(&bytes[at], size - at);
    };
    for (const auto& [at, page] : file.synced) put(at, *page);
    for (const auto& [at, page] : file.unsynced) {
      for (size_t sector = 0; sector < page->size(); sector += kSectorBytes) {
        if (random.below(100) >= own) continue;
        put(at + sector, std::string_view(*page).substr(sector, kSectorBytes));
      }
    }
  }
  return image;
}

} // namespace rockchuck::test
