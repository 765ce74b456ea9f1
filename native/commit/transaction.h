// Gathers writes into one commit. It resolves keys and queries into ids, and leaves out whatever
// would change nothing. It keeps its memory from commit to commit.
//
// A write that is refused leaves no trace. Lookups by id, key and name see the writes so far;
// queries see the index as the transaction found it.
#pragma once

#include "commit/bulk_loader.h"
#include "commit/pending_keys.h"
#include "commit/pending_labels.h"
#include "commit/record_encoder.h"
#include "commit/session.h"

namespace rockchuck::commit {

class Transaction {
public:
  // The session must last until `clear`.
  void begin(Writer::Session& session);
  // Stages the commit or, if it is large, commits it. Does nothing if nothing changed.
  // Returns the version that includes it.
  uint64_t finish();
  // Needed after `finish` too.
  void clear();

  // The state as the transaction found it.
  storage::View& view() const { return session_->view(); }

  // Runs writes as one. If they fail after some have taken effect, the transaction cannot commit.
  template <class Writes> void attempt(Writes writes) {
    if (failure_) std::rethrow_exception(failure_);
    const uint64_t before = effects_;
    try {
      writes();
    } catch (...) {
      if (effects_ != before) failure_ = std::current_exception();
      throw;
    }
  }

  Id add(const Entry& entry, bool if_absent);
  // Returns the document's id, which is a new one if its fields changed.
  Id update(Id id, std::span<const Value> fields, std::span<const std::string_view> attach,
            std::span<const std::string_view> detach);
  bool remove(Id id);
  uint64_t remove_where(const plan::Query& query);
  void set_label(Id id, std::string_view label, bool attached);
  // Returns how many documents changed. A label on both sides is attached.
  uint64_t relabel(const plan::Query& query, std::span<const std::string_view> attach,
                   std::span<const std::string_view> detach);
  // Only as the transaction's first write.
  void define_keywords(std::span<const std::string> names);
  void set_meta(std::string_view name, std::string_view text);

  bool is_alive(Id id);
  // 0 if no document has it.
  Id id_of_key(std::string_view key);
  // These two are for a document that is alive. The record is valid until the next call.
  std::vector<std::string> labels_of(Id id);
  ByteReader record_of(Id id);
  const std::string* meta(std::string_view name) const;
  const RecordEncoder& fields() const { return encoder_; }

private:
  static void check_labels(std::span<const std::string_view> labels);
  void check_alive(Id id);
  Id add_record(Bytes record, Id replaced, std::optional<std::span<const std::string_view>> labels);
  const plan::Node& bind_targets(const plan::Query& query);
  void set_label_in_place(std::string_view label, std::span<const Id> ids, bool attached);
  // Calls visit(segment, docs) with the matches that this transaction has not deleted.
  template <class Visit> void for_each_match(const plan::Node& plan, Visit visit);

  void change(std::string_view label, std::span<const Id> ids, bool attached);
  void add_catalog_ops(Bytes catalog_ops);
  bool is_large() const;
  void make_room(uint64_t weight, Doc docs);
  // After the first call, the whole commit goes to the bulk loader instead of the log.
  void hand_to_bulk_loader();
  segment::Catalog catalog() const;

  Writer::Session* session_ = nullptr;
  storage::Totals totals_;
  Batch batch_;
  Array<uint32_t> record_offsets_; // of the batch's documents, among its operations
  std::optional<BulkLoader> bulk_;
  uint64_t record_bytes_ = 0;
  uint64_t effects_ = 0;
  std::exception_ptr failure_;

  RecordEncoder encoder_;
  Buffer catalog_ops_;
  TextMap<std::string> meta_;
  size_t meta_bytes_ = 0;
  PendingKeys keys_;
  PendingLabels labels_;
  Buffer patched_;
  Buffer scratch_;
};

} // namespace rockchuck::commit
