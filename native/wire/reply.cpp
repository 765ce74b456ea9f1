#include "wire/reply.h"

#include "segment/key.h"
#include "text/utf16.h"

namespace rockchuck::wire {

void Reply::put_string(std::string_view string) {
  const size_t before = text.size();
  text::append_utf16(string, text);
  put_count(text.size() - before);
}

void Reply::put_key(std::string_view key, std::string_view file) {
  const size_t parts = reserve_count();
  for (segment::KeyReader part(key, file); part.next(); count_one(parts)) {
    put_flag(!part.is_number());
    if (part.is_number()) {
      put(part.number());
    } else {
      put_string(part.string());
    }
  }
}

Failure Failure::current() {
  try {
    throw;
  } catch (const Error& error) {
    return {error.code(), error.what()};
  } catch (const std::bad_alloc&) {
    return {Code::io, "Out of memory (ENOMEM). Free some, or do less in one call."};
  } catch (const std::exception& error) {
    return {Code::io, std::string("The system refused a resource: ") + error.what() + "."};
  }
}

Notice Notice::of(uint64_t ticket, const Failure& failure) {
  Notice notice{ticket, Event::failed, {}};
  notice.reply.put_string(name_of(failure.code));
  notice.reply.put_string(failure.message);
  return notice;
}

} // namespace rockchuck::wire
