#include "wire/documents.h"

namespace rockchuck::wire {
namespace {

using commit::Value;
using segment::Item;
using segment::Marker;
using Kind = Value::Kind;

class FieldsDecoder {
public:
  FieldsDecoder(Request& request, Arena& arena)
      : request_(request), arena_(arena), values_(arena) {}

  std::span<const Value> read() {
    read_members({}, 0);
    return values_.view();
  }

private:
  void read_members(std::string_view parent, size_t depth) {
    for (size_t left = request_.count(); left > 0; --left) {
      const std::string_view name = request_.string(arena_);
      read_value(name, depth == 0 ? name : join(parent, name), depth);
    }
  }

  std::string_view join(std::string_view parent, std::string_view name) {
    const std::span<char> path = arena_.array<char>(parent.size() + 1 + name.size());
    auto at = std::ranges::copy(parent, path.begin()).out;
    *at = '.';
    std::ranges::copy(name, at + 1);
    const std::string_view joined(path.data(), path.size());
    segment::check_name("The field name", joined);
    return joined;
  }

  void read_value(std::string_view name, std::string_view path, size_t depth) {
    if (depth > limits::kValueDepth)
      fail_limit("The field " + quote(path), limits::kValueDepth, "levels");
    const auto add = [&](Kind kind, double number = 0,
                         std::span<const std::string_view> strings = {}) {
      values_.push_back({kind, name, path, number, strings});
    };
    switch (request_.choice<ValueTag>()) {
    case ValueTag::string:
      return add(Kind::string, 0, {arena_.make<std::string_view>(request_.string(arena_)), 1});
    case ValueTag::strings: return add(Kind::strings, 0, request_.strings(arena_));
    case ValueTag::number: return add(Kind::number, request_.number());
    case ValueTag::date: return add(Kind::date, request_.number());
    case ValueTag::boolean: return add(Kind::boolean, request_.number());
    case ValueTag::null: return add(Kind::null);
    case ValueTag::undefined: return add(Kind::undefined);
    case ValueTag::object:
      add(Kind::object);
      read_members(path, depth + 1);
      return values_.push_back({Kind::end});
    case ValueTag::list:
      add(Kind::list);
      for (size_t left = request_.count(); left > 0; --left) read_value({}, path, depth + 1);
      return values_.push_back({Kind::end});
    }
    fail_malformed();
  }

  Request& request_;
  Arena& arena_;
  ArenaList<Value> values_;
};

class RecordWriter {
public:
  RecordWriter(ByteReader record, FieldFinder fields, Reply& reply)
      : record_(record), fields_(fields), reply_(reply) {}

  const segment::Field* field(FieldId id) const { return fields_(id); }

  void put_fields(Selection selection) {
    selection_ = selection;
    const size_t count = reply_.reserve_count();
    while (!record_.done()) {
      const Item item = segment::read_item(record_);
      if (item.tag == segment::Tag::key) continue;
      const std::string_view name = segment::top_name_of(item, *this);
      if (name == segment::kLogTimeField) continue;
      if (item.opens() || selection) path_ = name;
      if (put_if_selected(item, name, !selection, 0)) reply_.count_one(count);
    }
  }

private:
  // For the item at `path_`. An object or a list that only leads to a selected field is given with
  // nothing else in it.
  bool put_if_selected(const Item& item, std::optional<std::string_view> name, bool is_whole,
                       size_t depth) {
    const auto is_inside = [&](std::string_view wanted) {
      return wanted.starts_with(path_) && wanted.substr(path_.size()).starts_with('.');
    };
    is_whole = is_whole || std::ranges::count(*selection_, path_) > 0;
    if (!is_whole && !(item.opens() && std::ranges::any_of(*selection_, is_inside))) {
      segment::skip_inside(item, record_);
      return false;
    }
    if (name) reply_.put_string(*name);
    put_value(item, is_whole, depth);
    return true;
  }

  void put_contents(bool is_object, bool is_whole, size_t depth) {
    if (depth > limits::kValueDepth + 1)
      fail_corrupt(record_.file(), "a document is nested too deeply");
    const size_t count = reply_.reserve_count();
    const size_t path_size = path_.size();
    for (Item item = segment::read_item(record_); !item.is(Marker::end);
         item = segment::read_item(record_)) {
      std::optional<std::string_view> name;
      if (is_object) {
        // A value does not store its own name, which is its field's less the path of its object.
        name = segment::top_name_of(item, *this);
        if (item.is_value()) name->remove_prefix(std::min(name->size(), path_size + 1));
        path_.append(".").append(*name);
      }
      if (put_if_selected(item, name, is_whole, depth)) reply_.count_one(count);
      path_.resize(path_size);
    }
  }

  void put_value(const Item& item, bool is_whole, size_t depth) {
    if (item.opens()) {
      reply_.put_choice(item.is(Marker::object) ? ValueTag::object : ValueTag::list);
      put_contents(item.is(Marker::object), is_whole, depth + 1);
    } else if (!item.is_value()) {
      reply_.put_choice(item.is(Marker::null) ? ValueTag::null : ValueTag::undefined);
    } else if (item.is_number()) {
      reply_.put_choice(item.tag == segment::Tag::number ? ValueTag::number : ValueTag::date);
      reply_.put(item.number());
    } else if (item.is_list()) {
      reply_.put_choice(ValueTag::strings);
      const size_t count = reply_.reserve_count();
      item.for_each_string([&](std::string_view text) {
        reply_.put_string(text);
        reply_.count_one(count);
      });
    } else if (!item.is_text() &&
               segment::field_of(item, *this).kind == segment::FieldKind::boolean) {
      reply_.put_choice(ValueTag::boolean);
      reply_.put_flag(text_of(item.payload) == segment::kTrue);
    } else {
      reply_.put_choice(ValueTag::string);
      reply_.put_string(text_of(item.payload));
    }
  }

  ByteReader record_;
  FieldFinder fields_;
  Reply& reply_;
  Selection selection_;
  std::string path_;
};

} // namespace

std::span<const Value> read_fields(Request& request, Arena& arena) {
  return FieldsDecoder(request, arena).read();
}

commit::Entry read_entry(Request& request, Arena& arena) {
  const std::string_view key = request.optional_key(arena).value_or("");
  commit::Entry entry{key, read_fields(request, arena), {}};
  if (request.flag()) entry.labels = request.strings(arena);
  return entry;
}

void put_record(Id id, ByteReader record, FieldFinder fields, Selection selection, Reply& reply) {
  reply.put_count(id);
  reply.put_key(segment::key_of(record), record.file());
  RecordWriter(record, fields, reply).put_fields(selection);
}

} // namespace rockchuck::wire
