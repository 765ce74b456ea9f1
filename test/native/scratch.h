// Temporary directories and whole files, for the tests and the fuzzers.
#pragma once

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>

namespace rockchuck::test {

// In memory where the system allows, since no test here depends on a real sync.
class Scratch {
public:
  Scratch() {
    namespace fs = std::filesystem;
    const fs::path base = fs::is_directory("/dev/shm") ? "/dev/shm" : fs::temp_directory_path();
    path_ = base / "rockchuck-test-XXXXXX";
    if (mkdtemp(path_.data()) == nullptr) throw std::runtime_error("Cannot make " + path_);
  }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() { std::filesystem::remove_all(path_); }

  const std::string& path() const { return path_; }
  std::string operator/(const std::string& name) const { return path_ + "/" + name; }

private:
  std::string path_;
};

// Empty if there is no such file.
inline std::string read_file(const std::string& path) {
  std::ostringstream bytes;
  bytes << std::ifstream(path, std::ios::binary).rdbuf();
  return std::move(bytes).str();
}

inline void write_file(const std::string& path, std::string_view bytes) {
  if (!(std::ofstream(path, std::ios::binary) << bytes << std::flush)) {
    throw std::runtime_error("Cannot write " + path);
  }
}

} // namespace rockchuck::test
