#include "match/conjunction.h"

#include "match/term.h"
#include "simd/kernels.h"

namespace rockchuck::match {
namespace {

using simd::kernels;

class Conjunction final : public Matcher {
public:
  struct Step {
    Matcher* matcher;
    bool required;
  };

  // The first step leads. The rest are in order of work, with the costly ones from `cheap` on.
  Conjunction(const Context& context, const Estimate& estimate, std::span<const Step> steps,
              size_t cheap, std::span<Filter* const> checks)
      : Matcher(context, estimate), lead_(*steps[0].matcher), steps_(steps), cheap_(cheap),
        checks_(checks), by_bits_(lead_.estimate().dense) {}

  Window narrow(Window window, Order order) override {
    window = window.within(estimate_.extent);
    for (const Step& step : steps_.subspan(1)) {
      if (window.empty()) return window;
      if (step.required && step.matcher->estimate().skips) {
        window = step.matcher->narrow(window, order);
      }
    }
    return window.empty() ? window : lead_.narrow(window, order);
  }

  Window shorten(Window window, Order order, Doc candidates) override {
    return lead_.shorten(window, order, candidates);
  }

  size_t collect(Window window, Doc* out) override {
    if (!by_bits_) return thin(out, lead_.collect(window, out), 1);
    const Arena::Scope scope(scratch_);
    const uint64_t* bits = cheap_bits(window);
    return thin(out, kernels.list_bits(bits, window.words(), window.begin, out), cheap_);
  }

  void mark(Window window, uint64_t* bits) override {
    if (!estimate_.dense) return Matcher::mark(window, bits);
    const Arena::Scope scope(scratch_);
    kernels.or_bits(bits, cheap_bits(window), window.words());
  }

  size_t count(Window window) override {
    if (!estimate_.dense) return Matcher::count(window);
    const Arena::Scope scope(scratch_);
    return kernels.popcount(cheap_bits(window), window.words());
  }

  size_t filter(Doc* docs, size_t count) override { return thin(docs, count, 0); }

private:
  uint64_t* cheap_bits(Window window) {
    uint64_t* bits = clear_bits(window);
    lead_.mark(window, bits);
    for (const Step& step : steps_.subspan(1, cheap_ - 1)) {
      Deadline::check();
      step.matcher->mask(window, bits, step.required);
    }
    return bits;
  }

  size_t thin(Doc* docs, size_t count, size_t first_step) {
    for (const Step& step : steps_.subspan(first_step)) {
      if (count == 0) return 0;
      Deadline::check();
      count =
          step.required ? step.matcher->filter(docs, count) : step.matcher->exclude(docs, count);
    }
    for (Filter* check : checks_) count = count == 0 ? 0 : check->filter(docs, count);
    return count;
  }

  Matcher& lead_;
  std::span<const Step> steps_;
  size_t cheap_;
  std::span<Filter* const> checks_;
  bool by_bits_;
};

} // namespace

Matcher* ConjunctionBuilder::build() {
  if (required_.empty() && !impossible_) require(everything(context_));
  if (impossible_) return nullptr;
  if (required_.size() == 1 && excluded_.empty() && checks_.empty()) return required_[0];

  std::ranges::sort(required_, {}, [](const Matcher* matcher) { return matcher->estimate().most; });
  // Looking up a bit costs a fraction of a search in a list, and may spare the list a block.
  std::ranges::sort(required_.view().subspan(1), {}, [](const Matcher* matcher) {
    const Matcher::Estimate& own = matcher->estimate();
    return std::pair(!(own.dense && own.exact), own.most);
  });
  Matcher::Estimate estimate = required_[0]->estimate();
  const auto steps = context_.nodes.array<Conjunction::Step>(required_.size() + excluded_.size());
  steps[0] = {required_[0], true};
  size_t cheap = 1;
  size_t costly = steps.size();
  const auto add = [&](Matcher* matcher, bool required) {
    steps[matcher->estimate().costly ? --costly : cheap++] = {matcher, required};
  };
  for (Matcher* matcher : required_.view().subspan(1)) {
    add(matcher, true);
    estimate.extent = estimate.extent.within(matcher->estimate().extent);
    estimate.density *= matcher->estimate().density;
    estimate.skips = estimate.skips || matcher->estimate().skips;
  }
  for (Matcher* matcher : excluded_) {
    add(matcher, false);
    estimate.density *= std::max(0.1F, 1 - matcher->estimate().density);
  }
  if (estimate.extent.empty()) return nullptr;
  std::ranges::reverse(steps.subspan(cheap));
  estimate.exact = false;
  estimate.costly = estimate.costly || cheap < steps.size() || !checks_.empty();
  estimate.dense = estimate.dense && !estimate.costly;
  return context_.nodes.make<Conjunction>(context_, estimate, steps, cheap, checks_.view());
}

} // namespace rockchuck::match
