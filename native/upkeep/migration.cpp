#include "upkeep/migration.h"

#include "commit/session.h"
#include "upkeep/reclaimer.h"

namespace rockchuck::upkeep {

void migrate(storage::Store& store, commit::Writer& writer) {
  commit::Writer::Session session(writer);
  storage::View& view = session.view();
  std::vector<storage::NewSegment> segments;
  segments.reserve(view.segments().size());
  Task task;
  for (size_t i = 0; i < view.segments().size(); ++i) {
    segments.push_back(storage::merge_segments(view.snapshot().labels(), i, i + 1, view.catalog(),
                                               storage::new_segment_file(store), task));
  }
  session.replace_all(std::move(segments), view.totals(), view.catalog(), view.manifest().rules);
  store.in_background([&] { Reclaimer(store).reclaim(); });
}

} // namespace rockchuck::upkeep
