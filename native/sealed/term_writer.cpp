// Merges the inputs' terms into one dictionary, and renumbers the keyword columns that point at it.
#include <map>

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

// A field's keyword terms are neighbours, so one column is being filled at a time.
class KeywordColumns {
public:
  explicit KeywordColumns(Doc docs) : docs_(docs) {}

  // Points the documents whose first value is the head's term at its new `handle`.
  void add(const Head& head, uint32_t handle) {
    const FieldId field = segment::field_of_keyword(head.text);
    if (field != field_) pack();
    field_ = field;
    handles_.resize(docs_);
    found_.clear();
    codec::read_postings(head.postings, found_);
    const codec::Column column = head.input->segment().column(field);
    const uint64_t old_handle = head.cursor->handle();
    for (const Doc doc : found_) {
      const Doc target = head.input->target_of(doc);
      if (target != MergeInput::kDropped && column.at(doc) == old_handle) handles_[target] = handle;
    }
  }

  void finish(codec::Sink& sink, std::span<uint64_t> columns) {
    pack();
    for (auto& [field, writer] : writers_) {
      if (field < columns.size()) columns[field] = writer.finish(sink);
    }
  }

private:
  void pack() {
    if (handles_.empty()) return;
    codec::ColumnWriter& writer = writers_[field_];
    for (const uint32_t handle : handles_) writer.add(handle);
    handles_.clear();
  }

  Doc docs_;
  FieldId field_ = 0;
  std::vector<uint32_t> handles_;
  Array<Doc> found_;
  std::map<FieldId, codec::ColumnWriter> writers_;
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

void write_terms(std::span<const MergeInput> inputs, live::TokenSorter* tokens, Doc docs,
                 codec::Sink& sink, Buffer& contents, std::span<uint64_t> columns) {
  std::vector<Head> heads;
  for (const MergeInput& input : inputs) {
    Head head{&input, input.segment().terms()};
    if (input.survivors() == 0 || !head.cursor->seek("")) continue;
    heads.emplace_back(std::move(head)).load_term();
  }
  codec::DictionaryWriter dictionary(sink);
  KeywordColumns keywords(docs);
  Array<Head*> least;
  Array<Doc> found;
  Buffer lists;
  while (!heads.empty()) {
    find_least(heads, least);
    found.clear();
    lists.clear();
    for (const Head* head : least) head->input->append(head->postings, found, lists);
    if (!found.empty()) {
      const Head& first = *least[0];
      const uint32_t ordinal =
          dictionary.add(first.text, first.postings.field, found.view(), lists.view());
      if (segment::is_in(segment::Space::keyword, first.text)) {
        for (const Head* head : least) keywords.add(*head, ordinal + 1);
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
      if (!found.empty()) dictionary.add(text, postings.field, found.view(), lists.view());
    });
  }
  dictionary.finish(contents);
  keywords.finish(sink, columns);
}

} // namespace rockchuck::sealed
