// One page of hits, by id or by a field's value, perhaps one for each value of a keyword.
#pragma once

#include "search/search.h"

namespace rockchuck::search {

// Where a hit stands in the order. It means the same after any merge.
struct Rank {
  uint64_t value; // 0 for a document without one, and when ordering by id
  Id id;
};

struct PageRequest {
  size_t limit;
  Order order;
  std::optional<FieldId> order_by;
  std::optional<FieldId> collapse;
  std::optional<Rank> after;
  // Documents from this id on are left out. It keeps a reply that arrives between two pages from
  // moving its thread onto a page that has already been read.
  Id end = kEndOfIds;
};

struct Hit {
  Place place;
  Rank rank;
};

struct Page {
  std::vector<Hit> hits;
  bool has_more = false;
};

Page find_page(const State& state, const plan::Node& plan, const PageRequest& request);

} // namespace rockchuck::search
