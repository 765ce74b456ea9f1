#include "segment/catalog.h"

#include <array>

#include "base/limits.h"

namespace rockchuck::segment {

std::string_view name_of(FieldKind kind) {
  constexpr std::array<std::string_view, 5> kNames = {"text", "number", "date", "keyword",
                                                      "boolean"};
  return kNames.at(static_cast<size_t>(kind));
}

std::optional<FieldId> Catalog::find(std::string_view name) const {
  const auto found = ids_.find(name);
  return found == ids_.end() ? std::nullopt : std::optional(found->second);
}

FieldId Catalog::define(std::string_view name, FieldKind kind) {
  const auto id = static_cast<FieldId>(fields_.size());
  fields_.push_back({std::string(name), kind});
  ids_.emplace(name, id);
  if (kind == FieldKind::text) text_fields_.push_back(id);
  if (kind == FieldKind::keyword || kind == FieldKind::number)
    keyword_and_number_fields_.push_back(id);
  return id;
}

Catalog Catalog::without_fields() const {
  Catalog bare;
  bare.meta_ = meta_;
  bare.meta_bytes_ = meta_bytes_;
  return bare;
}

const std::string* Catalog::meta(std::string_view name) const {
  const auto found = meta_.find(name);
  return found == meta_.end() ? nullptr : &found->second;
}

void Catalog::apply_ops(ByteReader catalog_ops) {
  while (!catalog_ops.done()) {
    const log::Op op = log::read_op(catalog_ops);
    if (op.kind == log::OpKind::meta) {
      const auto [entry, is_new] = meta_.try_emplace(std::string(op.name));
      meta_bytes_ += (is_new ? op.name.size() : 0) + op.value.size() - entry->second.size();
      entry->second = text_of(op.value);
    } else if (op.kind == log::OpKind::field && fields_.size() < limits::kFields) {
      const uint64_t kind = ByteReader(op.value, catalog_ops.file())
                                .varint_up_to(static_cast<uint8_t>(FieldKind::boolean));
      define(op.name, static_cast<FieldKind>(kind));
    } else {
      fail_corrupt(catalog_ops.file(), "its list of fields is inconsistent");
    }
  }
}

void Catalog::put_ops(Buffer& out) const {
  for (const Field& field : fields_) put_field_op(out, field.name, field.kind);
  for (const auto& [name, text] : meta_) {
    log::put_op(out, {log::OpKind::meta, name, bytes_of(text)});
  }
}

void check_name(std::string_view what, std::string_view name) {
  if (name.size() > limits::kNameBytes) {
    fail_limit(std::string(what) + " " + quote(name), limits::kNameBytes, "bytes");
  }
}

std::vector<std::string_view> missing_keywords(const Catalog& catalog,
                                               std::span<const std::string> names) {
  std::vector<std::string_view> missing;
  for (const std::string& name : names) {
    check_name("The field name", name);
    const std::optional<FieldId> id = catalog.find(name);
    if (id && catalog.fields()[*id].kind != FieldKind::keyword) {
      fail(Code::mismatch, "The field " + quote(name) + " is already in use as a " +
                               std::string(name_of(catalog.fields()[*id].kind)) +
                               " field. Leave it out of keywords.");
    }
    if (!id && std::ranges::count(missing, name) == 0) missing.emplace_back(name);
    if (catalog.fields().size() + missing.size() > limits::kFields) {
      fail_limit("With these keywords, the index", limits::kFields, "fields");
    }
  }
  return missing;
}

void put_field_op(Buffer& out, std::string_view name, FieldKind kind) {
  log::put_op(out, {log::OpKind::field, name, object_bytes(kind)});
}

} // namespace rockchuck::segment
