// How a handle is opened.
#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/error.h"

namespace rockchuck::storage {

struct Options {
  bool relaxed = false;
  bool must_exist = false;
  bool read_only = false;
  bool temporary = false;
  std::chrono::milliseconds lock_timeout{30'000};
  std::optional<std::vector<std::string>> default_fields;

  // Hears of failures of background work, on any thread, once for each code.
  std::function<void(const Failure&)> on_failure;

  // The index keeps these. If a later open gives them, they must be the same.
  std::optional<bool> store_text;
  std::optional<bool> fold_accents;

  // The index keeps them. A later handle may name more, as long as they are not yet in use.
  std::vector<std::string> keywords;
};

} // namespace rockchuck::storage
