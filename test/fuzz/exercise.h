// Reads segments in every way that the index does. They may hold nonsense, so any answer will do,
// and so will CORRUPT; each way is tried even if another has been refused.
#pragma once

#include "../native/message.h"
#include "fuzz.h"
#include "sample.h"
#include "search/keys.h"
#include "search/page.h"
#include "wire/query_decoder.h"

namespace rockchuck::fuzz {

inline std::vector<test::Message> sample_queries() {
  using test::label;
  using test::message;
  using test::word;
  using wire::Node;
  const auto in = [](const char* field, const test::Message& query) {
    return message(Node::field, field, wire::UnknownField::nothing, query);
  };
  const auto prefix = [](const char* text) { return message(Node::word, wire::prefix, text); };
  return {message(Node::all),
          word("ash"),
          word("the ash elm"),
          word("the ash the ash elm oak the the oak"),
          prefix("a"),
          prefix("ash b"),
          label("seen"),
          message(Node::conjunction, 3, word("the"), word("elm"),
                  message(Node::negation, label("new"))),
          message(Node::disjunction, 3, word("oak"), word("森"), in("tag", word("elm"))),
          message(Node::conjunction, 2, word("birch"), in("size", message(Node::range, 0, 2, 9))),
          in("date", message(Node::range, 0, 10, 30)),
          in("title", message(Node::present)),
          message(Node::key, 1, true, "ash", false, false),
          message(Node::key, 0, true, 1, true, "b", false)};
}

template <class Work> void attempt(Work work) {
  is_accepted({Code::corrupt}, work);
}

inline void read_document(const search::State& state, search::Place place) {
  const segment::Segment& segment = state.segments[place.segment];
  state.segments.labels_of(place);
  state.segments.locate(segment.ids().id_of(place.doc));
  wire::Reply reply;
  for (ByteReader items(segment.record(place.doc, state.work.record), "record"); !items.done();) {
    const segment::Item item = segment::read_item(items);
    if (item.tag == segment::Tag::key) {
      reply.put_key(text_of(item.payload), "record");
    } else if (!item.is_number()) {
      item.for_each_string([&](std::string_view text) { reply.put_string(text); });
    }
  }
}

inline void read_pages(const search::State& state, const plan::Node& plan, size_t variety) {
  search::PageRequest request{3, variety % 2 == 0 ? Order::newest : Order::oldest, {}, {}, {}};
  if (variety % 3 != 0) request.order_by = variety % 3 == 1 ? size : date;
  if (variety % 5 < 2) request.collapse = tag;
  for (int pages = 0; pages < 2; ++pages) {
    for (const search::Hit& hit : search::find_page(state, plan, request).hits) {
      read_document(state, hit.place);
      request.after = hit.rank;
    }
  }
}

// `variety` chooses among the costlier ways.
inline void exercise(labels::SegmentList& list, const segment::Catalog& catalog, size_t variety) {
  static const std::vector<test::Message> queries = sample_queries();
  static plan::Workspace work(true);
  const search::State state{list, work};
  for (const test::Message& query : queries) {
    const Arena::Scope scope(work.nodes);
    wire::Request request = query.request();
    const plan::Node& plan =
        wire::QueryDecoder(catalog, catalog.text_fields(), work, {}).decode(request);
    Array<double> ids;
    attempt([&] { search::count(state, plan); });
    attempt([&] { search::find_ids(state, plan, {}, 10, ids); });
    if (++variety % 4 != 0) continue;
    attempt([&] { search::find_ids(state, plan, {Order::oldest, 30, 900}, SIZE_MAX, ids); });
    attempt([&] { search::count_distinct(state, plan, tag); });
    attempt([&] { search::count_labels(state, plan); });
    attempt([&] { read_pages(state, plan, variety / 4); });
  }
  attempt([&] {
    const Arena::Scope scope(work.nodes);
    wire::Reply reply;
    search::scan_keys(state, {{}, variety % 2 == 0, {}, 40},
                      [&](std::string_view key, Id /*id*/) { reply.put_key(key, "key"); });
    Buffer key;
    segment::put_key_part(key, kWords[0]);
    segment::put_key_part(key, 44.0);
    search::id_of_key(state, text_of(key.view()));
  });
}

} // namespace rockchuck::fuzz
