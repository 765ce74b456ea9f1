// Merges the inputs' terms into one dictionary.
#include "codec/dictionary_writer.h"
#include "sealed/segment_writer.h"
#include "segment/terms.h"

namespace rockchuck::sealed {
namespace {

struct Head {
  const MergeInput* input;
  std::unique_ptr<segment::TermCursor> cursor;
  std::string_view text{};
  uint64_t prefix = 0;
  codec::Postings postings{};

  void load_term() {
    text = cursor->text();
    prefix = codec::sort_prefix(text);
    postings = cursor->postings();
  }
  std::strong_ordering compare(const Head& other) const {
    if (prefix != other.prefix) return prefix <=> other.prefix;
    const bool is_short = std::max(text.size(), other.text.size()) <= 8;
    const auto order = is_short ? text.size() <=> other.text.size() : text <=> other.text;
    return order != 0 ? order : postings.field <=> other.postings.field;
  }
};

// The heads that stand at the least term, in the order of their inputs.
void find_least(std::span<Head> heads, Array<Head*>& least) {
  uint64_t prefix = UINT64_MAX;
  for (const Head& head : heads) prefix = std::min(prefix, head.prefix);
  least.clear();
  for (Head& head : heads) {
    if (head.prefix != prefix) continue;
    const auto order = least.empty() ? std::strong_ordering::equal : head.compare(*least[0]);
    if (order < 0) least.clear();
    if (order <= 0) least.push_back(&head);
  }
}

} // namespace

void write_terms(std::span<const MergeInput> inputs, live::TokenSorter* tokens,
                 ColumnsWriter& columns, codec::Sink& sink, Buffer& contents) {
  std::vector<Head> heads;
  for (const MergeInput& input : inputs) {
    Head head{&input, input.segment().terms()};
    if (input.survivors() == 0 || !head.cursor->seek("")) continue;
    heads.emplace_back(std::move(head)).load_term();
  }
  codec::DictionaryWriter dictionary(sink);
  Array<Head*> least;
  Array<Doc> found;
  Buffer lists;
  const auto add_term = [&](std::string_view text, FieldId field) {
    const bool gets_bounds = found.size() > codec::kBlockDocs && !lists.empty();
    return dictionary.add(text, field, found.view(), lists.view(),
                          gets_bounds ? columns.lengths_of(field, found.view())
                                      : codec::PostingLengths());
  };
  while (!heads.empty()) {
    find_least(heads, least);
    found.clear();
    lists.clear();
    for (const Head* head : least) head->input->append(head->postings, found, lists);
    if (!found.empty()) {
      const Head& first = *least[0];
      const uint32_t ordinal = add_term(first.text, first.postings.field);
      if (segment::is_in(segment::Space::keyword, first.text)) {
        for (const Head* head : least)
          columns.add_keyword(*head->input, *head->cursor, ordinal + 1);
      }
    }
    bool some_ended = false;
    for (Head* head : least) {
      if (head->cursor->next()) {
        head->load_term();
      } else {
        head->cursor.reset();
        some_ended = true;
      }
    }
    if (some_ended) std::erase_if(heads, [](const Head& head) { return !head.cursor; });
  }
  // Tokens sort after all other terms.
  if (tokens != nullptr) {
    tokens->finish([&](std::string_view text, const codec::Postings& postings) {
      found.clear();
      lists.clear();
      inputs[0].append(postings, found, lists);
      if (!found.empty()) add_term(text, postings.field);
    });
  }
  dictionary.finish(contents);
}

} // namespace rockchuck::sealed
