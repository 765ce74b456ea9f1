#include "summary/field_values.h"

#include "base/deadline.h"

namespace rockchuck::summary {

void FieldValues::read(std::span<const Doc> docs, Values& out) {
  out.values.resize(first_ ? docs.size() : 0);
  out.has_lists = static_cast<bool>(more_);
  out.is_one_each = !first_ || (first_.read(docs, out.values.data()) && !more_);
  if (out.is_one_each) return;
  if (more_) return add_lists(docs, out);
  out.places.resize(docs.size());
  size_t kept = 0;
  for (uint32_t place = 0; place < docs.size(); ++place) {
    const uint64_t value = out.values[place];
    out.values[kept] = value;
    out.places[kept] = place;
    kept += value != 0 ? 1 : 0;
  }
  out.values.resize(kept);
}

void FieldValues::add_lists(std::span<const Doc> docs, Values& out) {
  std::swap(firsts_, out.values);
  out.values.clear();
  out.places.clear();
  codec::MoreValuesCursor more(more_);
  for (uint32_t place = 0; place < docs.size(); ++place) {
    const auto add = [&](uint64_t value) {
      Deadline::check_seldom();
      out.values.push_back(value);
      out.places.push_back(place);
    };
    if (firsts_[place] == 0) continue;
    add(firsts_[place]);
    more.for_each(docs[place], add);
  }
}

} // namespace rockchuck::summary
