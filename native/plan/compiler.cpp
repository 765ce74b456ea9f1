#include "plan/compiler.h"

#include "match/disjunction.h"
#include "match/phrase.h"
#include "match/range.h"
#include "match/term.h"

namespace rockchuck::plan {
namespace {

using codec::Postings;
using match::ConjunctionBuilder;
using match::Matcher;
using Kind = Node::Kind;

class EndingsInField final : public match::Endings {
public:
  EndingsInField(const segment::Segment& segment, const Node& range, FieldId field)
      : segment_(segment), range_(range), field_(field) {}

  void for_each(Doc since, Callback<void(const Postings&)> visit) const override {
    segment_.find_range(range_.text, range_.to, {&field_, 1}, since, visit);
  }

private:
  const segment::Segment& segment_;
  const Node& range_;
  FieldId field_;
};

class Compiler {
public:
  Compiler(labels::LabelCache& cache, size_t position, Workspace& work, Cutoff& cutoff)
      : labels_(cache), position_(position), cutoff_(cutoff), segment_(cache.segments()[position]),
        context_{work.nodes, work.scratch, segment_.docs()}, shared_(work.nodes) {}

  Matcher* compile_root(const Node& node) {
    const labels::DocSet& deleted = labels_.deleted(position_);
    if (deleted.size() == context_.docs) return nullptr;
    if (deleted.size() == 0) return compile(node);
    ConjunctionBuilder conjunction(context_);
    conjunction.exclude(match::open_term(context_, deleted.postings()));
    require(node, conjunction);
    return conjunction.build();
  }

private:
  Matcher* compile(const Node& node) {
    Deadline::check();
    switch (node.kind) {
    case Kind::none: return nullptr;
    case Kind::all: return match::everything(context_);
    case Kind::term: return match::any_of(context_, find(node.text, node.fields));
    case Kind::term_range: return node.is_shared ? shared_range(node) : term_range(node);
    case Kind::label: return match::open_term(context_, labels_.members(position_, node.text));
    case Kind::range:
      return match::in_range(context_, segment_.column(node.fields[0]),
                             segment_.more_values(node.fields[0]), node.least, node.greatest);
    case Kind::ids: return any_id(node.ids);
    case Kind::disjunction: return any_child(node);
    default: break;
    }
    ConjunctionBuilder conjunction(context_);
    require(node, conjunction);
    return conjunction.build();
  }

  // Nested conjunctions and phrases join the outer one, so that the rarest of all their parts
  // leads.
  void require(const Node& node, ConjunctionBuilder& conjunction) {
    if (conjunction.impossible()) return;
    if (node.kind == Kind::conjunction) {
      for (const Node* child : node.children) require(*child, conjunction);
    } else if (node.kind == Kind::negation) {
      conjunction.exclude(compile(*node.children[0]));
    } else if (node.kind == Kind::phrase) {
      require_phrase(node, conjunction);
    } else {
      conjunction.require(compile(node));
    }
  }

  Matcher* any_id(std::span<const Id> ids) {
    const auto begin = std::ranges::lower_bound(ids, segment_.placement().first_id);
    const auto end = std::ranges::lower_bound(ids, segment_.placement().end_id);
    Doc* docs = context_.nodes.buffer<Doc>(static_cast<size_t>(end - begin));
    uint32_t count = 0;
    for (const Id id : std::span(begin, end)) {
      if (const std::optional<Doc> doc = segment_.ids().find(id)) docs[count++] = *doc;
    }
    if (count == 0) return nullptr;
    return match::open_term(
        context_, {.count = count, .last = docs[count - 1], .docs = bytes_of<Doc>({docs, count})});
  }

  Matcher* any_child(const Node& node) {
    ArenaList<Matcher*> parts(context_.nodes);
    for (const Node* child : node.children) {
      if (Matcher* part = compile(*child)) parts.push_back(part);
    }
    return match::any_of(context_, parts.view());
  }

  std::span<Postings> find(std::string_view text, segment::Fields fields) {
    Deadline::check_seldom();
    ArenaList<Postings> found(context_.nodes);
    segment_.find(text, fields, found);
    return found.view();
  }

  Matcher* term_range(const Node& node) {
    match::TermUnion terms(context_);
    cutoff_.is_used |= segment_.find_range(node.text, node.to, node.fields, cutoff_.since,
                                           [&](const Postings& term) { terms.add(term); });
    return terms.build();
  }

  Matcher* shared_range(const Node& node) {
    for (const auto& [known, matcher] : shared_) {
      if (known == &node) return matcher;
    }
    Matcher* matcher = term_range(node);
    shared_.push_back({&node, matcher});
    return matcher;
  }

  // The phrase in each field that has all its tokens.
  std::span<match::Phrase> phrases_of(const Node& node) {
    const auto found = context_.nodes.array<std::span<Postings>>(node.tokens.size());
    for (size_t i = 0; i < found.size(); ++i) {
      found[i] = find(node.tokens[i], node.fields);
      if (found[i].empty()) return {};
    }
    Matcher* any_ending = node.ending != nullptr ? compile(*node.ending) : nullptr;
    ArenaList<match::Phrase> phrases(context_.nodes);
    for (const Postings& first : found[0]) {
      const std::span<Postings> terms = context_.nodes.array<Postings>(found.size());
      size_t count = 0;
      for (; count < found.size(); ++count) {
        const auto own = std::ranges::lower_bound(found[count], first.field, {}, &Postings::field);
        if (own == found[count].end() || own->field != first.field) break;
        terms[count] = *own;
      }
      if (count < found.size()) continue;
      EndingsInField* endings = nullptr;
      if (node.ending != nullptr) {
        endings = context_.nodes.make<EndingsInField>(segment_, *node.ending, first.field);
        endings->any = any_ending;
      }
      phrases.push_back({terms, node.sequence, endings});
    }
    return phrases.view();
  }

  void require_phrase(const Node& node, ConjunctionBuilder& conjunction) {
    const std::span<match::Phrase> phrases = phrases_of(node);
    if (phrases.size() == 1) return match::require_phrase(context_, phrases[0], conjunction);
    ArenaList<Matcher*> parts(context_.nodes);
    for (const match::Phrase& phrase : phrases) {
      ConjunctionBuilder in_field(context_);
      match::require_phrase(context_, phrase, in_field);
      if (Matcher* part = in_field.build()) parts.push_back(part);
    }
    conjunction.require(match::any_of(context_, parts.view()));
  }

  struct Compiled {
    const Node* node;
    Matcher* matcher;
  };

  labels::LabelCache& labels_;
  size_t position_;
  Cutoff& cutoff_;
  const segment::Segment& segment_;
  match::Context context_;
  ArenaList<Compiled> shared_;
};

} // namespace

Matcher* compile(const Node& plan, labels::LabelCache& cache, size_t segment, Workspace& work,
                 Cutoff& cutoff) {
  return Compiler(cache, segment, work, cutoff).compile_root(plan);
}

} // namespace rockchuck::plan
