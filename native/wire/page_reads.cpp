// The requests that show text: pages with their snippets, and highlights.
#include "search/highlighter.h"
#include "text/utf16.h"
#include "wire/reads.h"

namespace rockchuck::wire {
namespace {

using storage::View;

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

search::PageOptions read_page_options(Request& request, Arena& arena) {
  search::PageOptions options;
  options.limit = request.natural();
  options.offset = request.natural();
  options.order = request.flag() ? Order::oldest : Order::newest;
  options.cursor = request.optional_string(arena);
  options.now = request.natural();
  const auto order_by = arena.array<search::PageOptions::SortName>(request.count());
  for (auto& name : order_by) name = {request.string(arena), request.flag()};
  options.order_by = order_by;
  options.collapse = request.optional_string(arena);
  return options;
}

} // namespace

void read_page(View& view, Request& request, Reply& reply) {
  Arena& arena = view.work().nodes;
  const plan::Query& query = read_query(request, arena);
  const plan::Node& plan = view.bind(query);
  const search::PageOptions options = read_page_options(request, arena);
  std::vector<search::Highlighter> highlighters;
  for (const std::string_view name : request.strings(arena)) {
    highlighters.emplace_back(plan, search::snippet_field(view.facts(), name), view.work());
  }
  const Selection selection = read_selection(request, arena);

  const search::Page page = search::find_page(view.snapshot(), view.facts(), query, plan, options);
  reply.put_count(page.hits.size());
  for (const search::Hit& hit : page.hits) {
    Deadline::check();
    const ByteReader record = put_document(view, hit.place, selection, reply);
    reply.put_count(highlighters.size());
    for (search::Highlighter& highlighter : highlighters) {
      const search::Snippet snippet = search::best_snippet(highlighter, record);
      reply.put_string(snippet.text);
      put_ranges(snippet.text, snippet.marks, reply);
    }
  }
  reply.put_flag(page.next.has_value());
  if (page.next) reply.put_string(*page.next);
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
