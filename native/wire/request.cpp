#include "wire/request.h"

#include "base/limits.h"
#include "segment/key.h"
#include "simd/kernels.h"
#include "text/utf16.h"

namespace rockchuck::wire {

void fail_malformed() {
  fail(Code::misuse, "The core received a malformed request. Reinstall rockchuck.");
}

std::string_view Request::string(Arena& arena) {
  const uint64_t size = natural();
  if (size > text_.size()) fail_malformed();
  const std::u16string_view units = text_.substr(0, size);
  text_.remove_prefix(size);
  auto* ascii = arena.buffer<uint8_t>(size);
  if (simd::kernels.narrow_ascii(units.data(), size, ascii) == size) return text_of({ascii, size});
  Buffer bytes;
  text::append_wtf8(units, bytes);
  return arena.copy(text_of(bytes.view()));
}

std::span<std::string_view> Request::strings(Arena& arena) {
  const std::span<std::string_view> all = arena.array<std::string_view>(count());
  for (std::string_view& each : all) each = string(arena);
  return all;
}

std::optional<std::vector<std::string>> Request::optional_names(Arena& arena) {
  if (!flag()) return std::nullopt;
  const std::span<const std::string_view> names = strings(arena);
  return std::vector<std::string>(names.begin(), names.end());
}

std::string_view Request::key(Arena& arena) {
  const size_t parts = count();
  if (parts > limits::kKeyParts) fail_limit("The key", limits::kKeyParts, "parts");
  Buffer bytes;
  bytes.room(64);
  size_t size = 0;
  for (size_t part = 0; part < parts; ++part) {
    if (choice<KeyPart>() == KeyPart::string) {
      const std::string_view text = string(arena);
      size += text.size();
      if (size <= limits::kKeyBytes) segment::put_key_part(bytes, text);
    } else {
      size += sizeof(double);
      segment::put_key_part(bytes, number());
    }
  }
  if (size > limits::kKeyBytes) fail_limit("The key", limits::kKeyBytes, "bytes");
  return arena.copy(text_of(bytes.view()));
}

} // namespace rockchuck::wire
