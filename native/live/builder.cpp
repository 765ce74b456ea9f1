#include "live/builder.h"

#include "base/position_list.h"
#include "segment/key.h"
#include "segment/terms.h"

namespace rockchuck::live {

using segment::Item;
using segment::make_term;
using segment::Space;
using simd::kStripeDocs;

namespace {

constexpr uint32_t kFirstArrayDocs = 8;

bool ends_with(const Term& term, Doc doc) {
  return term.tally > 0xffff && (term.tally & 0xffff) == doc;
}

void set_bit(Bitmap& bitmap, Doc doc) {
  release(bitmap.bits[doc / 64], bitmap.bits[doc / 64] | uint64_t{1} << doc % 64);
}

} // namespace

void Builder::format(const codec::FileIdentity& identity, uint32_t terms) {
  heap_.format(identity);
  terms_.resize(std::bit_ceil(2 * terms));
}

void Builder::apply(ByteReader ops) {
  Header& head = header();
  while (!ops.done()) {
    const Bytes before = ops.rest();
    const log::Op op = log::read_op(ops);
    if (op.kind == log::OpKind::document) {
      add_document({op.value, ops.file()});
    } else if (op.is_note()) {
      heap_.append(head.notes, before.first(before.size() - ops.rest().size()));
      head.extent.note_bytes = head.notes.size;
    } else {
      add_changes(op, ops.file());
    }
  }
  terms_.order_new_terms();
  heap_.append(head.commits, object_bytes(head.extent));
}

void Builder::add_document(ByteReader record) {
  const Doc doc = header().extent.docs++;
  if (doc >= kMaxDocs) fail_corrupt(record.file(), "it holds too many documents");
  const Bytes whole = record.rest();
  kept_.clear();
  while (!record.done()) {
    const Bytes before = record.rest();
    const Item item = segment::read_item(record);
    if (item.is_text()) {
      add_text(item, doc);
    } else if (item.is_number()) {
      set_column(item.field, doc, codec::ordered_bits(item.number()));
    } else if (item.tag == segment::Tag::key) {
      add_key(item, doc);
    } else {
      add_keywords(item, doc);
    }
    if (item.tag != segment::Tag::key && !(item.is_list() && item.payload.empty())) {
      add_doc(term_of(make_term(term_, Space::present, item.field)), doc);
    }
    if (!store_text_ && !item.is_text()) {
      kept_.append(before.first(before.size() - record.rest().size()));
    }
  }
  keep_record(store_text_ ? whole : kept_.view());
}

void Builder::keep_record(Bytes record) {
  const RecordPlace place{heap_.allocate(record.size()), static_cast<uint32_t>(record.size())};
  std::ranges::copy(record, &heap_.at<uint8_t>(place.offset));
  heap_.append(header().records, object_bytes(place));
}

void Builder::add_text(const Item& item, Doc doc) {
  const uint64_t seed = heap_.seed();
  uint32_t position = 0;
  item.for_each_string([&](std::string_view text) {
    const text::Tokens tokens = analyzer_.analyze(text);
    // Hashing a batch first lets the table's cache misses overlap.
    std::array<Probe, 32> probes;
    for (size_t first = 0; first < tokens.size(); first += probes.size()) {
      const size_t count = std::min(probes.size(), tokens.size() - first);
      for (size_t i = 0; i < count; ++i) {
        terms_.prefetch(probes[i] = {seed, tokens[first + i], item.field});
      }
      for (size_t i = 0; i < count; ++i)
        add_position(terms_.find_or_add(probes[i]), doc, position++);
    }
    ++position; // so that no phrase runs from one value into the next
  });
}

void Builder::add_keywords(const Item& item, Doc doc) {
  bool is_first = true;
  item.for_each_string([&](std::string_view value) {
    Term& term = term_of(make_term(term_, Space::keyword, item.field, value));
    add_doc(term, doc);
    if (std::exchange(is_first, false)) set_column(item.field, doc, heap_.offset_of(term));
  });
}

void Builder::add_key(const Item& item, Doc doc) {
  const std::string_view key = text_of(item.payload);
  add_doc(term_of(make_term(term_, Space::key, key)), doc);
  segment::KeyReader parts(key, item.file);
  for (size_t size = 0; parts.next(); size = key.size() - parts.bytes_left()) {
    add_doc(term_of(make_term(term_, Space::branch, key.substr(0, size))), doc);
  }
}

// An array is full at 1, 8, 32, 128 and kMaxArrayDocs documents.
void Builder::make_room_for_doc(Term& term) {
  const uint32_t count = term.tally >> 16;
  const Doc only = term.tally & 0xffff;
  const std::span<const Doc> docs(count == 1 ? &only : &heap_.at<Doc>(term.docs), count);
  if (count < kMaxArrayDocs) {
    const Offset larger = heap_.allocate(std::max(kFirstArrayDocs, 4 * count) * sizeof(Doc));
    std::ranges::copy(docs, &heap_.at<Doc>(larger));
    return release(term.docs, larger);
  }
  const Offset offset = heap_.allocate(sizeof(Bitmap));
  auto& bitmap = heap_.at<Bitmap>(offset);
  simd::kernels.set_bits(docs.data(), count, bitmap.bits.data(), 0);
  const uint8_t* lists = &heap_.at<uint8_t>(term.lists.offset);
  const uint8_t* at = lists;
  for (size_t stripe = 0; stripe <= only / kStripeDocs; ++stripe) {
    bitmap.stripes[stripe] = static_cast<uint32_t>(at - lists);
    const size_t own =
        simd::kernels.popcount(&bitmap.bits[stripe * kStripeDocs / 64], kStripeDocs / 64);
    at = simd::kernels.skip_lists(at, lists + term.lists.size, own);
  }
  release(term.docs, offset | kFlag);
}

inline void Builder::add_doc(Term& term, Doc doc) {
  if (ends_with(term, doc)) return;
  const uint32_t count = term.tally >> 16;
  constexpr uint32_t kFullAt = 1 | 8 | 32 | 128 | kMaxArrayDocs;
  if ((count & (count - 1)) == 0 && (count & kFullAt) != 0) make_room_for_doc(term);
  if ((term.docs & kFlag) != 0) {
    auto& bitmap = heap_.at<Bitmap>(term.docs - kFlag);
    if ((term.tally & 0xffff) / kStripeDocs != doc / kStripeDocs) {
      bitmap.stripes[doc / kStripeDocs] = term.lists.size;
    }
    set_bit(bitmap, doc);
  } else if (count > 0) {
    (&heap_.at<Doc>(term.docs))[count] = doc;
  }
  release(term.tally, (count + 1) << 16 | doc);
}

inline void Builder::add_position(Term& term, Doc doc, uint32_t position) {
  const bool again = ends_with(term, doc);
  const uint32_t gap = again ? position - term.last_position - 1 : position;
  term.last_position = position;
  add_doc(term, doc);
  uint8_t* out = heap_.room(term.lists, gap < kTwoByteGap ? 1 : kMaxGapBytes);
  if (again) out[-1] &= ~kListEnd;
  const size_t size = put_gap(out, gap);
  out[size - 1] |= kListEnd;
  release(term.lists.size, term.lists.size + static_cast<uint32_t>(size));
}

void Builder::set_column(FieldId field, Doc doc, uint64_t value) {
  using codec::ColumnHeader;
  using codec::kColumnRows;
  Run& columns = header().columns;
  while (columns.size / sizeof(Offset) <= field) heap_.append(columns, object_bytes(Offset{0}));
  Offset& headers = heap_.items<Offset>(columns)[field];
  if (headers == 0) release(headers, heap_.allocate(kMaxDocs / kColumnRows * sizeof(ColumnHeader)));
  ColumnHeader& block = (&heap_.at<ColumnHeader>(headers))[doc / kColumnRows];
  if (block.layout.width == 0) {
    const codec::ColumnLayout layout{heap_.allocate(kColumnRows * sizeof value) / 8,
                                     codec::kRawWidth, 0, 0, 0};
    release(*reinterpret_cast<uint64_t*>(&block.layout), std::bit_cast<uint64_t>(layout));
  }
  (&heap_.at<uint64_t>(block.layout.word * 8))[doc % kColumnRows] = value;
  release(block.least, block.greatest == 0 ? value : std::min(block.least, value));
  release(block.greatest, std::max(block.greatest, value));
}

void Builder::add_changes(const log::Op& op, std::string_view file) {
  Header& head = header();
  if (head.change_buckets == 0) {
    release(head.change_buckets, heap_.allocate(kChangeBuckets * sizeof(uint32_t)));
  }
  Term& term = term_of(make_term(term_, Space::label, op.name));
  const Offset label = heap_.offset_of(term) | (op.kind == log::OpKind::attach ? kFlag : 0);
  const uint32_t before = head.extent.changes;
  log::for_each_id({op.value, file}, [&](Id id) {
    uint32_t& bucket = (&heap_.at<uint32_t>(head.change_buckets))[id % kChangeBuckets];
    heap_.append(head.changes, object_bytes(Change{id, label, bucket}));
    heap_.append(term.lists, object_bytes(head.extent.changes));
    release(bucket, ++head.extent.changes);
  });
  if (op.name == segment::kDeleted) head.extent.deletions += head.extent.changes - before;
}

} // namespace rockchuck::live
