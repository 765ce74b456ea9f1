#include "search/highlighter.h"
#include "segment/record.h"

namespace rockchuck::search {
namespace {

constexpr uint32_t kSnippetBytes = 200;

// The run of marks that fits a snippet and shows the most distinct clauses, and then the most
// marks.
std::pair<text::Extent, uint64_t> best_run(std::span<const Mark> marks, uint32_t clauses) {
  std::pair<text::Extent, uint64_t> best{};
  if (marks.empty()) return best;
  std::vector<uint32_t> in_run(clauses + 1);
  uint64_t distinct = 0;
  for (size_t first = 0, last = 0; last < marks.size(); ++last) {
    if (in_run[marks[last].clause]++ == 0) ++distinct;
    for (; first < last && marks[last].end - marks[first].begin > kSnippetBytes; ++first) {
      if (--in_run[marks[first].clause] == 0) --distinct;
    }
    const uint64_t score = distinct << 32 | (last + 1 - first);
    if (score > best.second) best = {{marks[first].begin, marks[last].end}, score};
  }
  return best;
}

// Shrinks `window` to whole tokens or, where a token is too long for that, to whole characters.
text::Extent trim(text::Extent window, std::span<const text::Extent> tokens,
                  std::string_view text) {
  const auto first = std::ranges::lower_bound(tokens, window.begin, {}, &text::Extent::begin);
  const auto end = std::ranges::upper_bound(tokens, window.end, {}, &text::Extent::end);
  if (first < end) {
    return {window.begin == 0 ? 0 : first->begin,
            window.end == text.size() ? window.end : (end - 1)->end};
  }
  for (uint32_t* edge : {&window.begin, &window.end}) {
    while (*edge > 0 && *edge < text.size() && (text[*edge] & 0xc0) == 0x80) --*edge;
  }
  return window;
}

Snippet snippet_of(Highlighter& highlighter, std::string_view text) {
  const std::span<const Mark> marks = highlighter.mark(text);
  const auto [run, score] = best_run(marks, highlighter.clauses());
  const auto size = static_cast<uint32_t>(text.size());
  text::Extent window{0, size};
  if (size > kSnippetBytes) {
    const uint32_t margin = (kSnippetBytes - std::min(kSnippetBytes, run.end - run.begin)) / 2;
    const uint32_t begin = std::min(run.begin - std::min(run.begin, margin), size - kSnippetBytes);
    window = trim({begin, begin + kSnippetBytes}, highlighter.tokens(), text);
  }
  Snippet snippet{text.substr(window.begin, window.end - window.begin), {}, score};
  for (const Mark& mark : marks) {
    const uint32_t begin = std::max(mark.begin, window.begin);
    const uint32_t end = std::min(mark.end, window.end);
    if (begin < end)
      snippet.marks.push_back({begin - window.begin, end - window.begin, mark.clause});
  }
  return snippet;
}

} // namespace

Snippet best_snippet(Highlighter& highlighter, ByteReader record) {
  std::optional<Snippet> best;
  while (!record.done()) {
    const segment::Item item = segment::read_item(record);
    if (item.field != highlighter.field() || !item.is_text()) continue;
    item.for_each_string([&](std::string_view text) {
      Snippet snippet = snippet_of(highlighter, text);
      if (!best || snippet.score > best->score) best = std::move(snippet);
    });
  }
  return std::move(best).value_or(Snippet());
}

} // namespace rockchuck::search
