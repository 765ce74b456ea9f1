#include "search/label_counts.h"

#include "labels/lookup.h"
#include "match/conjunction.h"

namespace rockchuck::search {
namespace {

// Up to this many matches, reading each one's labels beats going through all the names.
constexpr Doc kFewMatches = 64;
// More labels than this would only pass through the cache.
constexpr size_t kMostCachedNames = 4096;

// Gathers a segment's matches as bits, and then counts each label against them.
class LabelCollector final : public Collector {
public:
  LabelCollector(Snapshot& snapshot, std::string_view prefix)
      : snapshot_(snapshot), work_(snapshot.work()), prefix_(prefix) {}

  LabelCounts take() { return std::move(total_); }

  bool begin_segment(size_t segment, match::Matcher& matcher) override {
    segment_ = segment;
    bits_ = work_.nodes.array<uint64_t>(matcher.estimate().extent.end / 64);
    std::ranges::fill(bits_, 0);
    return true;
  }
  void collect(match::Matches& matches) override { matches.mark(bits_.data()); }
  void end_segment() override {
    const codec::Postings matches = match::postings_of_bits(bits_, context().docs);
    total_.merge(matches.count <= kFewMatches && prefix_.empty() ? count_by_document(matches)
                                                                 : count_by_label(matches));
  }

private:
  match::Context context() const {
    return {work_.nodes, work_.scratch, snapshot_.segments()[segment_].docs()};
  }

  LabelCounts count_by_document(const codec::Postings& matches) const {
    Array<Doc> docs;
    codec::read_postings(matches, docs);
    LabelCounts found;
    for (const Doc doc : docs) {
      Deadline::check();
      for (std::string& label : labels::labels_of(snapshot_.segments(), {segment_, doc})) {
        found.counts.emplace_back(std::move(label), 1);
      }
    }
    std::ranges::sort(found.counts);
    return found;
  }

  LabelCounts count_by_label(const codec::Postings& matches) {
    labels::LabelCache& cache = snapshot_.labels();
    std::vector<std::string> names = labels::label_names(snapshot_.segments(), segment_, prefix_);
    const bool matches_all = matches.count == context().docs;
    // Bits against bits is several times quicker than decoding lists, if they all fit in the cache.
    const size_t bytes_as_bits = names.size() * (snapshot_.segments().docs() / 8);
    const bool as_bits = !matches_all && bytes_as_bits < kReaderLabelCacheBytes * 3 / 4;
    const auto members_of = [&](std::string_view label) {
      if (as_bits) return cache.decoded_members(segment_, label).postings();
      return names.size() > kMostCachedNames ? cache.members_once(segment_, label)
                                             : cache.members(segment_, label);
    };
    LabelCounts found;
    found.counts.reserve(names.size());
    for (std::string& label : names) {
      Deadline::check();
      snapshot_.trim();
      const codec::Postings members = members_of(label);
      const uint64_t count = matches_all ? members.count : count_common(members, matches);
      if (count > 0) found.counts.emplace_back(std::move(label), count);
    }
    return found;
  }

  uint64_t count_common(const codec::Postings& a, const codec::Postings& b) const {
    const Arena::Scope scope(work_.nodes);
    const match::Context own = context();
    match::ConjunctionBuilder both(own);
    both.require(match::open_term(own, a));
    both.require(match::open_term(own, b));
    uint64_t count = 0;
    match::walk_all(both.build(), own.scratch,
                    [&](match::Matches& common) { count += common.count(); });
    return count;
  }

  Snapshot& snapshot_;
  plan::Workspace& work_;
  std::string_view prefix_;
  size_t segment_ = 0;
  std::span<uint64_t> bits_;
  LabelCounts total_;
};

} // namespace

void LabelCounts::merge(LabelCounts other) {
  const auto middle = counts.insert(counts.end(), std::move_iterator(other.counts.begin()),
                                    std::move_iterator(other.counts.end()));
  std::inplace_merge(counts.begin(), middle, counts.end());
  size_t kept = 0;
  for (auto& entry : counts) {
    if (kept > 0 && counts[kept - 1].first == entry.first) {
      counts[kept - 1].second += entry.second;
    } else {
      std::swap(counts[kept++], entry);
    }
  }
  counts.resize(kept);
}

LabelCounts count_labels(Snapshot& snapshot, const plan::Node& plan, std::string_view prefix) {
  LabelCollector collector(snapshot, prefix);
  Walk(snapshot, plan).run(collector);
  return collector.take();
}

} // namespace rockchuck::search
