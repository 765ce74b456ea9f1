#include "labels/lookup.h"

#include "base/deadline.h"
#include "base/hash.h"
#include "segment/terms.h"

namespace rockchuck::labels {

using segment::Segment;
using segment::SegmentList;

std::vector<std::string> labels_of(const SegmentList& segments, segment::Place place) {
  const Segment& target = segments[place.segment];
  const Id id = target.ids().id_of(place.doc);
  // Gathered newest first, so the first mention of a label decides.
  std::vector<std::string> labels;
  TextMap<bool> decided;
  const auto decide = [&](std::string_view label, bool attached) {
    if (decided.emplace(label, attached).second && attached) labels.emplace_back(label);
  };
  for (size_t i = segments.size(); i-- > place.segment;) {
    const Segment& newer = segments[i];
    if (newer.placement().sequence <= target.placement().settled) break;
    if (newer.changes() > 0) newer.changes_of(id, decide);
  }
  target.labels_of(place.doc, [&](std::string_view label, bool /*attached*/) {
    if (!decided.contains(label)) labels.emplace_back(label);
  });
  std::ranges::sort(labels);
  return labels;
}

std::vector<std::string> label_names(const SegmentList& segments, size_t segment,
                                     std::string_view prefix) {
  std::vector<std::string> names;
  for (size_t i = segment; i < segments.size(); ++i) {
    const Segment& other = segments[i];
    const bool unsettled = other.placement().sequence > segments[segment].placement().settled;
    if (i != segment && (!unsettled || other.changes() == 0)) continue;
    other.label_names(prefix, [&](std::string_view label, bool changed) {
      Deadline::check_seldom();
      if (label != segment::kDeleted && (changed ? unsettled : i == segment)) {
        names.emplace_back(label);
      }
    });
  }
  if (!std::ranges::is_sorted(names))
    std::ranges::sort(names, [](const std::string& a, const std::string& b) {
      Deadline::check_seldom();
      return a < b;
    });
  names.erase(std::unique(names.begin(), names.end()), names.end());
  return names;
}

} // namespace rockchuck::labels
