#include "search/ids.h"

namespace rockchuck::search {
namespace {

class IdCollector final : public Collector {
public:
  IdCollector(const segment::SegmentList& segments, Order order, size_t limit, Array<double>& ids)
      : segments_(segments), order_(order), left_(limit), ids_(ids) {}

  size_t wanted() const override { return left_; }
  bool begin_segment(size_t segment, match::Matcher& /*matcher*/) override {
    map_ = &segments_[segment].ids();
    return true;
  }
  void collect(match::Matches& matches) override {
    const std::span<const Doc> docs = matches.docs();
    const size_t taken = std::min(left_, docs.size());
    double* out = ids_.extend(taken);
    for (size_t i = 0; i < taken; ++i) {
      const Doc doc = docs[order_ == Order::oldest ? i : docs.size() - 1 - i];
      // A signed integer converts in one instruction.
      out[i] = static_cast<double>(static_cast<int64_t>(map_->id_of(doc)));
    }
    left_ -= taken;
  }

private:
  const segment::SegmentList& segments_;
  const codec::IdMap* map_ = nullptr;
  Order order_;
  size_t left_;
  Array<double>& ids_;
};

} // namespace

void find_ids(Snapshot& snapshot, const plan::Node& plan, Order order, IdRange range, size_t limit,
              Array<double>& ids) {
  IdCollector collector(snapshot.segments(), order, limit, ids);
  Walk(snapshot, plan).run(collector, order, range);
}

} // namespace rockchuck::search
