// Gathers writes into one commit. It resolves keys and queries into ids, and leaves out whatever
// would change nothing. It is used within a Writer::Session, and reused from commit to commit.
//
// A write that is refused leaves no trace.
#pragma once

#include "index/bulk_loader.h"
#include "index/pending_labels.h"
#include "index/record_encoder.h"
#include "index/writer.h"

namespace rockchuck::index {

class Transaction {
public:
  explicit Transaction(Writer& writer) : writer_(writer), view_(writer.view()) {}

  void begin();
  // Stages the commit or, if it is large, commits it. Does nothing if nothing changed.
  // Returns the version that includes it.
  uint64_t finish();
  // Needed after `finish` too.
  void clear();

  // The state as the transaction found it.
  View& view() { return view_; }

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
  bool remove(Id id);
  uint64_t remove_where(const plan::Node& plan);
  void set_label(Id id, std::string_view label, bool attached);
  // Returns how many documents changed. A label on both sides is attached.
  uint64_t relabel(const plan::Node& plan, std::span<const std::string_view> attach,
                   std::span<const std::string_view> detach);
  void set_meta(std::string_view name, std::string_view text);

private:
  bool is_alive(Id id);
  Id id_of_key(std::string_view key);
  std::vector<std::string> labels_of(Id id);
  // Calls visit(segment, docs) with the matches that this transaction has not deleted.
  template <class Visit> void for_each_match(const plan::Node& plan, Visit visit);

  void change(std::string_view label, std::span<const Id> ids, bool attached);
  void add_notes(Bytes notes);
  bool is_large() const;
  void make_room(uint64_t weight, Doc docs);
  // From the first call on, the commit goes that way.
  void hand_to_bulk_loader();
  segment::Catalog catalog() const;

  Writer& writer_;
  View& view_;
  Totals totals_;
  Batch batch_;
  std::optional<BulkLoader> bulk_;
  uint64_t record_bytes_ = 0;
  // Large commits come in runs, so the one after goes to the bulk loader at its first full batch.
  bool follows_large_ = false;
  uint64_t effects_ = 0;
  std::exception_ptr failure_;

  RecordEncoder encoder_;
  Buffer notes_;
  TextMap<size_t> meta_sizes_;
  size_t meta_bytes_ = 0;
  TextMap<Id> keys_;
  PendingLabels labels_;
  Buffer scratch_;
};

} // namespace rockchuck::index
