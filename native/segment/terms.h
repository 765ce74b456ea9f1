// A term is a text and a field. Tokens are terms as they stand. Everything else that is indexed has
// a first byte that no token begins with, and field 0.
#pragma once

#include "base/buffer.h"
#include "base/ids.h"

namespace rockchuck::segment {

enum class Space : uint8_t {
  keyword = 1, // then the field, high byte first, and the value
  key = 2,     // then a whole key
  branch = 3,  // then a proper prefix of a key, so that a tenant or an hour is one list
  present = 4, // then a field that has a value
  label = 5    // then a name; only in a live segment, for a sealed one keeps labels apart
};

// Sorts after any text: the terms that begin with some text are below that text followed by this.
inline constexpr char kAfterText = '\xff';

inline bool is_in(Space space, std::string_view term) {
  return !term.empty() && term[0] == static_cast<char>(space);
}

// The result is in `room`.
inline std::string_view make_term(Buffer& room, Space space, std::string_view rest) {
  room.clear();
  room.push_back(static_cast<uint8_t>(space));
  room.append(bytes_of(rest));
  return text_of(room.view());
}

// No token sorts before this, and every other term does. The result is in `room`.
inline std::string_view first_token(Buffer& room) {
  return make_term(room, Space{' '}, "");
}

inline constexpr size_t kFieldTermPrefix = 3;

inline std::string_view make_term(Buffer& room, Space space, FieldId field,
                                  std::string_view rest = {}) {
  make_term(room, space, text_of(object_bytes(__builtin_bswap16(field))));
  room.append(bytes_of(rest));
  return text_of(room.view());
}

inline FieldId field_of_keyword(std::string_view term) {
  return term.size() < kFieldTermPrefix ? 0 : __builtin_bswap16(load<FieldId>(&term[1]));
}

inline std::string_view value_of_keyword(std::string_view term) {
  return term.substr(std::min(term.size(), kFieldTermPrefix));
}

// A document is deleted by giving it this label, which users cannot name.
inline constexpr std::string_view kDeleted = "";

} // namespace rockchuck::segment
