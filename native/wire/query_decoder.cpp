#include "wire/query_decoder.h"

#include "base/limits.h"

namespace rockchuck::wire {
namespace {

using plan::Query;
using Kind = Query::Kind;

// One level as typed can take several nodes: a field, a negation, a group.
constexpr size_t kMaxDepth = 8 * limits::kNesting;

class QueryDecoder {
public:
  QueryDecoder(Request& request, Arena& arena) : request_(request), arena_(arena) {}

  void read(Query& query, size_t depth) {
    if (++depth > kMaxDepth) fail_limit("The query's nesting", limits::kNesting, "levels");
    const auto read_children = [&](Kind kind, size_t count) {
      if (count > limits::kClauses) fail_limit("The query", limits::kClauses, "clauses");
      const std::span<Query> children = arena_.array<Query>(count);
      for (Query& child : children) read(*std::construct_at(&child), depth);
      query.kind = kind;
      query.children = children;
    };
    switch (request_.choice<NodeKind>()) {
    case NodeKind::none: query.offset = read_offset(); return;
    case NodeKind::all: query.kind = Kind::all; return;
    case NodeKind::conjunction: return read_children(Kind::conjunction, request_.count());
    case NodeKind::disjunction: return read_children(Kind::disjunction, request_.count());
    case NodeKind::negation: return read_children(Kind::negation, 1);
    case NodeKind::typed: return read_children(Kind::typed, 1);
    case NodeKind::defaults:
      query.names = request_.strings(arena_);
      return read_children(Kind::defaults, 1);
    case NodeKind::field:
      query.text = request_.string(arena_);
      query.offset = read_offset();
      query.if_unknown = read_if_unknown();
      return read_children(Kind::field, 1);
    case NodeKind::label:
      query.text = request_.string(arena_);
      return end_clause(query, Kind::label);
    case NodeKind::word: return read_word(query);
    case NodeKind::present: return end_clause(query, Kind::present);
    case NodeKind::range: read_readings(query); return end_clause(query, Kind::range);
    case NodeKind::ids: return read_ids(query);
    case NodeKind::key:
      query.keys = arena_.make<plan::KeyRange>(read_key_range(request_, arena_));
      bytes_ += query.keys->prefix.size();
      return end_clause(query, Kind::keys);
    }
    fail_malformed();
  }

private:
  void read_word(Query& query) {
    const auto flags = request_.choice<uint8_t>();
    query.is_prefix = (flags & WordFlags::prefix) != 0;
    query.is_droppable = (flags & WordFlags::droppable) != 0;
    query.is_strict = (flags & WordFlags::strict) != 0;
    query.is_comparison = (flags & WordFlags::comparison) != 0;
    query.is_unfinished = (flags & WordFlags::unfinished) != 0;
    query.text = request_.string(arena_);
    query.offset = read_offset();
    if (request_.flag()) read_readings(query);
    end_clause(query, Kind::word);
  }

  void read_ids(Query& query) {
    const std::span<Id> ids = arena_.array<Id>(request_.count());
    for (Id& id : ids) id = request_.natural();
    std::ranges::sort(ids);
    query.ids = ids.first(ids.size() - std::ranges::unique(ids).size());
    end_clause(query, Kind::ids);
  }

  void read_readings(Query& query) {
    query.numbers = {request_.number(), request_.number()};
    query.dates = {request_.number(), request_.number()};
  }

  std::optional<uint32_t> read_offset() {
    const double offset = request_.number();
    if (!(offset >= 0 && offset <= limits::kQueryBytes)) return std::nullopt;
    return static_cast<uint32_t>(offset);
  }

  plan::IfUnknown read_if_unknown() {
    switch (request_.choice<UnknownField>()) {
    case UnknownField::nothing: return plan::IfUnknown::nothing;
    case UnknownField::text: return plan::IfUnknown::text;
    case UnknownField::word: return plan::IfUnknown::word;
    }
    fail_malformed();
  }

  void end_clause(Query& query, Kind kind) {
    query.kind = kind;
    if (++clauses_ > limits::kClauses) fail_limit("The query", limits::kClauses, "clauses");
    bytes_ += query.text.size();
    if (bytes_ > limits::kQueryBytes) fail_limit("The query", limits::kQueryBytes, "bytes");
  }

  Request& request_;
  Arena& arena_;
  size_t clauses_ = 0;
  size_t bytes_ = 0;
};

} // namespace

const Query& read_query(Request& request, Arena& arena) {
  Query& root = *arena.make<Query>();
  QueryDecoder(request, arena).read(root, 0);
  return root;
}

plan::KeyRange read_key_range(Request& request, Arena& arena) {
  return {request.key(arena), request.optional_key(arena), request.optional_key(arena)};
}

} // namespace rockchuck::wire
