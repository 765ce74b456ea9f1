#include "index/view.h"

namespace rockchuck::index {

View::View(Store& store) : store_(store), work_(store.rules().fold_accents) {
  if (const auto& names = store.options().default_fields) {
    default_fields_.emplace(names->begin(), names->end());
  }
}

void View::catch_up(Published least) {
  for (;;) {
    const Published wanted = newest(least);
    if (wanted.generation != state_.generation) {
      std::shared_ptr<const Manifest> manifest = store_.manifest_at(wanted.generation);
      if (!manifest) continue;
      try {
        load(std::move(manifest));
      } catch (...) {
        reset();
        throw;
      }
    }
    return show_commits(wanted.commits);
  }
}

void View::load(std::shared_ptr<const Manifest> manifest) {
  labels::SegmentList::Segments segments;
  std::map<uint64_t, std::shared_ptr<live::LiveSegment>> live;
  for (const SegmentEntry& entry : manifest->segments) {
    if (entry.is_sealed()) {
      segments.push_back(store_.sealed_segment(entry));
      continue;
    }
    auto& segment = live[entry.file] = live_[entry.file];
    if (!segment) {
      segment = std::make_shared<live::LiveSegment>(
          store_.live_memory(entry),
          store_.directory().path_of(name_of(codec::FileKind::live, entry.file)),
          entry.placement.first_id, entry.file);
    }
    if (entry.state == SegmentEntry::State::frozen) segment->advance(entry.commits);
    segments.push_back(segment);
  }
  live::LiveSegment* tail = manifest->tail() ? live[manifest->tail()->file].get() : nullptr;
  if (tail == nullptr || tail != tail_) {
    catalog_ = manifest->catalog(store_.directory().path_of(kManifestName));
    notes_applied_ = 0;
  }
  tail_ = tail;
  live_ = std::move(live);
  segments_.assign(std::move(segments));
  state_.generation = manifest->generation;
  manifest_ = std::move(manifest);
}

void View::show_commits(uint32_t commits) {
  totals_ = manifest_->totals;
  if (tail_ != nullptr) {
    tail_->advance(commits);
    const live::Extent& extent = tail_->extent();
    totals_.version += commits;
    totals_.documents += uint64_t{extent.docs} - extent.deletions;
    totals_.next_id += extent.docs;
    if (extent.note_bytes > notes_applied_) {
      catalog_.apply_notes({tail_->notes().subspan(notes_applied_), tail_->path()});
      notes_applied_ = extent.note_bytes;
    }
  }
  state_.commits = commits;
}

const plan::Node& View::bind(const plan::Query& query, plan::Binder::Rules rules) {
  if (default_fields_) rules.default_fields = *default_fields_;
  return plan::Binder(catalog_, work_, rules).bind(query);
}

void View::reset() {
  state_ = {};
  tail_ = nullptr;
  live_.clear();
  segments_.assign({});
}

} // namespace rockchuck::index
