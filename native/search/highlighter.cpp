#include "search/highlighter.h"

#include "base/deadline.h"
#include "segment/terms.h"

namespace rockchuck::search {
namespace {

using Kind = plan::Node::Kind;

// Up to this many words are looked through rather than hashed.
constexpr size_t kFewWords = 8;

} // namespace

Highlighter::Highlighter(const plan::Node& plan, FieldId field, plan::Workspace& work)
    : work_(work), field_(field) {
  plan::for_each_wanted(plan, [this](const plan::Node& node) { add(node); });
}

void Highlighter::add(const plan::Node& node) {
  if (node.target == plan::Node::Target::keyword) {
    if (segment::field_of_keyword(node.text) == field_) keywords_.push_back(&node);
  } else if (!segment::has_field(node.fields, field_)) {
    return;
  } else if (node.kind == Kind::term) {
    words_[number_of(node.text)].clause = clauses_++;
  } else if (node.kind == Kind::term_range) {
    prefixes_.push_back({node.text, clauses_++});
  } else {
    const std::span<uint32_t> sequence = work_.nodes.copy(node.sequence);
    for (uint32_t& token : sequence) token = number_of(node.tokens[token]);
    phrases_.push_back(
        {{sequence, work_.nodes}, node.ending != nullptr ? node.ending->text : "", clauses_++});
  }
}

uint32_t Highlighter::find(std::string_view token) const {
  if (word_numbers_.empty()) {
    return static_cast<uint32_t>(std::ranges::find(words_, token, &Word::text) - words_.begin());
  }
  const auto found = word_numbers_.find(token);
  return found != word_numbers_.end() ? found->second : static_cast<uint32_t>(words_.size());
}

uint32_t Highlighter::number_of(std::string_view token) {
  const uint32_t number = find(token);
  if (number == words_.size()) words_.push_back({token, kNoClause});
  while (words_.size() > kFewWords && word_numbers_.size() < words_.size()) {
    word_numbers_.emplace(words_[word_numbers_.size()].text, word_numbers_.size());
  }
  return number;
}

std::span<const Mark> Highlighter::mark(std::string_view text) {
  marks_.clear();
  for (const plan::Node* keyword : keywords_) {
    const std::string_view value = segment::value_of_keyword(keyword->text);
    if (!text.empty() && (keyword->kind == Kind::term ? text == value : text.starts_with(value))) {
      marks_.push_back({0, static_cast<uint32_t>(text.size()), 0});
    }
  }
  tokens_ = work_.analyzer.analyze_with_sources(text);
  numbers_.resize(tokens_.size());
  for (size_t i = 0; i < tokens_.size(); ++i) {
    Deadline::check_seldom();
    const uint32_t number = numbers_[i] = find(tokens_[i]);
    uint32_t clause = number < words_.size() ? words_[number].clause : kNoClause;
    for (size_t k = 0; clause == kNoClause && k < prefixes_.size(); ++k) {
      if (tokens_[i].starts_with(prefixes_[k].text)) clause = prefixes_[k].clause;
    }
    if (clause != kNoClause) marks_.push_back({tokens()[i].begin, tokens()[i].end, clause});
  }
  for (const Phrase& phrase : phrases_) mark_phrase(phrase);
  merge_marks();
  return marks_.view();
}

void Highlighter::mark_phrase(const Phrase& phrase) {
  Deadline::check();
  uint32_t matched = 0;
  for (size_t i = 0; i < numbers_.size(); ++i) {
    matched = phrase.finder.step(matched, numbers_[i]);
    if (matched < phrase.finder.size()) continue;
    const size_t last = phrase.ending.empty() ? i : i + 1;
    if (last < tokens_.size() && tokens_[last].starts_with(phrase.ending)) {
      marks_.push_back({tokens()[i + 1 - matched].begin, tokens()[last].end, phrase.clause});
    }
  }
}

void Highlighter::merge_marks() {
  if (!std::ranges::is_sorted(marks_, {}, &Mark::begin))
    std::ranges::sort(marks_, {}, &Mark::begin);
  size_t kept = 0;
  for (const Mark mark : marks_) {
    if (kept > 0 && mark.begin < marks_[kept - 1].end) {
      marks_[kept - 1].end = std::max(marks_[kept - 1].end, mark.end);
    } else {
      marks_[kept++] = mark;
    }
  }
  marks_.resize(kept);
}

} // namespace rockchuck::search
