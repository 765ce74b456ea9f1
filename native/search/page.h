// One page of hits, by id or by the values of fields, perhaps one for each value of a keyword.
#pragma once

#include "search/ordering.h"
#include "search/walk.h"

namespace rockchuck::search {

struct PageRequest {
  size_t hits; // at most
  Ordering ordering{};
  std::optional<FieldId> collapse{};
  std::optional<Rank> after{};
  // Documents from this id on are left out. It keeps a reply that arrives between two pages from
  // moving its thread onto a page that has already been read.
  Id end = kEndOfIds;
};

struct Hit {
  Place place;
  Rank rank;
};

// In order. Their ranks are in the workspace's `nodes`.
std::vector<Hit> find_hits(Snapshot& snapshot, const plan::Node& plan, const PageRequest& request);

// The two halves of `find_hits`: without fields to sort by, and with them.
std::vector<Hit> find_hits_by_id(Walk& walk, const PageRequest& request);
std::vector<Hit> find_hits_by_value(Walk& walk, const PageRequest& request);

} // namespace rockchuck::search
