#include "storage/view.h"

namespace rockchuck::storage {

View::View(Store& store) : store_(store) {
  if (const auto& names = store.options().default_fields) {
    default_names_.assign(names->begin(), names->end());
    default_fields_ = default_names_;
  }
}

void View::catch_up(CommitPoint least) {
  for (;;) {
    const CommitPoint wanted = newest(least);
    if (wanted.generation != point_.generation) {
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
  segment::SegmentList::Segments segments;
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
    catalog_bytes_applied_ = 0;
  }
  work().use_folding(manifest->rules.fold_accents);
  tail_ = tail;
  live_ = std::move(live);
  snapshot_.assign(std::move(segments));
  point_.generation = manifest->generation;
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
    if (extent.catalog_bytes > catalog_bytes_applied_) {
      catalog_.apply_ops({tail_->catalog_ops().subspan(catalog_bytes_applied_), tail_->path()});
      catalog_bytes_applied_ = extent.catalog_bytes;
    }
  }
  point_.commits = commits;
}

const plan::Node& View::bind(const plan::Query& query, const plan::Binder::Rules& rules) {
  return plan::Binder(catalog_, work(), rules).bind(query, default_fields_);
}

void View::require_format_2(std::string_view feature) const {
  if (manifest_->format >= 2) return;
  fail(Code::version, std::string(feature) + " needs format 2, and the index in " + store_.path() +
                          " has format 1. Open it once without readOnly, while nothing else has it "
                          "open, to migrate it.");
}

void View::reset() {
  point_ = {};
  tail_ = nullptr;
  live_.clear();
  snapshot_.assign({});
}

} // namespace rockchuck::storage
