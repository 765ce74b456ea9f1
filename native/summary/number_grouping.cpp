// Groups of numbers and dates: whole values, intervals of one width, or periods of the calendar.
#include <cmath>

#include "base/numbering.h"
#include "summary/grouping.h"

namespace rockchuck::summary {
namespace {

// Numbers each group by its least value.
class NumberGrouping : public Grouping {
public:
  NumberGrouping(Context& context, NamedField field)
      : segments_(context.snapshot.segments()), field_(field) {}

  void begin_segment(size_t segment) final {
    segment_ = &segments_[segment];
    values_.emplace(*segment_, field_.id);
  }
  size_t size() const final { return starts_.size(); }
  Value value_of(uint32_t group) final {
    return summary::value_of(codec::number_of(starts_.key_of(group)), field_.kind);
  }
  bool precedes(uint32_t a, uint32_t b) final { return starts_.key_of(a) < starts_.key_of(b); }

protected:
  const segment::Segment& segment() const { return *segment_; }
  FieldId field() const { return field_.id; }
  uint32_t group_from(uint64_t least) { return starts_.number_of(least); }

  // `group_of` takes a value's ordered bits.
  template <class GroupOf>
  void read_with(std::span<const Doc> docs, Values& values, Array<uint32_t>& groups,
                 GroupOf group_of) {
    values_->read(docs, values);
    groups.resize(values.size());
    std::ranges::transform(values.values.view(), groups.data(), group_of);
  }

private:
  const segment::SegmentList& segments_;
  NamedField field_;
  const segment::Segment* segment_ = nullptr;
  std::optional<FieldValues> values_;
  Numbering starts_;
};

class ValueGrouping final : public NumberGrouping {
public:
  using NumberGrouping::NumberGrouping;

  void read(std::span<const Doc> docs, Values& values, Array<uint32_t>& groups) override {
    read_with(docs, values, groups, [&](uint64_t bits) { return group_from(bits); });
  }
};

class WidthGrouping final : public NumberGrouping {
public:
  WidthGrouping(Context& context, NamedField field, double width)
      : NumberGrouping(context, field), width_(width) {}

  void read(std::span<const Doc> docs, Values& values, Array<uint32_t>& groups) override {
    read_with(docs, values, groups, [&](uint64_t bits) {
      const double start = std::floor(codec::number_of(bits) / width_) * width_;
      return group_from(std::isfinite(start) ? codec::ordered_bits(start) : bits);
    });
  }

private:
  double width_;
};

class PeriodGrouping final : public NumberGrouping {
public:
  PeriodGrouping(Context& context, NamedField field, Unit unit)
      : NumberGrouping(context, field), calendar_(context.calendar), unit_(unit),
        slot_bits_(
            static_cast<unsigned>(std::bit_width(static_cast<uint64_t>(usual_length(unit))) - 1)),
        slots_(unit < Unit::month ? kSlots : kSlots / 4) {}

  void read(std::span<const Doc> docs, Values& values, Array<uint32_t>& groups) override {
    read_with(docs, values, groups, [&](uint64_t bits) { return period_of(bits).group; });
  }

  // Dates mostly rise with ids, so most of a block's lie in the period of its latest. Those are
  // counted together, and only the others are looked up.
  bool count_all(Callback<void(uint32_t, uint32_t)> visit) override {
    const codec::Column column = segment().column(field());
    if (!column || segment().more_values(field())) return false;
    std::vector<uint32_t> counts(size());
    const auto count = [&](uint32_t group, int docs) {
      if (group >= counts.size()) [[unlikely]]
        counts.resize(size());
      counts[group] += static_cast<uint32_t>(docs);
    };
    for (Doc begin = 0, docs = segment().docs(); begin < docs; begin += codec::kColumnRows) {
      Deadline::check();
      const codec::ColumnHeader header = column.header(begin);
      if (header.greatest == 0) continue;
      const Period latest = period_of(header.greatest);
      const uint64_t least = codec::ordered_bits(static_cast<double>(latest.from));
      const Doc end = std::min<Doc>(begin + codec::kColumnRows, docs);
      if (header.layout.full != 0 && header.least >= least) {
        count(latest.group, static_cast<int>(end - begin));
        continue;
      }
      const codec::ColumnBlock block = column.block(begin);
      for (Doc first = begin; first < end; first += 64) {
        const uint64_t rows = ~uint64_t{0} >> (64 - std::min<Doc>(end - first, 64));
        const uint64_t inside = block.within(first, least, header.greatest) & rows;
        count(latest.group, std::popcount(inside));
        for (uint64_t rest = rows & ~inside; rest != 0; rest &= rest - 1) {
          const uint64_t bits = block.at(first + static_cast<Doc>(std::countr_zero(rest)));
          if (bits != 0) count(period_of(bits).group, 1);
        }
      }
    }
    for (uint32_t group = 0; group < counts.size(); ++group) visit(group, counts[group]);
    return true;
  }

private:
  static constexpr size_t kSlots = 1024;

  // A period, or its part on one side of a change of the clocks.
  struct Period {
    int64_t from = INT64_MIN;
    int64_t to = INT64_MIN;
    uint32_t group = 0;
  };
  // A cache for a stretch of time no longer than a period: the period in which it begins, and the
  // one after that.
  using Slot = std::array<Period, 2>;

  // Only a damaged column has a date outside the range of a Date.
  static int64_t time_of(uint64_t bits) {
    constexpr double kLastTime = 8.64e15;
    const double time = codec::number_of(bits);
    return std::abs(time) <= kLastTime ? static_cast<int64_t>(time) : 0;
  }

  const Period& period_of(uint64_t bits) {
    const int64_t time = time_of(bits);
    Slot& slot = slots_[static_cast<size_t>(time >> slot_bits_) & (slots_.size() - 1)];
    const Period& cached = slot[time >= slot[0].to ? 1 : 0];
    return time >= cached.from && time < cached.to ? cached : fill(slot, time);
  }

  [[gnu::noinline]] const Period& fill(Slot& slot, int64_t time) {
    const ZoneSpan span = calendar_.around(time, unit_);
    const auto start = static_cast<double>(calendar_.start_of(time, unit_));
    const bool is_first = span.from <= time >> slot_bits_ << slot_bits_;
    if (slot[0].to > time) slot[0] = {};
    return slot[is_first ? 0 : 1] = {span.from, span.to, group_from(codec::ordered_bits(start))};
  }

  Calendar& calendar_;
  Unit unit_;
  unsigned slot_bits_;
  std::vector<Slot> slots_;
};

} // namespace

std::unique_ptr<Grouping> group_by_number(Context& context, NamedField field,
                                          const Request& request) {
  if (request.kind != Request::Kind::histogram)
    return std::make_unique<ValueGrouping>(context, field);
  if (request.unit == Unit::width)
    return std::make_unique<WidthGrouping>(context, field, request.width);
  return std::make_unique<PeriodGrouping>(context, field, request.unit);
}

} // namespace rockchuck::summary
