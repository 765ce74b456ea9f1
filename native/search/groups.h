// The groups of a collapsed page: documents that have the same first value in a keyword field.
#pragma once

#include <unordered_map>

#include "search/page.h"

namespace rockchuck::search {

class Groups {
public:
  struct Group {
    bool was_on_earlier_page = false;
    std::optional<Rank> best{}; // of its hits so far, for the collector to keep
  };

  Groups(Walk& walk, const PageRequest& request) : walk_(walk), request_(request) {}

  // Null if the page is not collapsed, or the document has no value and so stands alone.
  Group* group_of(Place place) { return request_.collapse ? find(place) : nullptr; }

private:
  Group* find(Place place);
  bool has_earlier_hit(size_t segment, std::string_view term);

  Walk& walk_;
  const PageRequest& request_;
  std::unordered_map<uint64_t, Group*> by_handle_; // with the segment in the high half
  std::unordered_map<std::string, Group> by_term_;
};

} // namespace rockchuck::search
