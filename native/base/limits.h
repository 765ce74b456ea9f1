// The stated limits. Input past one is refused with LIMIT. Sizes are bytes of UTF-8.
#pragma once

#include <cstddef>

namespace rockchuck::limits {

inline constexpr size_t kDocumentBytes = size_t{64}
                                         << 20; // any other value than a string counts as 8
inline constexpr size_t kValueDepth = 64;       // of objects and lists within a document
inline constexpr size_t kFields = 4096;
inline constexpr size_t kNameBytes = 1024; // of a field, a label or a meta entry
inline constexpr size_t kKeyBytes = 4096;  // a number counts as 8
inline constexpr size_t kKeyParts = 64;
inline constexpr size_t kMetaBytes = size_t{4} << 20; // all entries together
inline constexpr size_t kQueryBytes = size_t{1} << 20;
inline constexpr size_t kClauses = 8192; // words, phrases, labels, ranges and keys
inline constexpr size_t kNesting = 128;
inline constexpr size_t kBuckets = 1'000'000; // that one call to `aggregate` gives

} // namespace rockchuck::limits
