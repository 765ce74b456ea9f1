#include "match/disjunction.h"

#include "match/term.h"
#include "simd/kernels.h"

namespace rockchuck::match {
namespace {

using simd::kernels;

// Up to this many are merged as lists and narrowed one by one. More are united in bits.
constexpr size_t kFew = 4;

Matcher::Estimate widen(Matcher::Estimate estimate, Window extent, Doc most, Doc docs) {
  estimate.extent = {std::min(estimate.extent.begin, extent.begin),
                     std::max(estimate.extent.end, extent.end)};
  estimate.most = std::min(estimate.most + most, docs);
  return estimate;
}

constexpr Matcher::Estimate kNothingYet{.extent = {UINT32_MAX, 0}, .most = 0, .density = 0};

class Disjunction final : public Matcher {
public:
  Disjunction(const Context& context, const Estimate& estimate, std::span<Matcher*> parts)
      : Matcher(context, estimate), parts_(parts) {}

  Window narrow(Window window, Order order) override {
    if (parts_.size() > kFew) return Matcher::narrow(window, order);
    Window hull = kNothingYet.extent;
    for (Matcher* part : parts_) {
      const Window own = part->narrow(window, order);
      if (!own.empty()) hull = {std::min(hull.begin, own.begin), std::max(hull.end, own.end)};
    }
    return hull;
  }

  size_t collect(Window window, Doc* out) override {
    if (estimate_.dense || parts_.size() > kFew) return Matcher::collect(window, out);
    const Arena::Scope scope(scratch_);
    Doc* own = scratch_.buffer<Doc>(window.size());
    size_t count = 0;
    for (Matcher* part : parts_) {
      const size_t found = part->collect(window, count == 0 ? out : own);
      count = count == 0 ? found : unite(out, count, {own, found});
    }
    return count;
  }

  void mark(Window window, uint64_t* bits) override {
    for (Matcher* part : parts_) {
      Deadline::check();
      if (!window.within(part->estimate().extent).empty()) part->mark(window, bits);
    }
  }

  size_t filter(Doc* docs, size_t count) override {
    const Arena::Scope scope(scratch_);
    Doc* misses = scratch_.buffer<Doc>(count);
    std::copy_n(docs, count, misses);
    return remove_subset(docs, count, {misses, exclude(misses, count)});
  }

  size_t exclude(Doc* docs, size_t count) override {
    for (size_t i = 0; i < parts_.size() && count > 0; ++i) {
      Deadline::check();
      count = parts_[i]->exclude(docs, count);
    }
    return count;
  }

private:
  size_t unite(Doc* docs, size_t count, std::span<const Doc> more) {
    if (more.empty()) return count;
    const Arena::Scope scope(scratch_);
    const std::span<const Doc> before = scratch_.copy<Doc>({docs, count});
    return static_cast<size_t>(std::ranges::set_union(before, more, docs).out - docs);
  }

  std::span<Matcher*> parts_;
};

// Many terms of one block each. They stay unopened until a window reaches their last document, so
// the newest few matches of a prefix cost little more than listing its terms.
class RareTerms final : public Matcher {
public:
  RareTerms(const Context& context, const Estimate& estimate,
            std::span<const codec::Postings> terms)
      : Matcher(context, estimate), terms_(terms) {}

  void mark(Window window, uint64_t* bits) override {
    const Arena::Scope scope(scratch_);
    Doc* room = scratch_.buffer<Doc>(codec::kBlockDocs + 1);
    for (const codec::Postings& term : terms_) {
      if (term.last < window.begin) continue;
      std::span<const Doc> docs = codec::BlockList(term).docs(0, room);
      docs = docs.subspan(count_below(docs, window.begin));
      kernels.set_bits(docs.data(), count_below(docs, window.end), bits, window.begin);
    }
  }

  size_t filter(Doc* docs, size_t count) override { return filter_by_bits(docs, count); }

private:
  std::span<const codec::Postings> terms_;
};

Matcher* any_rare(const Context& context, std::span<const codec::Postings> terms) {

  Matcher::Estimate estimate = kNothingYet;
  for (const codec::Postings& term : terms) {
    estimate = widen(estimate, Window::covering(term.count == 1 ? term.last : 0, term.last),
                     term.count, context.docs);
  }

  estimate.density = static_cast<float>(estimate.most) / static_cast<float>(context.docs);
  estimate.dense = true;
  return context.nodes.make<RareTerms>(context, estimate, terms);
}

} // namespace

Matcher* any_of(const Context& context, std::span<Matcher*> matchers) {
  if (matchers.size() <= 1) return matchers.empty() ? nullptr : matchers[0];
  Matcher::Estimate estimate = kNothingYet;
  for (const Matcher* matcher : matchers) {
    const Matcher::Estimate& own = matcher->estimate();
    estimate = widen(estimate, own.extent, own.most, context.docs);
    estimate.density += own.density * (1 - estimate.density);
    estimate.costly = estimate.costly || own.costly;
  }
  // Clearing and counting bits beats merging lists from about one match in this many documents.
  constexpr Doc kDenseOneIn = 1024;
  estimate.dense = !estimate.costly && estimate.most > estimate.extent.size() / kDenseOneIn;
  return context.nodes.make<Disjunction>(context, estimate, matchers);
}

Matcher* any_of(const Context& context, std::span<const codec::Postings> terms) {
  if (terms.size() == 1) return open_term(context, terms[0]);
  TermUnion all(context);
  for (const codec::Postings& term : terms) all.add(term);
  return all.build();
}

void TermUnion::add(const codec::Postings& term) {
  // Past this many, going through them for each window would cost more than one bitmap of them.
  constexpr size_t kMostRareTerms = 4096;
  Deadline::check_seldom();
  if (term.count > codec::kBlockDocs || term.is_dense()) {
    parts_.push_back(open_term(context_, term));
  } else if (rare_.size() < kMostRareTerms) {
    rare_.push_back(term);
  } else {
    unite(term);
  }
}

void TermUnion::unite(const codec::Postings& term) {
  if (bits_.empty()) {
    bits_ = context_.nodes.array<uint64_t>(divide_up(context_.docs, 64));
    std::ranges::fill(bits_, 0);
  }
  if (term.count == 1) {
    bits_[term.last / 64] |= uint64_t{1} << term.last % 64;
  } else {
    RareTerms(context_, kNothingYet, {&term, 1}).mark(Window::covering(0, term.last), bits_.data());
  }
}

Matcher* TermUnion::build() {
  if (!bits_.empty()) {
    for (const codec::Postings& term : rare_) unite(term);
    parts_.push_back(open_term(context_, postings_of_bits(bits_, context_.docs)));
  } else if (parts_.size() + rare_.size() <= kFew) {
    for (const codec::Postings& term : rare_) parts_.push_back(open_term(context_, term));
  } else if (!rare_.empty()) {
    parts_.push_back(any_rare(context_, rare_.view()));
  }
  return any_of(context_, parts_.view());
}

} // namespace rockchuck::match
