#include "search/page.h"

#include "search/groups.h"

namespace rockchuck::search {
namespace {

// The walk is in the page's own order, so the first matches are the hits.
class FirstHitsCollector final : public Collector {
public:
  FirstHitsCollector(Walk& walk, const PageRequest& request)
      : segments_(walk.snapshot().segments()), request_(request), groups_(walk, request) {}

  std::vector<Hit> take() { return std::move(hits_); }

  size_t wanted() const override { return request_.hits - hits_.size(); }
  bool begin_segment(size_t segment, match::Matcher& /*matcher*/) override {
    segment_ = segment;
    return true;
  }
  void collect(match::Matches& matches) override {
    const std::span<const Doc> docs = matches.docs();
    for (size_t i = 0; i < docs.size() && wanted() > 0; ++i) {
      const Place place{segment_,
                        docs[request_.ordering.ties == Order::oldest ? i : docs.size() - 1 - i]};
      Groups::Group* group = groups_.group_of(place);
      if (group != nullptr && (group->was_on_earlier_page || group->best)) continue;
      hits_.push_back({place, {{}, segments_.id_of(place)}});
      if (group != nullptr) group->best = hits_.back().rank;
    }
  }

private:
  const segment::SegmentList& segments_;
  const PageRequest& request_;
  Groups groups_;
  size_t segment_ = 0;
  std::vector<Hit> hits_;
};

} // namespace

std::vector<Hit> find_hits_by_id(Walk& walk, const PageRequest& request) {
  const Order order = request.ordering.ties;
  IdRange range{0, request.end};
  if (request.after && order == Order::newest) range.end = std::min(range.end, request.after->id);
  if (request.after && order == Order::oldest) range.begin = request.after->id + 1;
  FirstHitsCollector collector(walk, request);
  walk.run(collector, order, range);
  return collector.take();
}

std::vector<Hit> find_hits(Snapshot& snapshot, const plan::Node& plan, const PageRequest& request) {
  Walk walk(snapshot, plan, Walk::Matchers::kept);
  return request.ordering.fields.empty() ? find_hits_by_id(walk, request)
                                         : find_hits_by_value(walk, request);
}

} // namespace rockchuck::search
