#include "labels/label_cache.h"

#include "base/deadline.h"
#include "segment/terms.h"

namespace rockchuck::labels {

using segment::Segment;

void LabelCache::assign(segment::SegmentList segments) {
  entries_ = segments.carry_over(segments_, std::move(entries_), [](const Segment& segment) {
    return Entry{{{segment.placement().settled + 1, 0}, {}, DocSet()}, {}};
  });
  segments_ = std::move(segments);
}

LabelCache::Progress LabelCache::present() const {
  const Segment& newest = segments_[segments_.size() - 1];
  if (newest.is_live()) return {newest.placement().sequence, newest.changes()};
  return {newest.placement().sequence + 1, 0};
}

DocSet& LabelCache::editable(Members& members) {
  if (members.changed) return *members.changed;
  DocSet& set = members.changed.emplace(members.stored);
  bytes_ += set.bytes();
  return set;
}

void LabelCache::catch_up(size_t segment, std::string_view label, Members& members) {
  const Progress now = present();
  if (members.progress == now) return;
  padded_.clear();
  padded_.append(bytes_of(label));
  const Segment& target = segments_[segment];
  const codec::IdMap& ids = target.ids();
  Id previous_id = 0;
  Doc previous_doc = 0;
  const auto apply = [&](Id id, bool attached) {
    // Stopping here is safe: the changes so far are replayed next time.
    Deadline::check_seldom();
    const Doc doc = ids.lower_bound(id, id >= previous_id ? previous_doc : 0);
    previous_id = id;
    previous_doc = doc;
    if (doc == ids.size() || ids.id_of(doc) != id) return;
    DocSet& set = editable(members);
    const size_t before = set.bytes();
    set.set(doc, attached);
    bytes_ += std::max(set.bytes(), before) - before;
  };
  for (size_t i = segment; i < segments_.size(); ++i) {
    const Segment& newer = segments_[i];
    const uint64_t sequence = newer.placement().sequence;
    if (sequence < members.progress.sequence || newer.changes() == 0) continue;
    newer.changes_to(text_of(padded_.view()), target.placement().first_id,
                     target.placement().end_id,
                     sequence == members.progress.sequence ? members.progress.change : 0, apply);
  }
  members.progress = now;
}

const DocSet& LabelCache::deleted(size_t segment) {
  Members& members = entries_[segment].deleted;
  catch_up(segment, segment::kDeleted, members);
  return editable(members);
}

LabelCache::Members LabelCache::work_out(size_t segment, std::string_view label) {
  const Segment& target = segments_[segment];
  padded_.clear();
  padded_.append(bytes_of(label));
  Members members{
      {target.placement().settled + 1, 0}, target.labelled(text_of(padded_.view())), {}};
  catch_up(segment, label, members);
  return members;
}

LabelCache::Members& LabelCache::keep(size_t segment, std::string_view label, Members members) {
  auto& kept = *entries_[segment].labels.emplace(label, std::move(members)).first;
  bytes_ += sizeof kept + label.size() + kPadding;
  return kept.second;
}

LabelCache::Members& LabelCache::current(size_t segment, std::string_view label) {
  TextMap<Members>& labels = entries_[segment].labels;
  const auto found = labels.find(label);
  if (found == labels.end()) return keep(segment, label, work_out(segment, label));
  catch_up(segment, label, found->second);
  return found->second;
}

codec::Postings LabelCache::members(size_t segment, std::string_view label) {
  const Members& members = current(segment, label);
  return members.changed ? members.changed->postings() : members.stored;
}

codec::Postings LabelCache::members_once(size_t segment, std::string_view label) {
  if (entries_[segment].labels.contains(label)) return members(segment, label);
  Members members = work_out(segment, label);
  return members.changed ? keep(segment, label, std::move(members)).changed->postings()
                         : members.stored;
}

const DocSet& LabelCache::decoded_members(size_t segment, std::string_view label) {
  return editable(current(segment, label));
}

void LabelCache::forget_labels() {
  for (Entry& entry : entries_) entry.labels.clear();
  bytes_ = 0;
}

} // namespace rockchuck::labels
