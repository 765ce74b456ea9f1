#include "wire/reply.h"

#include "segment/key.h"
#include "text/utf16.h"

namespace rockchuck::wire {

void Reply::put_string(std::string_view string) {
  const size_t before = text.size();
  text::append_utf16(string, text);
  put_count(text.size() - before);
}

void Reply::put_strings(std::span<const std::string> strings) {
  put_count(strings.size());
  for (const std::string& string : strings) put_string(string);
}

void Reply::put_key(std::string_view key, std::string_view file) {
  const size_t parts = reserve_count();
  for (segment::KeyReader part(key, file); part.next(); count_one(parts)) {
    put_choice(part.is_number() ? KeyPart::number : KeyPart::string);
    if (part.is_number()) {
      put(part.number());
    } else {
      put_string(part.string());
    }
  }
}

Notice Notice::of(uint64_t ticket, const Failure& failure, Event event) {
  Notice notice{ticket, event, {}};
  notice.reply.put_string(name_of(failure.code));
  notice.reply.put_string(failure.message);
  notice.reply.put_flag(failure.entry.has_value());
  if (failure.entry) notice.reply.put_count(*failure.entry);
  return notice;
}

} // namespace rockchuck::wire
