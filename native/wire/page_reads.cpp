// The requests that show text: pages with their snippets, and highlights.
#include "search/highlighter.h"
#include "text/utf16.h"
#include "wire/page_cursor.h"
#include "wire/reads.h"

namespace rockchuck::wire {
namespace {

using index::View;
using segment::FieldKind;

void put_ranges(std::string_view text, std::span<const search::Mark> marks, Reply& reply) {
  reply.put_count(marks.size());
  size_t bytes = 0;
  size_t units = 0;
  for (const search::Mark& mark : marks) {
    for (const size_t edge : {mark.begin, mark.end}) {
      units += text::utf16_length(text.substr(bytes, edge - bytes));
      bytes = edge;
      reply.put_count(units);
    }
  }
}

// Empty if the index has no such field yet.
std::optional<FieldId> field_of_kind(const View& view, std::optional<std::string_view> name,
                                     std::string_view needs,
                                     std::initializer_list<FieldKind> kinds) {
  const std::optional<FieldId> field = name ? view.catalog().find(*name) : std::nullopt;
  if (!field) return field;
  const FieldKind kind = view.catalog().fields()[*field].kind;
  if (std::ranges::count(kinds, kind) == 0) {
    fail(Code::mismatch, std::string(needs) + " field, and " + quote(name.value_or("")) + " is a " +
                             std::string(name_of(kind)) + " field. Name another.");
  }
  return field;
}

void put_snippet(ByteReader record, FieldId field, search::Highlighter& highlighter, Reply& reply) {
  std::optional<search::Snippet> best;
  while (!record.done()) {
    const segment::Item item = segment::read_item(record);
    if (item.field != field || !item.is_text()) continue;
    item.for_each_string([&](std::string_view text) {
      search::Snippet snippet = search::best_snippet(highlighter, text);
      if (!best || snippet.score > best->score) best = std::move(snippet);
    });
  }
  const search::Snippet shown = std::move(best).value_or(search::Snippet());
  reply.put_string(shown.text);
  put_ranges(shown.text, shown.marks, reply);
}

} // namespace

void read_page(View& view, Request& request, Reply& reply) {
  Arena& arena = view.work().nodes;
  const plan::Query& query = read_query(request, arena);
  const plan::Node& plan = view.bind(query);
  search::PageRequest wanted{
      request.natural(), request.flag() ? Order::oldest : Order::newest, {}, {}, {}};
  const auto cursor = request.optional_string(arena);
  const auto order_by = request.optional_string(arena);
  const auto collapse = request.optional_string(arena);
  const auto snippet = request.optional_string(arena);

  wanted.order_by = field_of_kind(view, order_by, "orderBy needs a number or date",
                                  {FieldKind::number, FieldKind::date});
  if (collapse) wanted.collapse = keyword_field(view, "collapse", *collapse);
  const FieldId snippet_field =
      field_of_kind(view, snippet, "snippet needs a text", {FieldKind::text})
          .value_or(view.catalog().fields().size());
  if (snippet && !view.store().rules().store_text) {
    fail(Code::mismatch, "snippet needs the text, and this index was made with store: false. "
                         "Use highlight() on your own copy.");
  }
  uint64_t context = plan::fingerprint(query, view.manifest().index);
  context = mix(context, static_cast<uint8_t>(wanted.order));
  context = hash_text(hash_text(context, order_by.value_or("")), collapse.value_or(""));
  if (cursor) {
    const PageCursor from = PageCursor::decode(*cursor, context);
    wanted.after = from.after;
    wanted.end = from.end;
  } else if (collapse && wanted.order == Order::newest) {
    wanted.end = view.totals().next_id;
  }

  const search::Page page = search::find_page(view.search(), plan, wanted);
  std::optional<search::Highlighter> highlighter;
  if (snippet) highlighter.emplace(plan, snippet_field, view.work());
  reply.put_count(page.hits.size());
  for (const search::Hit& hit : page.hits) {
    const ByteReader record = put_document(view, hit.place, reply);
    if (highlighter) put_snippet(record, snippet_field, *highlighter, reply);
  }
  const bool has_next = page.has_more && !page.hits.empty();
  reply.put_flag(has_next);
  if (has_next) reply.put_string(PageCursor{page.hits.back().rank, wanted.end}.encode(context));
}

void read_highlights(View& view, Request& request, Reply& reply) {
  const plan::Query& query = read_query(request, view.work().nodes);
  const std::string_view name = request.string(view.work().nodes);
  const std::string_view text = request.string(view.work().nodes);
  const plan::Node& plan = view.bind(query, {.assumed_field = name});
  search::Highlighter highlighter(
      plan, view.catalog().find(name).value_or(view.catalog().fields().size()), view.work());
  put_ranges(text, highlighter.mark(text), reply);
}

} // namespace rockchuck::wire
