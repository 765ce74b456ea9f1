// A radix selection: it counts the values in equal bins, and looks further only into the bins that
// hold a wanted rank. It takes linear time whatever the values are.
#include "summary/selection.h"

#include <map>
#include <numeric>

#include "base/deadline.h"

namespace rockchuck::summary {
namespace {

constexpr unsigned kBinBits = 11;
constexpr size_t kSortedDirectly = 256;

// Calls `visit` with each value, and heeds the deadline meanwhile.
template <class Visit> void for_each(std::span<const uint64_t> values, Visit visit) {
  constexpr size_t kStep = size_t{1} << 16;
  for (size_t at = 0; at < values.size(); at += kStep) {
    Deadline::check();
    for (const uint64_t value : values.subspan(at, std::min(kStep, values.size() - at)))
      visit(value);
  }
}

// The values and the wanted ranks of one bin.
struct Bin {
  Array<uint64_t> values;
  std::vector<size_t> ranks;
  std::vector<size_t> places; // of those ranks among all that are wanted
};

} // namespace

std::vector<uint64_t> select_ranks(std::span<const uint64_t> values,
                                   std::span<const size_t> ranks) {
  std::vector<uint64_t> found(ranks.size());
  if (values.size() <= kSortedDirectly) {
    std::vector<uint64_t> sorted(values.begin(), values.end());
    std::ranges::sort(sorted);
    std::ranges::transform(ranks, found.begin(), [&](size_t rank) { return sorted[rank]; });
    return found;
  }
  uint64_t least = UINT64_MAX;
  uint64_t greatest = 0;
  for_each(values, [&](uint64_t value) {
    least = std::min(least, value);
    greatest = std::max(greatest, value);
  });
  if (least == greatest) return std::vector<uint64_t>(ranks.size(), least);

  const unsigned shift = std::max<unsigned>(std::bit_width(greatest - least), kBinBits) - kBinBits;
  const auto bin_of = [&](uint64_t value) { return (value - least) >> shift; };
  std::vector<size_t> ends(size_t{1} << kBinBits);
  for_each(values, [&](uint64_t value) { ++ends[bin_of(value)]; });
  std::inclusive_scan(ends.begin(), ends.end(), ends.begin());

  std::map<size_t, Bin> wanted;
  std::vector<Bin*> bins(ends.size());
  for (size_t i = 0; i < ranks.size(); ++i) {
    const auto number =
        static_cast<size_t>(std::ranges::upper_bound(ends, ranks[i]) - ends.begin());
    Bin& bin = *(bins[number] = &wanted[number]);
    bin.ranks.push_back(ranks[i] - (number == 0 ? 0 : ends[number - 1]));
    bin.places.push_back(i);
  }
  for_each(values, [&](uint64_t value) {
    if (Bin* bin = bins[bin_of(value)]) bin->values.push_back(value);
  });
  for (const auto& [number, bin] : wanted) {
    const std::vector<uint64_t> own = select_ranks(bin.values.view(), bin.ranks);
    for (size_t i = 0; i < own.size(); ++i) found[bin.places[i]] = own[i];
  }
  return found;
}

} // namespace rockchuck::summary
