// The groups of a collapsed page: documents that have the same first value in a keyword field.
#pragma once

#include <deque>

#include "base/numbering.h"
#include "search/page.h"

namespace rockchuck::search {

class Groups {
public:
  struct Group {
    bool was_on_earlier_page = false;
    std::optional<Rank> best{}; // of its hits so far, for the collector to keep
  };

  Groups(Walk& walk, const PageRequest& request) : walk_(walk), request_(request) {
    if (request.collapse) known_.emplace();
  }

  // Null if the page is not collapsed, or the document has no value and so stands alone.
  Group* group_of(Place place) { return known_ ? find(place) : nullptr; }

private:
  struct Known {
    Numbering handles; // with the segment in the high half
    std::vector<Group*> by_handle;
    TextNumbering terms;
    std::deque<Group> by_term;
  };

  Group* find(Place place);
  bool has_earlier_hit(size_t segment, std::string_view term);

  Walk& walk_;
  const PageRequest& request_;
  std::optional<Known> known_;
};

} // namespace rockchuck::search
