#include "labels/segment_list.h"

#include "segment/terms.h"

namespace rockchuck::labels {

using segment::Segment;

void SegmentList::assign(Segments segments) {
  std::vector<State> states(segments.size());
  for (size_t i = 0; i < segments.size(); ++i) {
    const auto before = std::ranges::find(segments_, segments[i]);
    if (before != segments_.end()) {
      states[i] = std::move(states_[static_cast<size_t>(before - segments_.begin())]);
    } else {
      states[i].deleted = {{segments[i]->placement().settled + 1, 0}, {}, DocSet()};
    }
  }
  segments_ = std::move(segments);
  states_ = std::move(states);
}

size_t SegmentList::docs() const {
  size_t total = 0;
  for (const auto& segment : segments_) total += segment->docs();
  return total;
}

size_t SegmentList::segment_at(Id id) const {
  const auto found = std::ranges::partition_point(
      segments_, [id](const auto& segment) { return segment->placement().end_id <= id; });
  return static_cast<size_t>(found - segments_.begin());
}

std::optional<SegmentList::Place> SegmentList::locate(Id id) {
  const size_t segment = segment_at(id);
  if (segment == size()) return std::nullopt;
  const std::optional<Doc> doc = segments_[segment]->ids().find(id);
  if (!doc || deleted(segment).contains(*doc)) return std::nullopt;
  return Place{segment, *doc};
}

SegmentList::Progress SegmentList::present() const {
  const Segment& newest = *segments_.back();
  if (newest.is_live()) return {newest.placement().sequence, newest.changes()};
  return {newest.placement().sequence + 1, 0};
}

DocSet& SegmentList::editable(Members& members) {
  if (members.changed) return *members.changed;
  DocSet& set = members.changed.emplace(members.stored);
  bytes_ += set.bytes();
  return set;
}

void SegmentList::catch_up(size_t segment, std::string_view label, Members& members) {
  const Progress now = present();
  if (members.progress == now) return;
  padded_.clear();
  padded_.append(bytes_of(label));
  const Segment& target = *segments_[segment];
  const codec::IdMap& ids = target.ids();
  Id previous_id = 0;
  Doc previous_doc = 0;
  const auto apply = [&](Id id, bool attached) {
    const Doc doc = ids.lower_bound(id, id >= previous_id ? previous_doc : 0);
    previous_id = id;
    previous_doc = doc;
    if (doc == ids.size() || ids.id_of(doc) != id) return;
    DocSet& set = editable(members);
    const size_t before = set.bytes();
    set.set(doc, attached);
    bytes_ += std::max(set.bytes(), before) - before;
  };
  for (size_t i = segment; i < size(); ++i) {
    const Segment& newer = *segments_[i];
    const uint64_t sequence = newer.placement().sequence;
    if (sequence < members.progress.sequence || newer.changes() == 0) continue;
    newer.changes_to(text_of(padded_.view()), target.placement().first_id,
                     target.placement().end_id,
                     sequence == members.progress.sequence ? members.progress.change : 0, apply);
  }
  members.progress = now;
}

const DocSet& SegmentList::deleted(size_t segment) {
  Members& members = states_[segment].deleted;
  catch_up(segment, segment::kDeleted, members);
  return editable(members);
}

SegmentList::Members SegmentList::work_out(size_t segment, std::string_view label) {
  const Segment& target = *segments_[segment];
  padded_.clear();
  padded_.append(bytes_of(label));
  Members members{
      {target.placement().settled + 1, 0}, target.labelled(text_of(padded_.view())), {}};
  catch_up(segment, label, members);
  return members;
}

SegmentList::Members& SegmentList::keep(size_t segment, std::string_view label, Members members) {
  auto& kept = *states_[segment].labels.emplace(label, std::move(members)).first;
  bytes_ += sizeof kept + label.size() + kPadding;
  return kept.second;
}

SegmentList::Members& SegmentList::current(size_t segment, std::string_view label) {
  TextMap<Members>& labels = states_[segment].labels;
  const auto found = labels.find(label);
  if (found == labels.end()) return keep(segment, label, work_out(segment, label));
  catch_up(segment, label, found->second);
  return found->second;
}

codec::Postings SegmentList::members(size_t segment, std::string_view label) {
  const Members& members = current(segment, label);
  return members.changed ? members.changed->postings() : members.stored;
}

codec::Postings SegmentList::members_once(size_t segment, std::string_view label) {
  if (states_[segment].labels.contains(label)) return members(segment, label);
  Members members = work_out(segment, label);
  return members.changed ? keep(segment, label, std::move(members)).changed->postings()
                         : members.stored;
}

const DocSet& SegmentList::current_members(size_t segment, std::string_view label) {
  return editable(current(segment, label));
}

std::vector<std::string> SegmentList::labels_of(Place place) const {
  const Segment& target = *segments_[place.segment];
  const Id id = target.ids().id_of(place.doc);
  // Gathered newest first, so the first mention of a label decides.
  std::vector<std::string> labels;
  TextMap<bool> decided;
  const auto decide = [&](std::string_view label, bool attached) {
    if (decided.emplace(label, attached).second && attached) labels.emplace_back(label);
  };
  for (size_t i = size(); i-- > place.segment;) {
    const Segment& newer = *segments_[i];
    if (newer.placement().sequence <= target.placement().settled) break;
    if (newer.changes() > 0) newer.changes_of(id, decide);
  }
  target.labels_of(place.doc, [&](std::string_view label, bool /*attached*/) {
    if (!decided.contains(label)) labels.emplace_back(label);
  });
  std::ranges::sort(labels);
  return labels;
}

std::vector<std::string> SegmentList::label_names(size_t segment) const {
  std::vector<std::string> names;
  for (size_t i = segment; i < size(); ++i) {
    const Segment& other = *segments_[i];
    const bool unsettled = other.placement().sequence > segments_[segment]->placement().settled;
    if (i != segment && (!unsettled || other.changes() == 0)) continue;
    other.label_names([&](std::string_view label, bool changed) {
      if (label != segment::kDeleted && (changed ? unsettled : i == segment)) {
        names.emplace_back(label);
      }
    });
  }
  if (!std::ranges::is_sorted(names)) std::ranges::sort(names);
  names.erase(std::unique(names.begin(), names.end()), names.end());
  return names;
}

void SegmentList::forget_labels() {
  for (State& state : states_) state.labels.clear();
  bytes_ = 0;
}

} // namespace rockchuck::labels
