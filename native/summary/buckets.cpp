// Top values, histograms and distinct counts. All three count documents by owner and group; each
// such pair is a bucket, and the owner for the summaries inside.
#include <numeric>

#include "base/limits.h"
#include "base/numbering.h"
#include "summary/grouping.h"

namespace rockchuck::summary {
namespace {

using Kind = Request::Kind;

void check_buckets(size_t buckets) {
  if (buckets > limits::kBuckets) fail_limit("The summary", limits::kBuckets, "buckets");
}

class BucketAggregator final : public Aggregator {
public:
  BucketAggregator(Context& context, const Request& request, std::unique_ptr<Grouping> grouping,
                   bool is_all_shown)
      : context_(context), request_(request), grouping_(std::move(grouping)),
        is_all_shown_(is_all_shown && request.kind == Kind::histogram) {
    for (const Request& inner : request.each)
      inner_.push_back(make_aggregator(context, inner, is_all_shown_));
  }

  void begin_segment(size_t segment) override {
    grouping_->begin_segment(segment);
    for (const auto& inner : inner_) inner->begin_segment(segment);
  }

  bool add_all() override {
    return inner_.empty() && grouping_->count_all([&](uint32_t group, uint32_t docs) {
      counts_.resize(std::max<size_t>(grouping_->size(), group + size_t{1}));
      counts_[group] += docs;
    });
  }

  void add(const Batch& batch) override {
    grouping_->read(batch.docs, values_, buckets_);
    if (values_.has_lists) drop_repeats();
    // At the top, a bucket is just its group.
    is_nested_ = batch.owners != nullptr;
    for (size_t i = 0; is_nested_ && i < buckets_.size(); ++i) {
      buckets_[i] = pairs_.number_of(uint64_t{batch.owners[values_.place(i)]} << 32 | buckets_[i]);
    }
    counts_.resize(is_nested_ ? pairs_.size() : grouping_->size());
    if (is_all_shown_) check_buckets(counts_.size());
    uint32_t* counts = counts_.data();
    for (const uint32_t bucket : buckets_) ++counts[bucket];
    if (inner_.empty() || buckets_.empty()) return;

    docs_.resize(values_.is_one_each ? 0 : buckets_.size());
    for (size_t i = 0; i < docs_.size(); ++i) docs_[i] = batch.docs[values_.places[i]];
    const std::span<const Doc> docs = values_.is_one_each ? batch.docs : docs_.view();
    // Lists within lists multiply, so the inner summaries get no more at a time than this one did.
    for (size_t at = 0; at < docs.size(); at += kBatchDocs) {
      Deadline::check();
      const Batch part{docs.subspan(at, std::min(kBatchDocs, docs.size() - at)), &buckets_[at]};
      for (const auto& inner : inner_) inner->add(part);
    }
  }

  Result result(uint32_t owner) override {
    std::span<uint32_t> buckets = buckets_of(owner);
    if (request_.kind == Kind::distinct) return {.values = {static_cast<double>(buckets.size())}};
    const bool by_count = request_.kind == Kind::top;
    const size_t shown = by_count ? std::min(request_.limit, buckets.size()) : buckets.size();
    check_buckets(context_.buckets_shown += shown);
    std::ranges::partial_sort(buckets, buckets.begin() + static_cast<ptrdiff_t>(shown),
                              [&](uint32_t a, uint32_t b) {
                                if (by_count && counts_[a] != counts_[b])
                                  return counts_[a] > counts_[b];
                                Deadline::check_seldom();
                                return grouping_->precedes(group_of(a), group_of(b));
                              });
    Result result;
    for (const uint32_t bucket : buckets.first(shown)) {
      Deadline::check_seldom();
      Bucket& own = result.buckets.emplace_back(
          Bucket{grouping_->value_of(group_of(bucket)), counts_[bucket], {}});
      for (const auto& inner : inner_) own.each.push_back(inner->result(bucket));
    }
    return result;
  }

private:
  uint32_t group_of(uint32_t bucket) const {
    return is_nested_ ? static_cast<uint32_t>(pairs_.key_of(bucket)) : bucket;
  }
  uint32_t owner_of(uint32_t bucket) const {
    return static_cast<uint32_t>(pairs_.key_of(bucket) >> 32);
  }

  // A document counts once in a bucket, however many of its values fall there.
  void drop_repeats() {
    size_t kept = 0;
    for (size_t begin = 0, end = 0; begin < buckets_.size(); begin = end) {
      const uint32_t place = values_.places[begin];
      while (end < buckets_.size() && values_.places[end] == place) ++end;
      const std::span<uint32_t> own(&buckets_[begin], end - begin);
      std::ranges::sort(own);
      for (const uint32_t group : own.first(own.size() - std::ranges::unique(own).size())) {
        values_.places[kept] = place;
        buckets_[kept++] = group;
      }
    }
    buckets_.resize(kept);
  }

  // Those that have documents. The first call sorts all buckets by owner.
  std::span<uint32_t> buckets_of(uint32_t owner) {
    if (!is_nested_) {
      by_owner_.resize(counts_.size());
      size_t kept = 0;
      for (uint32_t bucket = 0; bucket < counts_.size(); ++bucket) {
        by_owner_[kept] = bucket;
        kept += counts_[bucket] != 0 ? 1 : 0;
      }
      return {by_owner_.data(), kept};
    }
    if (owner_ends_.empty()) sort_by_owner();
    if (owner >= owner_ends_.size()) return {};
    return {&by_owner_[owner == 0 ? 0 : owner_ends_[owner - 1]], &by_owner_[owner_ends_[owner]]};
  }

  void sort_by_owner() {
    for (uint32_t bucket = 0; bucket < counts_.size(); ++bucket) {
      Deadline::check_seldom();
      if (owner_of(bucket) >= owner_ends_.size()) owner_ends_.resize(owner_of(bucket) + size_t{1});
      ++owner_ends_[owner_of(bucket)];
    }
    std::exclusive_scan(owner_ends_.begin(), owner_ends_.end(), owner_ends_.begin(), 0U);
    by_owner_.resize(counts_.size());
    for (uint32_t bucket = 0; bucket < counts_.size(); ++bucket) {
      Deadline::check_seldom();
      by_owner_[owner_ends_[owner_of(bucket)]++] = bucket;
    }
  }

  Context& context_;
  const Request& request_;
  std::unique_ptr<Grouping> grouping_;
  bool is_all_shown_;
  std::vector<std::unique_ptr<Aggregator>> inner_;

  bool is_nested_ = false;
  Numbering pairs_;              // owner << 32 | group
  std::vector<uint32_t> counts_; // by bucket
  Array<uint32_t> by_owner_;
  std::vector<uint32_t> owner_ends_; // in `by_owner_`

  // For one batch.
  Values values_;
  Array<uint32_t> buckets_;
  Array<Doc> docs_;
};

} // namespace

std::unique_ptr<Aggregator> make_buckets(Context& context, const Request& request, NamedField field,
                                         bool is_all_shown) {
  const auto grouping = [&] {
    if (is_numeric(field.kind)) return group_by_number(context, field, request);
    return field.kind == segment::FieldKind::text ? group_by_text(context, field)
                                                  : group_by_term(context, field);
  };
  return std::make_unique<BucketAggregator>(context, request, grouping(), is_all_shown);
}

} // namespace rockchuck::summary
