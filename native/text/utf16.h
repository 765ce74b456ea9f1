// JavaScript's strings to and from WTF-8. Lone surrogates survive the round trip.
#pragma once

#include "base/buffer.h"

namespace rockchuck::text {

void append_wtf8(std::u16string_view units, Buffer& out);

// A byte that is not WTF-8 becomes U+FFFD.
void append_utf16(std::string_view text, Array<char16_t>& out);

// The UTF-16 units that well-formed text takes.
size_t utf16_length(std::string_view text);

} // namespace rockchuck::text
