// Well-formed commits with every feature, and segments made of them.
#pragma once

#include "../native/random.h"
#include "../native/sealed_file.h"
#include "live/builder.h"
#include "live/live_segment.h"
#include "sealed/sealed_segment.h"
#include "sealed/segment_writer.h"
#include "segment/key.h"
#include "segment/terms.h"

namespace rockchuck::fuzz {

enum SampleField : FieldId { body, title, tag, size, date };

inline constexpr std::array<std::string_view, 8> kWords = {"the", "ash",    "ashen", "birch",
                                                           "elm", "éclair", "森",    "oak"};
inline constexpr std::array<std::string_view, 3> kLabels = {"new", "seen", segment::kDeleted};

inline const segment::Catalog& sample_catalog() {
  using Kind = segment::FieldKind;
  static const segment::Catalog catalog = [] {
    segment::Catalog made;
    for (const auto& [name, kind] : {std::pair("body", Kind::text),
                                     {"title", Kind::text},
                                     {"tag", Kind::keyword},
                                     {"size", Kind::number},
                                     {"date", Kind::date}}) {
      made.define(name, kind);
    }
    return made;
  }();
  return catalog;
}

struct Sample {
  Doc docs;
  Doc one_in = 1;        // of this many documents has anything in it
  size_t words = 8;      // at most, in a body
  bool is_plain = false; // only bodies

  // It also labels and deletes documents, its own and older ones.
  Buffer commit(Id first_id) const {
    test::Random random(first_id + docs);
    Buffer ops;
    for (Doc doc = 0; doc < docs; ++doc) {
      const Buffer items = doc % one_in == 0 ? record(first_id + doc, random) : Buffer();
      log::put_op(ops, {log::OpKind::document, {}, items.view()});
    }
    for (const std::string_view label : kLabels) {
      for (const log::OpKind kind : {log::OpKind::attach, log::OpKind::detach}) {
        const bool deletes = label == segment::kDeleted;
        if (deletes && kind == log::OpKind::detach) continue;
        std::vector<Id> ids;
        for (Id id = 1; id < first_id + docs; id += 1 + random.below(deletes ? 40 : 4 * one_in))
          ids.push_back(id);
        Buffer value;
        log::put_ids(value, std::span(ids).subspan(1));
        log::put_op(ops, {kind, label, value.view()});
      }
    }
    return ops;
  }

private:
  Buffer record(Id id, test::Random& random) const {
    using segment::Tag;
    Buffer items;
    Buffer part;
    const auto put = [&](FieldId field, Tag kind) {
      segment::put_item_head(items, field, kind);
      put_string(items, text_of(part.view()));
      part.clear();
    };
    if (!is_plain) {
      segment::put_key_part(part, kWords[id % 2]);
      segment::put_key_part(part, static_cast<double>(id));
      put(0, Tag::key);
      for (const auto& [field, kind] : {std::pair(title, Tag::texts), {tag, Tag::keywords}}) {
        for (uint64_t count = random.below(3); count > 0; --count)
          put_string(part, random.among(kWords));
        put(field, kind);
      }
      for (const auto& [field, kind] : {std::pair(size, Tag::number), {date, Tag::date}}) {
        const uint64_t count = random.one_in(5) ? random.below(4) : 1;
        if (count != 1)
          segment::put_marker(items, segment::Marker::list, sample_catalog().fields()[field].name);
        for (uint64_t i = 0; i < count; ++i) {
          segment::put_item_head(items, field, kind);
          items.append(
              object_bytes(static_cast<double>(random.below(50)) / (field == size ? 3 : 1)));
        }
        if (count != 1) segment::put_marker(items, segment::Marker::end, {});
      }
    }
    part.append(bytes_of("the ash"));
    for (uint64_t count = random.below(words); count > 0; --count) {
      part.push_back(' ');
      part.append(bytes_of(random.among(kWords)));
    }
    put(body, Tag::text);
    return items;
  }
};

// A live segment in private memory.
class Replay {
public:
  explicit Replay(bool store_text = true)
      : builder_(memory_->bytes(), nullptr, {store_text, true}) {
    builder_.format({codec::FileKind::live, 1, 1});
  }

  void apply(Bytes ops) { builder_.apply({ops, "log"}); }
  std::shared_ptr<live::LiveSegment> segment(Id first_id, uint64_t sequence) const {
    auto segment = std::make_shared<live::LiveSegment>(memory_, "live", first_id, sequence);
    segment->advance(builder_.commits());
    return segment;
  }

private:
  std::shared_ptr<const os::Mapping> memory_ = std::make_shared<os::Mapping>(size_t{256} << 20);
  live::Builder builder_;
};

inline std::shared_ptr<live::LiveSegment> live_sample(const Sample& sample, Id first_id,
                                                      uint64_t sequence, bool store_text = true) {
  Replay replay(store_text);
  replay.apply(sample.commit(first_id).view());
  return replay.segment(first_id, sequence);
}

// `file` must outlive it.
inline std::shared_ptr<sealed::SealedSegment> open_sealed(const test::SealedFile& file,
                                                          const segment::Placement& placement) {
  return std::make_shared<sealed::SealedSegment>(os::Mapping(), file.bytes(),
                                                 test::SealedFile::kIdentity, "sealed", placement);
}

inline test::SealedFile merge(const segment::SegmentList& list, size_t begin, size_t end,
                              const segment::Catalog& catalog) {
  labels::LabelCache cache(list);
  return test::SealedFile(
      [&](codec::Sink& sink) { sealed::write_segment(cache, begin, end, catalog, sink); });
}

} // namespace rockchuck::fuzz
