// Finds what a plan matches in any text, and the part of a text that shows it best.
#pragma once

#include <unordered_map>

#include "match/sequence_finder.h"
#include "plan/node.h"
#include "plan/workspace.h"

namespace rockchuck::search {

// Byte offsets, and which of the query's words or phrases matched there.
struct Mark {
  uint32_t begin;
  uint32_t end;
  uint32_t clause;
};

class Highlighter {
public:
  // Takes the parts of `plan` that apply to `field` and are not negated.
  Highlighter(const plan::Node& plan, FieldId field, plan::Workspace& work);

  // In order, and not overlapping. Valid until the next call.
  std::span<const Mark> mark(std::string_view text);
  // Where the tokens of the last text lie.
  std::span<const text::Extent> tokens() const { return tokens_.sources; }
  FieldId field() const { return field_; }
  uint32_t clauses() const { return clauses_; }

private:
  struct Phrase {
    match::SequenceFinder finder;
    std::string_view ending; // a prefix, or empty
    uint32_t clause;
  };
  struct Word {
    std::string_view text;
    uint32_t clause; // kNoClause if it is only part of a phrase
  };
  static constexpr uint32_t kNoClause = UINT32_MAX;

  void add(const plan::Node& node);
  uint32_t number_of(std::string_view token);
  uint32_t find(std::string_view token) const;
  void mark_phrase(const Phrase& phrase);
  void merge_marks();

  plan::Workspace& work_;
  FieldId field_;
  uint32_t clauses_ = 0;
  std::vector<Word> words_;
  std::unordered_map<std::string_view, uint32_t> word_numbers_; // only once there are many
  std::vector<Word> prefixes_;
  std::vector<Phrase> phrases_;
  std::vector<const plan::Node*> keywords_;

  text::Tokens tokens_{};
  Array<uint32_t> numbers_;
  Array<Mark> marks_;
};

struct Snippet {
  std::string_view text;
  std::vector<Mark> marks;
  uint64_t score = 0; // higher shows more of the query
};

// A short part of one of the field's values in a document, cut between tokens, around the place
// that has most of the query.
Snippet best_snippet(Highlighter& highlighter, ByteReader record);

} // namespace rockchuck::search
