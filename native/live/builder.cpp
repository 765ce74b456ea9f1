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

// An entry of an array of documents, or half a word of a bitmap.
using AnyWord [[gnu::may_alias]] = uint32_t;

uint32_t choose(uint32_t mask, uint32_t if_set, uint32_t if_clear) {
  return if_clear ^ ((if_set ^ if_clear) & mask);
}

} // namespace

void Builder::format(const codec::FileIdentity& identity) {
  heap_.format(identity);
  terms_.resize(kFirstSlots);
  if (sorter_ != nullptr) sorter_->start(heap_.seed());
}

void Builder::apply_part(ByteReader ops) {
  Header& head = header();
  while (!ops.done()) {
    const Bytes before = ops.rest();
    const log::Op op = log::read_op(ops);
    if (op.kind == log::OpKind::document) {
      add_document({op.value, ops.file()});
    } else if (op.changes_catalog()) {
      heap_.append(head.catalog_ops, ops.taken_since(before));
      head.extent.catalog_bytes = head.catalog_ops.size;
    } else {
      add_changes(op, ops.file());
    }
  }
}

void Builder::end_commit() {
  terms_.order_new_terms();
  heap_.append(header().commits, object_bytes(header().extent));
}

void Builder::add_document(ByteReader record) {
  const Doc doc = header().extent.docs++;
  if (doc >= kMaxDocs) fail_corrupt(record.file(), "it holds too many documents");
  keep_record(store_text_ ? record.rest() : segment::without_text(record, kept_));
  while (!record.done()) {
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
      add_doc(presence_of(item.field), doc);
    }
  }
}

Term& Builder::presence_of(FieldId field) {
  if (field >= presences_.size()) presences_.resize(field + size_t{1});
  Term*& term = presences_[field];
  if (term == nullptr) term = &term_of(make_term(term_, Space::present, field));
  return *term;
}

void Builder::keep_record(Bytes record) {
  const RecordPlace place{heap_.allocate(record.size()), static_cast<uint32_t>(record.size())};
  std::ranges::copy(record, &heap_.at<uint8_t>(place.offset));
  heap_.append(header().records, object_bytes(place));
}

void Builder::add_text(const Item& item, Doc doc) {
  uint32_t position = 0;
  item.for_each_string([&](std::string_view text) {
    const text::Tokens tokens = analyzer_.analyze(text);
    if (sorter_ != nullptr) {
      sorter_->add(tokens, item.field, doc, position);
    } else {
      add_tokens(tokens, item.field, doc, position);
    }
    // One more, so that no phrase runs from one value into the next.
    position += static_cast<uint32_t>(tokens.size()) + 1;
  });
}

void Builder::add_tokens(const text::Tokens& tokens, FieldId field, Doc doc, uint32_t position) {
  const uint64_t seed = heap_.seed();
  for (size_t first = 0; first < tokens.size(); first += probes_.size()) {
    const std::span<Probe> batch(probes_.data(), std::min(probes_.size(), tokens.size() - first));
    for (size_t i = 0; i < batch.size(); ++i) {
      terms_.prefetch_slot(batch[i] = {seed, tokens[first + i], field});
    }
    for (const Probe& probe : batch) terms_.prefetch_term(probe);
    for (const Probe& probe : batch) add_position(terms_.find_or_add(probe), doc, position++);
  }
}

