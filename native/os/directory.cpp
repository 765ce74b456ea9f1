#include "os/directory.h"

#include <array>
#include <cstdio>
#include <dirent.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <thread>
#include <unistd.h>
#ifdef __APPLE__
#include <sys/mount.h>
#else
#include <sys/vfs.h>
#endif

#include "os/system_call.h"

namespace rockchuck::os {
namespace {

File open_at(int directory, const std::string& name, std::string path, int flags,
             Lifetime lifetime) {
  const int descriptor = try_call(
      {Call::open, path}, [&] { return openat(directory, name.c_str(), flags | O_CLOEXEC); });
  if (descriptor >= 0) return {descriptor, std::move(path), lifetime};
  if (errno != ENOENT) fail_io("open", path, errno);
  return {};
}

constexpr mode_t kOwnerOnly = S_IRUSR | S_IWUSR;

// Gives a new file its directory's owner, group and permissions, so that it serves whoever the
// directory does, whichever user made it. Only root may give a file away, only a member may choose
// its group, and some file systems have neither; what is refused leaves the file more private.
void inherit_access(const File& directory, const File& file) {
  struct stat wanted{};
  if (fstat(directory.descriptor(), &wanted) != 0) fail_io("examine", directory.path(), errno);
  const bool has_group = fchown(file.descriptor(), wanted.st_uid, wanted.st_gid) == 0 ||
                         fchown(file.descriptor(), static_cast<uid_t>(-1), wanted.st_gid) == 0;
  const mode_t others = wanted.st_mode & (S_IROTH | S_IWOTH);
  const mode_t group = has_group ? wanted.st_mode & (S_IRGRP | S_IWGRP) : others << 3;
  mode_t mode = kOwnerOnly | group | others;
  // In a sticky directory such as /tmp, users may write only to their own files.
  if ((wanted.st_mode & S_ISVTX) != 0) mode &= ~(S_IWGRP | S_IWOTH);
  fchmod(file.descriptor(), mode);
}

} // namespace

std::optional<Directory> Directory::open(const std::string& path, Lifetime lifetime) {
  File self = open_at(AT_FDCWD, path, path, O_RDONLY | O_DIRECTORY, lifetime);
  if (!self) return std::nullopt;
  return Directory(std::move(self));
}

Directory Directory::make(const std::string& path, Lifetime lifetime) {
  return make_with_mode(path, S_IRWXU, lifetime);
}

Directory Directory::make_with_mode(const std::string& path, unsigned mode, Lifetime lifetime) {
  if (auto existing = open(path, lifetime)) return std::move(*existing);
  const size_t slash = path.rfind('/');
  const std::string above =
      slash == std::string::npos ? "." : path.substr(0, std::max<size_t>(slash, 1));
  if (above == path) fail_io("create", path, ENOENT);
  const Directory parent = make_with_mode(above, 0777, lifetime);
  if (mkdir(path.c_str(), static_cast<mode_t>(mode)) != 0 && errno != EEXIST)
    fail_io("create", path, errno);
  parent.sync();
  auto made = open(path, lifetime);
  if (!made) fail_io("open", path, ENOENT);
  return std::move(*made);
}

bool Directory::on_network() const {
  struct statfs status{};
  if (fstatfs(self_.descriptor(), &status) != 0) fail_io("examine", path(), errno);
#ifdef __APPLE__
  return (status.f_flags & MNT_LOCAL) == 0;
#else
  // NFS, SMB, CIFS, SMB2, 9P, Ceph, AFS, kAFS, Coda, Lustre, GFS2, OCFS2.
  constexpr std::array<uint32_t, 12> kNetworkTypes = {
      0x6969,     0x517b,     0xff534d42, 0xfe534d42, 0x01021997, 0x00c36400,
      0x5346414f, 0x6b414653, 0x73757245, 0x0bd00bd0, 0x01161970, 0x7461636f};
  return std::ranges::count(kNetworkTypes, static_cast<uint32_t>(status.f_type)) > 0;
#endif
}

void Directory::claim() const {
  flock(self_.descriptor(), LOCK_SH | LOCK_NB);
}

bool Directory::claimed_elsewhere() const {
  const int self = self_.descriptor();
  // An exclusive lock is no claim but another program's, such as flock(1).
  const bool claimed = flock(self, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK &&
                       flock(self, LOCK_SH | LOCK_NB) == 0;
  flock(self, LOCK_UN);
  return claimed;
}

std::vector<std::string> Directory::list() const {
  const int descriptor = call("list", {Call::open, path()}, [&] {
    return openat(self_.descriptor(), ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  });
  const std::unique_ptr<DIR, int (*)(DIR*)> stream(fdopendir(descriptor), closedir);
  if (!stream) {
    const int error = errno;
    close(descriptor);
    fail_io("list", path(), error);
  }
  std::vector<std::string> names;
  for (;;) {
    errno = 0;
    const dirent* entry = readdir(stream.get());
    if (entry == nullptr && errno != 0) fail_io("list", path(), errno);
    if (entry == nullptr) return names;
    names.emplace_back(entry->d_name);
  }
}

File Directory::open(const std::string& name, Access access) const {
  return open_at(self_.descriptor(), name, path_of(name),
                 access == Access::read ? O_RDONLY : O_RDWR, self_.lifetime());
}

// Whoever loses the race to create the file must try again: on macOS, O_CREAT alone then fails with
// ENOENT, and another user's new file gives EACCES until it has inherited its permissions.
File Directory::open_or_create(const std::string& name) const {
  constexpr int kTries = 100;
  for (int tries = 1; tries < kTries; ++tries) {
    if (size_of(name) == 0 && faccessat(self_.descriptor(), name.c_str(), W_OK, AT_EACCESS) != 0) {
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
    } else if (File existing = open(name, Access::write)) {
      return existing;
    } else if (File made = try_create(name)) {
      return made;
    }
  }
  File existing = open(name, Access::write);
  return existing ? std::move(existing) : create(name);
}

std::optional<uint64_t> Directory::size_of(const std::string& name) const {
  struct stat status{};
  if (fstatat(self_.descriptor(), name.c_str(), &status, 0) == 0) return status.st_size;
  if (errno != ENOENT) fail_io("examine", path_of(name), errno);
  return std::nullopt;
}

File Directory::create(const std::string& name) const {
  File made = try_create(name);
  if (!made) fail_io("create", path_of(name), EEXIST);
  return made;
}

File Directory::try_create(const std::string& name) const {
  std::string path = path_of(name);
  const int descriptor = try_call({Call::create, path}, [&] {
    return openat(self_.descriptor(), name.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC,
                  kOwnerOnly);
  });
  if (descriptor < 0 && errno != EEXIST) fail_io("create", path, errno);
  File made(descriptor, std::move(path), self_.lifetime());
  if (made) inherit_access(self_, made);
  return made;
}

void Directory::rename(const std::string& from, const std::string& to) const {
  const int self = self_.descriptor();
  call("rename", {Call::rename, path_of(from), 0, {}, path_of(to)},
       [&] { return renameat(self, from.c_str(), self, to.c_str()); });
}

void Directory::remove(const std::string& name) const {
  const std::string path = path_of(name);
  const int result =
      try_call({Call::remove, path}, [&] { return unlinkat(self_.descriptor(), name.c_str(), 0); });
  if (result != 0 && errno != ENOENT) fail_io("remove", path, errno);
}

void Directory::sync() const {
  if (self_.lifetime() == Lifetime::temporary) return;
  call("sync", {Call::sync_directory, path()}, [&] {
#ifdef __APPLE__
    return fcntl(self_.descriptor(), F_FULLFSYNC);
#else
    return fsync(self_.descriptor());
#endif
  });
}

void Directory::sync_parent() const {
  if (faccessat(self_.descriptor(), "..", R_OK, 0) != 0) return;
  File parent =
      open_at(self_.descriptor(), "..", path_of(".."), O_RDONLY | O_DIRECTORY, self_.lifetime());
  // The parent of a mount point may be on a file system that cannot sync, and need not.
  struct stat own{};
  struct stat above{};
  if (fstat(self_.descriptor(), &own) != 0 || fstat(parent.descriptor(), &above) != 0) {
    fail_io("examine", path_of(".."), errno);
  }
  if (own.st_dev == above.st_dev) Directory(std::move(parent)).sync();
}

void Directory::remove_if_empty() const {
  rmdir(path().c_str());
}

} // namespace rockchuck::os
