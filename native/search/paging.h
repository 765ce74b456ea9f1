// A page as the caller asks for it: by the names of fields, and with a cursor.
#pragma once

#include "plan/query.h"
#include "search/page.h"

namespace rockchuck::search {

struct PageOptions {
  struct SortName {
    std::string_view field;
    bool is_descending;
  };

  size_t limit = 0;
  size_t offset = 0;
  Order order = Order::newest;
  std::optional<std::string_view> cursor{};
  // The time that relative dates were read at, which later pages must keep. 0 if there are none.
  uint64_t now = 0;
  std::span<const SortName> order_by{};
  std::optional<std::string_view> collapse{};
};

// What paging needs to know of the index, beside its segments.
struct IndexFacts {
  const segment::Catalog& catalog;
  bool stores_text;
  uint64_t lineage; // a cursor is good on every index that has the same
  Id next_id;
};

struct Page {
  std::vector<Hit> hits;
  std::optional<std::string> next;
};

// `plan` is `query`, bound.
Page find_page(Snapshot& snapshot, const IndexFacts& index, const plan::Query& query,
               const plan::Node& plan, const PageOptions& options);

// MISMATCH unless it is a keyword field. `option` is what named it.
FieldId keyword_field(const segment::Catalog& catalog, std::string_view option,
                      std::string_view name);

// The field to take snippets from. One that the index lacks is numbered after the last.
FieldId snippet_field(const IndexFacts& index, std::string_view name);

} // namespace rockchuck::search
