#include "sealed/segment_writer.h"

#include "sealed/sealed_segment.h"

namespace rockchuck::sealed {
namespace {

template <class Visit> void for_each_survivor(std::span<const MergeInput> inputs, Visit visit) {
  for (const MergeInput& input : inputs) {
    for (Doc doc = 0; doc < input.segment().docs(); ++doc) {
      if (input.survives(doc)) visit(input.segment(), doc);
    }
  }
}

bool all_survive(const MergeInput& input, const RecordGroup& group) {
  const Doc first = input.target_of(group.begin);
  const Doc last = input.target_of(group.end - 1);
  return first != MergeInput::kDropped && last != MergeInput::kDropped &&
         last - first == group.end - 1 - group.begin;
}

// A group that has lost a document is compressed afresh, because its table of symbols may hold
// pieces of the deleted text.
void write_records(std::span<const MergeInput> inputs, codec::Sink& sink, Buffer& contents) {
  StoredRecordsWriter writer(sink);
  Buffer room;
  for (const MergeInput& input : inputs) {
    const auto* sealed = dynamic_cast<const SealedSegment*>(&input.segment());
    for (Doc doc = 0, end = 0; doc < input.segment().docs(); doc = end) {
      end = input.segment().docs();
      if (sealed != nullptr) {
        const RecordGroup& group = sealed->records().group_of(doc);
        end = group.end;
        if (all_survive(input, group) && writer.copy(sealed->records(), group)) continue;
      }
      for (; doc < end; ++doc) {
        if (input.survives(doc)) {
          const Bytes record = input.segment().record(doc, room);
          writer.add(record, record.data() != room.data());
        }
      }
    }
  }
  writer.finish(contents);
}

} // namespace

Written write_segment(labels::LabelCache& cache, size_t begin, size_t end,
                      const segment::Catalog& catalog, codec::Sink& sink, const BulkParts& bulk) {
  const segment::SegmentList& list = cache.segments();
  std::vector<MergeInput> inputs;
  Doc docs = 0;
  for (size_t i = begin; i < end; ++i) docs += inputs.emplace_back(cache, i, docs).survivors();

  Buffer contents;
  Buffer section;
  const auto end_section = [&](Section tag) {
    codec::put_section(contents, tag, std::exchange(section, {}));
  };
  codec::IdMapWriter ids;
  for_each_survivor(inputs, [&](const auto& segment, Doc doc) {
    ids.add(bulk.ids.empty() ? segment.ids().id_of(doc) : bulk.ids[doc]);
  });
  ids.finish(sink, section);
  end_section(Section::ids);
  write_records(inputs, sink, section);
  end_section(Section::records);
  ColumnsWriter columns(inputs, catalog, docs, sink);
  write_terms(inputs, bulk.tokens, columns, sink, section);
  end_section(Section::terms);
  const Doc patches = write_labels(cache, inputs, docs, sink, section);
  end_section(Section::labels);
  codec::put_section(contents, Section::columns, columns.finish());

  // A newer live segment may gain more changes, so readers go through all of its changes again.
  const segment::Segment& newest = list[list.size() - 1];
  const bool may_grow = end < list.size() && newest.is_live();
  const segment::Placement& last = list[end - 1].placement();
  const Id first_id = bulk.ids.empty() ? list[begin].placement().first_id : bulk.ids.front();
  const Id end_id = bulk.ids.empty() ? last.end_id : bulk.ids.back() + 1;
  return {{first_id, end_id, last.sequence, newest.placement().sequence - (may_grow ? 1 : 0)},
          sink.finish(contents.view()),
          docs == 0 && patches == 0};
}

} // namespace rockchuck::sealed
