#include "plan/query.h"

#include "segment/key.h"

namespace rockchuck::plan {

std::string KeyRange::begin() const {
  return std::string(prefix).append(from.value_or(""));
}

std::string KeyRange::end() const {
  return std::string(prefix).append(to.value_or(std::string_view(&segment::kAfterKeyParts, 1)));
}

void for_each_leaf(const Query& query, Callback<void(const Query&, bool)> visit, bool is_negated) {
  if (query.children.empty()) return visit(query, is_negated);
  for (const Query& child : query.children) {
    for_each_leaf(child, visit, is_negated != (query.kind == Query::Kind::negation));
  }
}

uint64_t fingerprint(const Query& query, uint64_t seed) {
  if (query.kind == Query::Kind::typed) return fingerprint(query.children[0], seed);
  seed = mix(seed, static_cast<uint8_t>(query.kind));
  seed = mix(mix(seed, query.is_prefix ? 1 : 0), query.children.size());
  seed = hash_text(seed, query.keys != nullptr ? query.keys->prefix : query.text);
  for (const std::string_view name : query.names) seed = hash_text(seed, name);
  for (const Id id : query.ids) seed = mix(seed, id);
  for (const Query& child : query.children) seed = fingerprint(child, seed);
  return seed;
}

} // namespace rockchuck::plan