void Builder::add_keywords(const Item& item, Doc doc) {
  bool is_first = true;
  item.for_each_string([&](std::string_view value) {
    Term& term = term_of(make_term(term_, Space::keyword, item.field, value));
    add_doc(term, doc);
    if (std::exchange(is_first, false)) set_column(item.field, doc, heap_.handle_of(term));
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

void Builder::make_room_for_doc(Term& term) {
  const uint32_t count = term.tally >> 16;
  const std::span<const Doc> docs(&heap_.at<Doc>(term.docs), count);
  if (count < kMaxArrayDocs) {
    term.docs_room += 2;
    const Offset larger = heap_.allocate(sizeof(Doc) << term.docs_room);
    std::ranges::copy(docs, &heap_.at<Doc>(larger));
    return release(term.docs, larger);
  }
  term.docs_room = 16;
  const Offset offset = heap_.allocate_zeros(sizeof(Bitmap));
  auto& bitmap = heap_.at<Bitmap>(offset);
  simd::kernels.set_bits(docs.data(), count, bitmap.bits.data(), 0);
  const uint8_t* lists = &heap_.at<uint8_t>(term.lists.offset);
  const uint8_t* at = lists;
  for (size_t stripe = 0; stripe <= docs.back() / kStripeDocs; ++stripe) {
    bitmap.stripes[stripe] = static_cast<uint32_t>(at - lists);
    const size_t own =
        simd::kernels.popcount(&bitmap.bits[stripe * kStripeDocs / 64], kStripeDocs / 64);
    at = simd::kernels.skip_lists(at, lists + term.lists.size, own);
  }
  release(term.docs, offset | kFlag);
}

// Whether a term is already in this document, and whether it has a bitmap, are coin tosses to the
// processor. So these two are written without branching on either.
inline void Builder::add_doc(Term& term, Doc doc) {
  const Doc last = term.tally & 0xffff;
  const uint32_t count = (term.tally >> 16) + (last != doc ? 1 : 0);
  if ((count - 1) >> term.docs_room != 0) [[unlikely]]
    make_room_for_doc(term);
  const uint32_t is_bitmap = -(term.docs & kFlag);
  const Offset docs = term.docs & ~kFlag;
  if (((last ^ doc) & is_bitmap) >= kStripeDocs) [[unlikely]] {
    heap_.at<Bitmap>(docs).stripes[doc / kStripeDocs] = term.lists.size;
  }
  AnyWord* words = reinterpret_cast<AnyWord*>(&heap_.at<uint8_t>(docs));
  // For an array this reads what is at hand, as a store can wait for a cache miss but a load
  // cannot.
  const uint32_t bits =
      *reinterpret_cast<AnyWord*>(&heap_.at<uint8_t>((docs + doc / 32 * 4) & is_bitmap));
  __atomic_store_n(&words[choose(is_bitmap, doc / 32, count - 1)],
                   choose(is_bitmap, bits | 1U << doc % 32, doc), __ATOMIC_RELAXED);
  release(term.tally, count << 16 | doc);
}

inline void Builder::add_position(Term& term, Doc doc, uint32_t position) {
  const uint32_t again = -static_cast<uint32_t>((term.tally & 0xffff) == doc);
  const uint32_t gap = position - ((term.last_position + 1) & again);
  term.last_position = position;
  add_doc(term, doc);
  const uint32_t before = term.lists.size;
  uint8_t* out = heap_.room(term.lists, gap < kFiveByteGap ? 2 : kMaxGapBytes);
  // This takes the end mark off the position before, or else changes a byte that means nothing.
  heap_.at<uint8_t>(choose(again, term.lists.offset + before - 1, offsetof(Header, spare))) &=
      ~kListEnd;
  release(term.lists.size, before + put_last_gap(out, gap));
}

void Builder::set_column(FieldId field, Doc doc, uint64_t value) {
  using codec::ColumnHeader;
  using codec::kColumnRows;
  GrowingArray& columns = header().columns;
  while (columns.size / sizeof(Offset) <= field) heap_.append(columns, object_bytes(Offset{0}));
  Offset& headers = heap_.items<Offset>(columns)[field];
  if (headers == 0)
    release(headers, heap_.allocate_zeros(kMaxDocs / kColumnRows * sizeof(ColumnHeader)));
  ColumnHeader& block = (&heap_.at<ColumnHeader>(headers))[doc / kColumnRows];
  if (block.layout.width == 0) {
    const codec::ColumnLayout layout{heap_.allocate_zeros(kColumnRows * sizeof value) / 8,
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
    release(head.change_buckets, heap_.allocate_zeros(kChangeBuckets * sizeof(uint32_t)));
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
