#include "search/count.h"

#include "base/numbering.h"

namespace rockchuck::search {
namespace {

class GroupCollector final : public Collector {
public:
  GroupCollector(const segment::SegmentList& segments, FieldId field)
      : segments_(segments), field_(field) {}

  uint64_t total() const { return without_text_ + values_.size(); }

  bool begin_segment(size_t segment, match::Matcher& /*matcher*/) override {
    segment_ = &segments_[segment];
    handles_ = {};
    return true;
  }
  void collect(match::Matches& matches) override {
    codec::ColumnCursor column(segment_->column(field_));
    for (const Doc doc : matches.docs()) {
      const auto handle = static_cast<uint32_t>(column.at(doc));
      if (handle == 0) {
        ++without_text_;
      } else {
        handles_.set(handle, true);
      }
    }
  }
  // Handles differ from segment to segment, so several segments are merged by their values' text.
  void end_segment() override {
    if (segments_.size() == 1) {
      without_text_ += handles_.size();
      return;
    }
    Array<uint32_t> handles;
    codec::read_postings(handles_.postings(), handles);
    const auto terms = segment_->terms();
    for (const uint32_t handle : handles) {
      Deadline::check_seldom();
      values_.number_of(terms->text_at(handle));
    }
  }

private:
  const segment::SegmentList& segments_;
  FieldId field_;
  const segment::Segment* segment_ = nullptr;
  labels::DocSet handles_;
  uint64_t without_text_ = 0; // groups that cannot be met again
  TextNumbering values_;
};

} // namespace

uint64_t count(Snapshot& snapshot, const plan::Node& plan) {
  if (plan.kind == plan::Node::Kind::all) {
    uint64_t total = snapshot.segments().docs();
    for (size_t i = 0; i < snapshot.segments().size(); ++i)
      total -= snapshot.labels().deleted(i).size();
    return total;
  }
  CountCollector collector;
  Walk(snapshot, plan).run(collector);
  return collector.total();
}

uint64_t count_groups(Snapshot& snapshot, const plan::Node& plan, FieldId field) {
  GroupCollector collector(snapshot.segments(), field);
  Walk(snapshot, plan).run(collector);
  return collector.total();
}

} // namespace rockchuck::search
