#include "search/paging.h"

#include "search/page_cursor.h"

namespace rockchuck::search {
namespace {

using segment::FieldKind;

SortField sort_field(const IndexFacts& index, const PageOptions::SortName& name) {
  const std::optional<FieldId> id = index.catalog.find(name.field);
  const FieldKind kind = id ? index.catalog.fields()[*id].kind : FieldKind::number;
  if (kind == FieldKind::text && !index.stores_text) {
    fail(Code::mismatch,
         "orderBy needs the text of " + quote(name.field) +
             ", and this index was made with store: false. Sort by a keyword field.");
  }
  return {id, kind, name.is_descending};
}

// All that must be the same from page to page. None of it depends on what the index holds.
uint64_t context_of(uint64_t lineage, const plan::Query& query, const PageOptions& options) {
  uint64_t context = mix(plan::fingerprint(query, lineage), static_cast<uint8_t>(options.order));
  for (const PageOptions::SortName& name : options.order_by) {
    context = mix(hash_text(context, name.field), name.is_descending ? 1 : 0);
  }
  return hash_text(mix(context, options.now), options.collapse.value_or(""));
}

} // namespace

Page find_page(Snapshot& snapshot, const IndexFacts& index, const plan::Query& query,
               const plan::Node& plan, const PageOptions& options) {
  // One hit more than the page needs shows whether another page follows.
  PageRequest request{.hits = options.offset + options.limit + 1};
  request.ordering.ties = options.order;
  for (const auto& name : options.order_by)
    request.ordering.fields.push_back(sort_field(index, name));
  if (options.collapse)
    request.collapse = keyword_field(index.catalog, "collapse", *options.collapse);
  const uint64_t context = context_of(index.lineage, query, options);
  if (options.cursor) {
    const PageCursor from =
        PageCursor::decode(*options.cursor, context, request.ordering, snapshot.work().nodes);
    request.after = from.after;
    request.end = from.end;
  } else if (options.collapse && options.order == Order::newest) {
    request.end = index.next_id;
  }

  Page page{find_hits(snapshot, plan, request), std::nullopt};
  std::vector<Hit>& hits = page.hits;
  if (hits.size() == request.hits) {
    hits.pop_back();
    if (!hits.empty())
      page.next = PageCursor{hits.back().rank, request.end}.encode(context, request.ordering);
  }
  hits.erase(hits.begin(),
             hits.begin() + static_cast<ptrdiff_t>(std::min(options.offset, hits.size())));
  return page;
}

FieldId keyword_field(const segment::Catalog& catalog, std::string_view option,
                      std::string_view name) {
  const std::optional<FieldId> field = catalog.find(name);
  if (!field || catalog.fields()[*field].kind != FieldKind::keyword) {
    fail(Code::mismatch, std::string(option) + " needs a keyword field, and " + quote(name) +
                             " is not one. Name it in keywords before it is first used.");
  }
  return *field;
}

FieldId snippet_field(const IndexFacts& index, std::string_view name) {
  const std::optional<FieldId> field = index.catalog.find(name);
  const FieldKind kind = field ? index.catalog.fields()[*field].kind : FieldKind::text;
  if (kind != FieldKind::text) {
    fail(Code::mismatch, "snippet needs a text field, and " + quote(name) + " is a " +
                             std::string(name_of(kind)) + " field. Name another.");
  }
  if (!index.stores_text) {
    fail(Code::mismatch, "snippet needs the text, and this index was made with store: false. "
                         "Use highlight() on your own copy.");
  }
  return field.value_or(index.catalog.fields().size());
}

} // namespace rockchuck::search
