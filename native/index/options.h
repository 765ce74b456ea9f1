// How a handle is opened.
#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

namespace rockchuck::index {

struct Options {
  bool relaxed = false;
  bool must_exist = false;
  bool read_only = false;
  bool temporary = false;
  std::chrono::milliseconds lock_timeout{30'000};
  std::optional<std::vector<std::string>> default_fields;

  // Fixed when the index is made. If given later, they must be the same.
  std::optional<bool> store_text;
  std::optional<bool> fold_accents;
  std::optional<std::vector<std::string>> keywords;
};

} // namespace rockchuck::index
