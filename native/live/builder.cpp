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

uint32_t mask_of(bool condition) {
  return -static_cast<uint32_t>(condition);
}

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
  text_fields_.clear();
  while (!record.done()) {
    const Item item = segment::read_item(record);
    if (item.tag == segment::Tag::key) add_key(item, doc);
    if (!item.is_value() || (item.is_list() && item.payload.empty())) continue;
    FieldProgress& progress = progress_of(item.field, doc);
    if (item.is_text()) {
      add_text(item, doc, progress);
    } else if (item.is_number()) {
      add_to_column(item.field, doc, codec::ordered_bits(item.number()), progress);
    } else {
      add_keywords(item, doc, progress);
    }
  }
  for (const FieldId field : text_fields_) columns_.add_first(field, doc, fields_[field].values);
}

// The first call for a document also records that it has the field.
Builder::FieldProgress& Builder::progress_of(FieldId field, Doc doc) {
  if (field >= fields_.size()) fields_.resize(field + size_t{1});
  FieldProgress& progress = fields_[field];
  if (progress.doc == doc) return progress;
  if (progress.presence == nullptr)
    progress.presence = &term_of(make_term(term_, Space::present, field));
  add_doc(*progress.presence, doc);
  return progress = {doc, 0, 0, progress.presence};
}

void Builder::add_to_column(FieldId field, Doc doc, uint64_t value, FieldProgress& progress) {
  if (++progress.values == 1) return columns_.add_first(field, doc, value);
  columns_.add_more(field, doc, value, progress.values == 2);
}

void Builder::keep_record(Bytes record) {
  const RecordPlace place{heap_.allocate(record.size()), static_cast<uint32_t>(record.size())};
  std::ranges::copy(record, &heap_.at<uint8_t>(place.offset));
  heap_.append(header().records, object_bytes(place));
}

void Builder::add_text(const Item& item, Doc doc, FieldProgress& progress) {
  item.for_each_string([&](std::string_view text) {
    const text::Tokens tokens = analyzer_.analyze(text);
    if (sorter_ != nullptr) {
      sorter_->add(tokens, item.field, doc, progress.next_position);
    } else {
      add_tokens(tokens, item.field, doc, progress.next_position);
    }
    const auto count = static_cast<uint32_t>(tokens.size());
    if (progress.values == 0 && count > 0) text_fields_.push_back(item.field);
    progress.values += count;
    // A position is left out, so that no phrase runs from one value into the next.
    progress.next_position += count + 1;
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

void Builder::add_keywords(const Item& item, Doc doc, FieldProgress& progress) {
  item.for_each_string([&](std::string_view value) {
    Term& term = term_of(make_term(term_, Space::keyword, item.field, value));
    if (last_doc_of(term.tally) == doc) return;
    add_doc(term, doc);
    add_to_column(item.field, doc, heap_.handle_of(term), progress);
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
  const std::span<const Doc> docs(&heap_.at<Doc>(term.docs), count_of(term.tally));
  if (docs.size() >= kMaxArrayDocs) return turn_into_bitmap(term, docs);
  term.docs_room += 2;
  const Offset larger = heap_.allocate(sizeof(Doc) << term.docs_room);
  std::ranges::copy(docs, &heap_.at<Doc>(larger));
  release(term.docs, larger);
}

void Builder::turn_into_bitmap(Term& term, std::span<const Doc> docs) {
  constexpr size_t kStripeWords = kStripeDocs / 64;
  term.docs_room = 16; // more than a segment can hold
  const Offset offset = heap_.allocate_zeros(sizeof(Bitmap));
  auto& bitmap = heap_.at<Bitmap>(offset);
  simd::kernels.set_bits(docs.data(), docs.size(), bitmap.bits.data(), 0);
  const uint8_t* lists = &heap_.at<uint8_t>(term.lists.offset);
  const uint8_t* at = lists;
  for (size_t stripe = 0; stripe <= docs.back() / kStripeDocs; ++stripe) {
    bitmap.stripes[stripe] = static_cast<uint32_t>(at - lists);
    const size_t own = simd::kernels.popcount(&bitmap.bits[stripe * kStripeWords], kStripeWords);
    at = simd::kernels.skip_lists(at, lists + term.lists.size, own);
  }
  release(term.docs, offset | kFlag);
}

// The processor cannot predict whether a term is already in this document, nor whether it has a
// bitmap. So this and `add_position` branch on neither: they work out both cases, and choose with a
// mask. Adding the last document again changes nothing.
inline void Builder::add_doc(Term& term, Doc doc) {
  const Doc last = last_doc_of(term.tally);
  const uint32_t count = count_of(term.tally) + (last != doc ? 1 : 0);
  const bool is_full = (count - 1) >> term.docs_room != 0;
  if (is_full) [[unlikely]]
    make_room_for_doc(term);

  const uint32_t is_bitmap = mask_of((term.docs & kFlag) != 0);
  const Offset docs = term.docs & ~kFlag;
  const bool enters_stripe = ((last ^ doc) & is_bitmap) >= kStripeDocs;
  if (enters_stripe) [[unlikely]]
    heap_.at<Bitmap>(docs).stripes[doc / kStripeDocs] = term.lists.size;

  // For an array the old word is not needed, and is loaded from offset 0, which is in the cache.
  const Offset old_word = choose(is_bitmap, docs + doc / 32 * sizeof(AnyWord), 0);
  const uint32_t with_bit =
      *reinterpret_cast<AnyWord*>(&heap_.at<uint8_t>(old_word)) | 1U << doc % 32;
  AnyWord* words = reinterpret_cast<AnyWord*>(&heap_.at<uint8_t>(docs));
  AnyWord* word = &words[choose(is_bitmap, doc / 32, count - 1)];
  __atomic_store_n(word, choose(is_bitmap, with_bit, doc), __ATOMIC_RELAXED);
  release(term.tally, tally_of(count, doc));
}

inline void Builder::add_position(Term& term, Doc doc, uint32_t position) {
  const uint32_t is_repeat = mask_of(last_doc_of(term.tally) == doc);
  const uint32_t gap = position - choose(is_repeat, term.last_position + 1, 0);
  term.last_position = position;
  add_doc(term, doc);
  const uint32_t size = term.lists.size;
  uint8_t* out = heap_.room(term.lists, gap < kFiveByteGap ? 2 : kMaxGapBytes);
  // A repeat continues the document's list, whose last byte must lose its end mark.
  const Offset last_byte = choose(is_repeat, term.lists.offset + size - 1, offsetof(Header, spare));
  heap_.at<uint8_t>(last_byte) &= ~kListEnd;
  release(term.lists.size, size + put_last_gap(out, gap));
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
