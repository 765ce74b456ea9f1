// Reads segments in every way that the index does. They may hold nonsense, so any answer will do,
// and so will CORRUPT; each way is tried even if another has been refused.
#pragma once

#include "../native/message.h"
#include "fuzz.h"
#include "labels/lookup.h"
#include "plan/binder.h"
#include "sample.h"
#include "search/count.h"
#include "search/ids.h"
#include "search/keys.h"
#include "search/label_counts.h"
#include "search/page.h"
#include "wire/documents.h"
#include "wire/query_decoder.h"

namespace rockchuck::fuzz {

inline std::vector<test::Message> sample_queries() {
  using test::label;
  using test::message;
  using test::word;
  using wire::NodeKind;
  const auto in = [](const char* field, const test::Message& query) {
    return message(NodeKind::field, field, -1, wire::UnknownField::nothing, query);
  };
  const auto prefix = [](const char* text) { return word(text, wire::prefix); };
  return {message(NodeKind::all),
          word("ash"),
          word("the ash elm"),
          word("the ash the ash elm oak the the oak"),
          prefix("a"),
          prefix("ash b"),
          label("seen"),
          message(NodeKind::conjunction, 3, word("the"), word("elm"),
                  message(NodeKind::negation, label("new"))),
          message(NodeKind::disjunction, 3, word("oak"), word("森"), in("tag", word("elm"))),
          message(NodeKind::conjunction, 2, word("birch"),
                  in("size", message(NodeKind::range, 2, 9, 2, 9))),
          in("date", message(NodeKind::range, 10, 30, 10, 30)),
          in("title", message(NodeKind::present)),
          message(NodeKind::key, 1, true, "ash", false, false),
          message(NodeKind::key, 0, true, 1, true, "b", false)};
}

// Behind a valid checksum, a changed tag is a section of a later release.
template <class Work> void attempt(Work work) {
  is_accepted({Code::corrupt, Code::version}, work);
}

inline void read_document(search::Snapshot& snapshot, search::Place place) {
  const segment::Segment& segment = snapshot.segments()[place.segment];
  labels::labels_of(snapshot.segments(), place);
  snapshot.locate(segment.ids().id_of(place.doc));
  wire::Reply reply;
  wire::put_record(
      1, {segment.record(place.doc, snapshot.work().record), "record"},
      [](FieldId id) { return sample_catalog().field(id); }, {}, reply);
}

inline void read_pages(search::Snapshot& snapshot, const plan::Node& plan, size_t variety) {
  constexpr std::array<FieldId, 4> kSorted = {size, date, tag, title};
  search::PageRequest request{3, {{}, variety % 2 == 0 ? Order::newest : Order::oldest}};
  for (size_t i = 0; i < variety % 3; ++i) {
    const FieldId field = kSorted[(variety / 3 + i) % kSorted.size()];
    request.ordering.fields.push_back({field, sample_catalog().fields()[field].kind, i == 0});
  }
  if (variety % 5 < 2) request.collapse = tag;
  for (int pages = 0; pages < 2; ++pages) {
    for (const search::Hit& hit : search::find_hits(snapshot, plan, request)) {
      read_document(snapshot, hit.place);
      request.after = hit.rank;
    }
  }
}

// `variety` chooses among the costlier ways.
inline void exercise(const segment::SegmentList& list, const segment::Catalog& catalog,
                     size_t variety) {
  static const std::vector<test::Message> queries = sample_queries();
  static search::Snapshot snapshot;
  plan::Workspace& work = snapshot.work();
  snapshot.assign({});
  snapshot.assign(list);
  for (const test::Message& query : queries) {
    const Arena::Scope scope(work.nodes);
    wire::Request request = query.request();
    const plan::Node& plan =
        plan::Binder(catalog, work, {}).bind(wire::read_query(request, work.nodes), {});
    Array<double> ids;
    attempt([&] { search::count(snapshot, plan); });
    attempt([&] { search::find_ids(snapshot, plan, Order::newest, {}, 10, ids); });
    if (++variety % 4 != 0) continue;
    attempt([&] { search::find_ids(snapshot, plan, Order::oldest, {30, 900}, SIZE_MAX, ids); });
    attempt([&] { search::count_groups(snapshot, plan, tag); });
    attempt([&] { search::count_labels(snapshot, plan); });
    attempt([&] { read_pages(snapshot, plan, variety / 4); });
  }
  attempt([&] {
    const Arena::Scope scope(work.nodes);
    wire::Reply reply;
    search::scan_keys(snapshot, {{}, variety % 2 == 0, {}, 40},
                      [&](std::string_view key, Id /*id*/) { reply.put_key(key, "key"); });
    Buffer key;
    segment::put_key_part(key, kWords[0]);
    segment::put_key_part(key, 44.0);
    search::id_of_key(snapshot, text_of(key.view()));
  });
}

} // namespace rockchuck::fuzz
